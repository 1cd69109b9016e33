// In most of a large file, each line is a row, with the right number of cells and nothing escaped. Those bytes are a
// block of cells as they stand, so this only notes where the cells start. Making a string of each cell, as the parser
// must, takes longer than all else that a query does with them.
import type { CellBlock } from '../packed.js';

const TAB = 9;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const QUOTE = 34;

let scratch = new Uint16Array(0);

function isBlankLine(bytes: Uint8Array, start: number, separator: number): boolean {
  for (let at = start; ; at++) {
    const byte = bytes[at];
    if (byte !== separator && byte !== SPACE && byte !== TAB && byte !== QUOTE)
      return byte === LINE_FEED || byte === CARRIAGE_RETURN;
  }
}

/** Where the quotes that open at `start` close, if that is on the same line and ends the cell; else -1. */
function closingQuote(bytes: Uint8Array, start: number, separator: number): number {
  for (let at = start + 1; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === LINE_FEED || byte === CARRIAGE_RETURN) break;
    if (byte !== QUOTE) continue;
    const next = bytes[at + 1];
    return next === separator || next === LINE_FEED || next === CARRIAGE_RETURN ? at : -1;
  }
  return -1;
}

/** Returns how many cells there are, or 0 if some line is not plain. */
function noteStarts(bytes: Uint8Array, separator: number, width: number, starts: Uint16Array): number {
  const highest = Math.max(separator, QUOTE);
  const size = bytes.length;
  let firstInLine = 0;
  let cells = 0;
  for (let at = 0; at < size; at++) {
    const byte = bytes[at] as number;
    if (byte > highest) continue;
    if (byte === separator) {
      starts[++cells] = at + 1;
    } else if (byte === LINE_FEED) {
      starts[++cells] = at + 1;
      if (cells - firstInLine !== width || isBlankLine(bytes, starts[firstInLine] as number, separator)) return 0;
      firstInLine = cells;
    } else if (byte === QUOTE) {
      at = at === starts[cells] ? closingQuote(bytes, at, separator) : -1;
      if (at < 0) return 0;
    } else if (byte === CARRIAGE_RETURN && bytes[at + 1] !== LINE_FEED) {
      return 0;
    }
  }
  return starts[cells] === size ? cells : 0;
}

/** Undefined unless every line is plain. */
export function plainBlock(bytes: Uint8Array, delimiter: string, width: number): CellBlock | undefined {
  const separator = delimiter.charCodeAt(0);
  if (delimiter.length > 1 || separator > 127 || bytes.length >= 1 << 16) return undefined;
  if (scratch.length === 0) scratch = new Uint16Array(1 << 16);
  const cells = noteStarts(bytes, separator, width, scratch);
  return cells === 0 ? undefined : { bytes, starts: scratch.slice(0, cells + 1), width, isRaw: true };
}
