// Turns the columns that the core exports into JavaScript values.

import { isoTexts } from './iso-times.js';
import type { ExportedColumn, ExportedTexts, NamedColumn } from './module.js';
import { writeProperties, writingSite } from './properties.js';
import type { Row, TimeForm, Value } from './types.js';

export type ResultColumn = Float64Array | BigInt64Array | Value[];

/** By code, so with NULL first. */
export function textsOf({ chunks, lengths }: ExportedTexts): (string | null)[] {
  const texts = new Array<string | null>(lengths.length + 1);
  texts[0] = null;
  let chunk = '';
  let nextChunk = 0;
  let offset = 0;
  for (let code = 1; code < texts.length; code++) {
    const length = lengths[code - 1] as number;
    if (offset + length > chunk.length) {
      chunk = chunks[nextChunk++] as string;
      offset = 0;
    }
    texts[code] = chunk.slice(offset, offset + length);
    offset += length;
  }
  return texts;
}

function picked(texts: (string | null)[], codes: Int32Array): Value[] {
  const rows = codes.length;
  const decoded = new Array<Value>(rows);
  for (let row = 0; row < rows; row++) decoded[row] = texts[codes[row] as number] as Value;
  return decoded;
}

export function decodeColumn(column: ExportedColumn, times: TimeForm = 'date'): ResultColumn {
  const { type, values, nulls, elements } = column;
  const isTime = type === 'date' || type === 'timestamp';
  if (!nulls && !isTime && type !== 'boolean' && !elements && !column.texts)
    return values as Float64Array | BigInt64Array;
  if (column.texts) return picked(textsOf(column.texts), values as Int32Array);
  const decoded = new Array<Value>(values.length);
  if (elements) {
    const flat = Array.from<Value>(decodeColumn(elements, times));
    for (let row = 0, next = 0; row < values.length; next += values[row++] as number) {
      decoded[row] = flat.slice(next, next + (values[row] as number));
    }
  } else if (isTime && times === 'text') {
    const textAt = isoTexts(column);
    for (let row = 0; row < values.length; row++) decoded[row] = textAt(row);
  } else if (isTime) {
    for (let row = 0; row < values.length; row++) decoded[row] = new Date(values[row] as number);
  } else if (type === 'boolean') {
    for (let row = 0; row < values.length; row++) decoded[row] = values[row] === 1;
  } else {
    for (let row = 0; row < values.length; row++) decoded[row] = values[row] as Value;
  }
  for (let row = 0; nulls && row < nulls.length; row++) if (nulls[row] !== 0) decoded[row] = null;
  return decoded;
}

/** By their number of columns. */
const rowMakers: (new () => Row)[] = [];
/** V8 keeps so many properties inside an object whose constructor does not name them. `{}` has room for four. */
const MOST_INLINE_COLUMNS = 10;

/** Returns a function that makes plain objects, which are ready to be given these properties. */
function blankRows(names: string[]): () => Row {
  const blank: Row = Object.fromEntries(names.map((name) => [name, null]));
  // Copies of one object share its shape, and own even a key such as `__proto__` before it is assigned.
  if (names.length > MOST_INLINE_COLUMNS || names.some((name) => name in Object.prototype)) return () => ({ ...blank });
  rowMakers[names.length] ??= Object.assign(function Row() {}, { prototype: Object.prototype }) as never;
  const Maker = rowMakers[names.length] as new () => Row;
  // Properties that begin as null take any value as it is. If they began as numbers, each would be boxed anew.
  Object.assign(new Maker(), blank);
  return () => new Maker();
}

let latest: { names: string[]; make: () => Row } | undefined;

/** A stream gives many small results with the same columns. */
function blankRowsFor(columns: readonly NamedColumn[]): () => Row {
  const known = latest?.names;
  if (known?.length !== columns.length || columns.some(({ name }, index) => name !== known[index])) {
    const names = columns.map(({ name }) => name);
    latest = { names, make: blankRows(names) };
  }
  return (latest as { make: () => Row }).make;
}

/** Few enough rows to stay in the processor's cache while each column is added. */
export const ROWS_AT_ONCE = 256;

/** Returns a function that builds the rows from `start` to `end`. */
export function rowBuilder(columns: readonly NamedColumn[]): (start: number, end: number) => Row[] {
  const fields = columns.map((column) => {
    const { name: key, values } = column;
    const texts = column.texts && textsOf(column.texts);
    return { key, site: writingSite(key, values.length), cells: texts ? values : decodeColumn(column), texts };
  });
  const blankRow = blankRowsFor(columns);
  return (start, end) => {
    const rows = new Array<Row>(end - start);
    for (let from = 0; from < rows.length; from += ROWS_AT_ONCE) {
      const to = Math.min(from + ROWS_AT_ONCE, rows.length);
      for (let index = from; index < to; index++) rows[index] = blankRow();
      for (const field of fields) writeProperties(field, rows, from, to, start);
    }
    return rows;
  };
}
