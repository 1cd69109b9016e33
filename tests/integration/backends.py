"""Puts a table into Parquet and PostgreSQL, and says which rows each translated filter selects there.

Reads {url, types, columns, jobs} as JSON, and writes for each job the rows' `id`s or an error's text.
"""

import datetime
import json
import sys
import tempfile

import psycopg
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from psycopg import sql

ARROW_TYPES = {
    "bigint": pa.int64(),
    "double": pa.float64(),
    "varchar": pa.string(),
    "boolean": pa.bool_(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "timestamptz": pa.timestamp("us", "UTC"),
}


def decode(value):
    if "bigint" in value:
        return int(value["bigint"])
    if "float" in value:
        return float(value["float"])
    if "milliseconds" in value:
        return datetime.datetime(1970, 1, 1) + datetime.timedelta(milliseconds=value["milliseconds"])
    return value


def in_utc(value):
    if isinstance(value, list):
        return [in_utc(each) for each in value]
    return value.replace(tzinfo=datetime.UTC) if value is not None else None


def load_postgres(connection, table, types):
    columns = [
        sql.SQL("{} {}").format(sql.Identifier(name), sql.SQL("float8" if kind == "double" else kind))
        for name, kind in types.items()
    ]
    connection.execute(sql.SQL("CREATE TEMPORARY TABLE t ({})").format(sql.SQL(", ").join(columns)))
    with connection.cursor().copy("COPY t FROM STDIN") as copy:
        for row in table.to_pylist():
            copy.write_row(list(row.values()))
    connection.execute("SET TIME ZONE 'Asia/Kolkata'; SET escape_string_warning = off")


def select(job, path, cursor, types):
    if "psql" in job:
        cursor.execute(f"SET standard_conforming_strings = {job['conforming']}")
        cursor.execute(f"SELECT id FROM t WHERE {job['psql']} ORDER BY id", job.get("values"))
        return [row[0] for row in cursor]
    if "expression" in job:
        filters = eval(job["expression"], {"pc": pc})
    else:
        filters = job["dnf"] and [
            [(name, op, in_utc(value) if types[name] == "timestamptz" else value) for name, op, value in conjunction]
            for conjunction in job["dnf"]
        ]
    return pq.read_table(path, columns=["id"], filters=filters, use_threads=False)["id"].to_pylist()


def main():
    request = json.load(sys.stdin, object_hook=decode)
    types = request["types"]
    table = pa.table({name: pa.array(request["columns"][name], ARROW_TYPES[kind]) for name, kind in types.items()})
    answers = []
    with (
        tempfile.NamedTemporaryFile() as file,
        psycopg.connect(request["url"], autocommit=True, prepare_threshold=None) as connection,
    ):
        pq.write_table(table, file.name, row_group_size=16)
        assert pq.ParquetFile(file.name).num_row_groups > 3
        load_postgres(connection, table, types)
        for job in request["jobs"]:
            try:
                answers.append(select(job, file.name, psycopg.RawCursor(connection), types))
            except (pa.ArrowException, psycopg.Error) as error:
                answers.append(str(error))
    json.dump(answers, sys.stdout)


main()
