// Most lines of a large file have no quotes and the right number of cells. Their bytes are a block of cells as they
// stand, so this only notes where the cells start. Making a string of each, as a parser must, costs five times as much.
import { isPadding } from '../cell-blocks.js';
import type { CellBlock } from '../packed.js';

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const QUOTE = 34;

let scratch = new Uint32Array(0);

function isBlankLine(bytes: Uint8Array, start: number, separator: number): boolean {
  let at = start;
  while (bytes[at] === separator || isPadding(bytes[at])) at++;
  return bytes[at] === LINE_FEED;
}

/** Returns how many cells there are up to the first line that is not plain. */
function noteStarts(bytes: Uint8Array, separator: number, width: number, starts: Uint32Array): number {
  const highest = Math.max(separator, QUOTE);
  let whole = 0;
  let cells = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte > highest) continue;
    if (byte === separator) {
      starts[++cells] = at + 1;
    } else if (byte === LINE_FEED) {
      starts[++cells] = at + 1;
      if (cells - whole !== width || isBlankLine(bytes, starts[whole] as number, separator)) break;
      whole = cells;
    } else if (byte === QUOTE || (byte === CARRIAGE_RETURN && bytes[at + 1] !== LINE_FEED)) {
      break;
    }
  }
  return whole;
}

/** Undefined unless every line is plain. */
export function plainBlock(bytes: Uint8Array, delimiter: string, width: number): CellBlock | undefined {
  const separator = delimiter.charCodeAt(0);
  if (delimiter.length > 1 || separator > 127) return undefined;
  if (scratch.length <= bytes.length) scratch = new Uint32Array(bytes.length * 2 + 1);
  const cells = noteStarts(bytes, separator, width, scratch);
  if (scratch[cells] !== bytes.length) return undefined;
  return { bytes, starts: scratch.slice(0, cells + 1), width, isPadded: true };
}
