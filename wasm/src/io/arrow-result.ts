// A result as an Arrow table, built on its own buffers.
import * as arrow from '@uwdata/flechette';
import { textsOf } from '../decode.js';
import type { ExportedColumn, ExportedTexts, NamedColumn } from '../module.js';
import { bitsOf, concatenated } from './bytes.js';

type Parts = Partial<ConstructorParameters<typeof arrow.Batch>[0]> & { type: arrow.DataType };

const DAY = 86_400_000;

function offsetsOf(lengths: ArrayLike<number>): Int32Array {
  const offsets = new Int32Array(lengths.length + 1);
  for (let row = 0; row < lengths.length; row++) offsets[row + 1] = (offsets[row] as number) + (lengths[row] as number);
  return offsets;
}

function int64s(values: ArrayLike<number>, convert: (value: number, row: number) => bigint): BigInt64Array {
  const cells = new BigInt64Array(values.length);
  for (let row = 0; row < cells.length; row++) cells[row] = convert(values[row] as number, row);
  return cells;
}

function textParts(column: ExportedColumn): Parts {
  const encoder = new TextEncoder();
  const texts = textsOf(column.texts as ExportedTexts).map((text) => encoder.encode(text ?? ''));
  const rows = Array.from(column.values as Int32Array, (code) => texts[code] as Uint8Array);
  return { type: arrow.utf8(), values: concatenated(rows), offsets: offsetsOf(rows.map(({ length }) => length)) };
}

function partsOf(column: ExportedColumn): Parts {
  const { type, elements, microseconds } = column;
  const values = column.values as Float64Array;
  if (elements) {
    const child = batchOf(elements);
    return { type: arrow.list(child.type), offsets: offsetsOf(values), children: [child] };
  }
  switch (type) {
    case 'varchar':
      return textParts(column);
    case 'double':
      return { type: arrow.float64(), values };
    case 'boolean':
      return { type: arrow.bool(), values: bitsOf(values.length, (row) => values[row] === 1) };
    case 'bigint':
      return { type: arrow.int64(), values: int64s(values, BigInt) };
    case 'date':
      return { type: arrow.dateDay(), values: Int32Array.from(values, (time) => time / DAY) };
    case 'timestamp':
      return {
        type: arrow.timestamp(arrow.TimeUnit.MICROSECOND, 'UTC'),
        values: int64s(values, (time, row) => BigInt(time) * 1000n + BigInt(microseconds?.[row] ?? 0)),
      };
    case 'interval day to second':
      return {
        type: arrow.duration(arrow.TimeUnit.MICROSECOND),
        values: int64s(values, (time) => BigInt(Math.round(time * 1000))),
      };
    case 'unknown':
      return { type: arrow.nullType(), validity: undefined };
    default:
      return { type: arrow.interval(arrow.IntervalUnit.YEAR_MONTH), values: Int32Array.from(values) };
  }
}

function batchOf(column: ExportedColumn): arrow.Batch<unknown> {
  const { values, nulls } = column;
  const parts = partsOf(column);
  const Batch = arrow.batchType(parts.type, { useDate: true, useBigInt: values instanceof BigInt64Array });
  const nullCount = nulls?.reduce((count, state) => count + state, 0) ?? 0;
  const validity = nulls ? bitsOf(nulls.length, (row) => nulls[row] === 0) : new Uint8Array();
  return new Batch({ length: values.length, nullCount, validity, ...parts });
}

export function arrowTableOf(columns: readonly NamedColumn[]): arrow.Table {
  return arrow.tableFromColumns(columns.map((column) => [column.name, new arrow.Column([batchOf(column)])]));
}

export function ipcOf(columns: readonly NamedColumn[], format: 'stream' | 'file'): Uint8Array {
  return arrow.tableToIPC(arrowTableOf(columns), { format }) as Uint8Array;
}
