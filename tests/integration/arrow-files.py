"""Reads an Arrow stream from standard input, and prints it and a table of its own in the forms that pyarrow writes."""
import base64
import decimal
import io
import json
import sys

import pyarrow as pa
import pyarrow.parquet as pq

TEXTS = ["é😀", None, "a text of more than twelve bytes"]


def ipc(batches, writer=pa.ipc.new_file, **options):
    sink = io.BytesIO()
    with writer(sink, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        for batch in batches:
            out.write(batch)
    return sink.getvalue()


def parquet(table, **options):
    sink = io.BytesIO()
    pq.write_table(table, sink, **options)
    return sink.getvalue()


given = pa.ipc.open_stream(base64.b64decode(sys.stdin.read())).read_all()
given.validate(full=True)
many = pa.concat_tables([given] * 4000).combine_chunks()
layouts = pa.table({
    "view": pa.array(TEXTS, pa.string_view()),
    "large": pa.array(TEXTS, pa.large_string()),
    "listView": pa.array([[1], None, [2, 3]], pa.list_view(pa.int8())),
    "largeList": pa.array([[1], None, [2, 3]], pa.large_list(pa.int8())),
    "wide": pa.array([decimal.Decimal("-1.25"), None, decimal.Decimal(2**32)], pa.decimal256(50, 2)),
    "narrow": pa.array([decimal.Decimal("-1.25"), None, decimal.Decimal(7)], pa.decimal32(5, 2)),
    "category": pa.array(TEXTS).dictionary_encode().cast(pa.dictionary(pa.uint64(), pa.string())),
    "nothing": pa.nulls(3),
})
growing = [
    pa.record_batch({"x": pa.DictionaryArray.from_arrays(pa.array(keys, pa.int8()), texts)})
    for keys, texts in [([0], ["a"]), ([1, 0], ["a", "b"]), ([0], ["c"])]
]
files = {
    "lz4": ipc([many], compression="lz4"),
    "zstd": ipc([many], compression="zstd"),
    "parquet": parquet(many, row_group_size=5000),
    "spark": parquet(many, use_deprecated_int96_timestamps=True, compression="gzip", data_page_version="2.0"),
    "layouts": ipc([layouts]),
    "layoutsInParquet": parquet(layouts.drop_columns("listView")),
    "growing": ipc(growing, pa.ipc.new_stream, emit_dictionary_deltas=True),
}
json.dump({name: base64.b64encode(content).decode() for name, content in files.items()}, sys.stdout)
