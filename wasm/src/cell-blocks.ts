// Cells of text as bytes. Reading a file only notes where they lie; a column is gathered when a query wants it.
import type { CellBlock, Origin } from './packed.js';

const QUOTE = 34;
/** Cells are copied this many bytes at a time. */
export const SPARE_BYTES = 8;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const rowsInBlock = ({ starts, width }: CellBlock): number => (starts.length - 1) / width;

const isPadding = (byte: number | undefined): boolean => byte === 32 || byte === 9 || byte === 13;

function utf8Length(text: string): number {
  let length = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit >= 0x80) length += unit < 0x800 || unit >> 11 === 0xd800 >> 11 ? 1 : 2;
  }
  return length;
}

/** `cells` are row by row. */
export function blockOf(cells: readonly string[], width: number): CellBlock {
  const joined = cells.join('\n');
  const bytes = encoder.encode(joined);
  const isAscii = bytes.length === joined.length;
  // With one kind of array in all blocks of a file, V8 makes faster loops over them.
  const starts = new (bytes.length < 0xffff ? Uint16Array : Uint32Array)(cells.length + 1);
  for (let index = 0, next = 0; index < cells.length; index++) {
    const cell = cells[index] as string;
    next += (isAscii ? cell.length : utf8Length(cell.toWellFormed())) + 1;
    starts[index + 1] = next;
  }
  return { bytes, starts, width, isRaw: false };
}

export function cellText({ bytes, starts, width, isRaw }: CellBlock, row: number, column: number): string {
  const cell = row * width + column;
  const text = decoder.decode(bytes.subarray(starts[cell], (starts[cell + 1] as number) - 1)).trim();
  return isRaw && text.startsWith('"') ? text.slice(1, -1) : text;
}

/** No less than what `gatherCells` writes. */
export function columnBytes({ starts, width }: CellBlock, column: number): number {
  let sum = 0;
  for (let cell = column; cell + 1 < starts.length; cell += width)
    sum += (starts[cell + 1] as number) - (starts[cell] as number) - 1;
  return sum;
}

/**
 * Writes a column's cells one after the other from `next` on, and their lengths. Returns where they end. `into` needs
 * {@link SPARE_BYTES} more.
 */
export function gatherCells(
  block: CellBlock,
  column: number,
  into: DataView,
  next: number,
  lengths: Uint32Array,
): number {
  const { bytes, starts, width, isRaw } = block;
  const from = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const lastWord = bytes.length - SPARE_BYTES;
  let written = next;
  for (let cell = column, row = 0; cell + 1 < starts.length; cell += width) {
    let start = starts[cell] as number;
    let end = (starts[cell + 1] as number) - 1;
    if (isRaw && ((bytes[start] as number) <= QUOTE || (bytes[end - 1] as number) <= QUOTE)) {
      while (start < end && isPadding(bytes[start])) start++;
      while (start < end && isPadding(bytes[end - 1])) end--;
      const quotes = start < end && bytes[start] === QUOTE ? 1 : 0;
      start += quotes;
      end -= quotes;
    }
    const size = end - start;
    lengths[row++] = size;
    if (end <= lastWord) {
      let done = 0;
      do {
        into.setInt32(written + done, from.getInt32(start + done, true), true);
        into.setInt32(written + done + 4, from.getInt32(start + done + 4, true), true);
        done += 8;
      } while (done < size);
    } else {
      for (let done = 0; done < size; done++) into.setUint8(written + done, bytes[start + done] as number);
    }
    written += size;
  }
  return written;
}

export function lineOf({ jumps }: Origin, row: number): number | undefined {
  const jump = jumps.findLast(([first]) => first <= row);
  return jump && jump[1] + row - jump[0];
}

/** Notes the line of a row that comes after all others so far. */
export function noteLine(origin: Origin, row: number, line: number): void {
  if (lineOf(origin, row) !== line) origin.jumps.push([row, line]);
}

/** As in "in row 3 (line 4)". */
export function placeOf(origin: Origin, row: number): string {
  const line = lineOf(origin, row);
  return `in row ${origin.rowsBefore + row + 1}${line === undefined ? '' : ` (line ${line})`}`;
}
