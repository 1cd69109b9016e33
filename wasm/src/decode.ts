// Turns the columns that the core exports into JavaScript values.

import { isoTexts } from './iso-times.js';
import type { ExportedColumn, NamedColumn } from './module.js';
import type { Row, TimeForm, Value } from './types.js';

export type ResultColumn = Float64Array | BigInt64Array | Value[];

/** By code, so with NULL first. */
export function textsOf(chunks: string[], lengths: Uint32Array): (string | null)[] {
  const texts: (string | null)[] = [null];
  let chunk = '';
  let nextChunk = 0;
  let offset = 0;
  for (const length of lengths) {
    if (offset + length > chunk.length) {
      chunk = chunks[nextChunk++] as string;
      offset = 0;
    }
    texts.push(chunk.slice(offset, offset + length));
    offset += length;
  }
  return texts;
}

export function decodeColumn(column: ExportedColumn, times: TimeForm = 'date'): ResultColumn {
  const { type, values, nulls, chunks, lengths, elements } = column;
  const isTime = type === 'date' || type === 'timestamp';
  if (!nulls && !isTime && type !== 'boolean' && !(values instanceof Int32Array)) return values;
  const decoded = new Array<Value>(values.length);
  if (chunks && lengths) {
    const texts = textsOf(chunks, lengths);
    for (let row = 0; row < values.length; row++) decoded[row] = texts[values[row] as number] as Value;
    return decoded;
  }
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

/** Returns a function that builds the row at an index. */
export function rowBuilder(columns: readonly NamedColumn[]): (index: number) => Row {
  const names = columns.map(({ name }) => name);
  const decoded = columns.map((column) => decodeColumn(column));
  // Copies of one object share its shape, and own even a key such as `__proto__` before it is assigned.
  const blank: Row = Object.fromEntries(names.map((name) => [name, null]));
  return (index) => {
    const row = { ...blank };
    for (let column = 0; column < names.length; column++)
      row[names[column] as string] = decoded[column]?.[index] as Value;
    return row;
  };
}
