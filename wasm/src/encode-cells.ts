// Hands a column of a text file to the core, which finds its type.
import { blockOf, columnBytes, gatherCells, rowsInBlock, SPARE_BYTES } from './cell-blocks.js';
import { type ColumnHandle, type Draft, paceOf } from './draft.js';
import { encodeColumn, isDate, withDraft } from './encode.js';
import { inputError, RowrexError } from './errors.js';
import type { ColumnRequest, Module } from './module.js';
import type { CellBlock, CellStyle, PackedColumn } from './packed.js';
import type { Values } from './source.js';

const VALUES_IN_BLOCK = 1 << 13;

function writeCells(draft: Draft, blocks: readonly CellBlock[], column: number, rows: number): void {
  const size = blocks.reduce((sum, block) => sum + columnBytes(block, column), SPARE_BYTES);
  // Memory may move as it grows, so both buffers are made before either is looked at.
  draft.textBytes(size);
  const lengths = draft.textLengths(rows);
  const bytes = draft.textBytes(size);
  const into = new DataView(bytes.buffer, bytes.byteOffset, size);
  let row = 0;
  let next = 0;
  for (const block of blocks) {
    if (row > 0) draft.pace();
    next = gatherCells(block, column, into, next, lengths.subarray(row));
    row += rowsInBlock(block);
  }
}

export function encodeCells(
  module: Module,
  { blocks, index, length, style }: PackedColumn & { packing: 'cells' },
  request: ColumnRequest,
): ColumnHandle {
  return withDraft(module, (draft) => {
    writeCells(draft, blocks, index, length);
    return draft.finishCells(request, style);
  });
}

function textOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'object') return String(value);
  if (isDate(value)) return value.toJSON();
  return JSON.stringify(value, (_, part) => {
    if (typeof part !== 'bigint') return part;
    return Number.isSafeInteger(Number(part)) ? Number(part) : String(part);
  });
}

function encodeAsCells(module: Module, values: Values, style: CellStyle, request: ColumnRequest): ColumnHandle {
  const blocks: CellBlock[] = [];
  const nulls = new Uint8Array(values.length);
  let areStrings = true;
  for (let begin = 0; begin < values.length; begin += VALUES_IN_BLOCK) {
    if (begin > 0) paceOf(module)();
    const texts = new Array<string>(Math.min(VALUES_IN_BLOCK, values.length - begin));
    for (let index = 0; index < texts.length; index++) {
      const value = values[begin + index];
      texts[index] = typeof value === 'string' ? value : textOf(value);
      if (value === null || value === undefined) nulls[begin + index] = 1;
      else areStrings &&= typeof value === 'string';
    }
    blocks.push(blockOf(texts, 1));
  }
  return withDraft(module, (draft) => {
    writeCells(draft, blocks, 0, values.length);
    draft.nulls(values.length).set(nulls);
    return draft.finishCells(request, { ...style, likelyDecimal: '.', areStrings });
  });
}

/** Values of one kind keep it. Strings, large integers and mixtures are read as cells, with objects as their JSON. */
export function encodeJson(
  module: Module,
  { values, style }: PackedColumn & { packing: 'json' },
  request: ColumnRequest,
): ColumnHandle {
  const first = Array.prototype.find.call(values, (value) => value !== null && value !== undefined);
  if (typeof first !== 'string' && typeof first !== 'bigint' && !(typeof first === 'number' && style.nulls?.length)) {
    try {
      return encodeColumn(module, values, request.label);
    } catch (error) {
      if (!(error instanceof RowrexError) || error.phase !== 'input') throw error;
    }
  }
  try {
    return encodeAsCells(module, values, style, request);
  } catch (error) {
    throw error instanceof RangeError ? inputError('invalid_value', `${request.label} is nested too deeply`) : error;
  }
}
