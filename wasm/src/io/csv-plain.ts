// In most of a large file, each line is a row, with the right number of cells and nothing escaped. Those bytes are a
// block of cells as they stand, so this only notes where the cells start. Making a string of each cell, as the parser
// must, takes longer than all else that a query does with them.
import type { CellBlock } from '../packed.js';

const TAB = 9;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const QUOTE = 34;

/** What a byte adds to a tally: a cell in the low half, and in the high half that it needs looking at. */
const ENDS_CELL = 1;
const IS_SPECIAL = 1 << 16;

const scratch = new Uint16Array(1 << 16);
/** By byte, and from here on by byte inside quotes. */
const QUOTED = 256;
const tallies = new Int32Array(2 * QUOTED);

function isBlankLine(bytes: Uint8Array, start: number, separator: number): boolean {
  for (let at = start; ; at++) {
    const byte = bytes[at];
    if (byte !== separator && byte !== SPACE && byte !== TAB && byte !== QUOTE)
      return byte === LINE_FEED || byte === CARRIAGE_RETURN;
  }
}

/** A bit for each of the 32 bytes from `start` that is a separator or no higher than a quote, and for a few others. */
function markedBytes(words: DataView, start: number, separators: number): number {
  let marks = 0;
  for (let offset = 0; offset < 32; offset += 4) {
    const word = words.getInt32(start + offset, true);
    const differences = word ^ separators;
    const highBits = (((word - 0x23232323) & ~word) | ((differences - 0x01010101) & ~differences)) & 0x80808080;
    // The product has the four high bits next to each other.
    marks |= ((Math.imul(highBits >>> 7, 0x00204081) >>> 21) & 15) << offset;
  }
  return marks;
}

/** Notes where cells start. It hardly branches, since they do so at unforeseeable places. */
function tallyCells(bytes: Uint8Array, separator: number, starts: Uint16Array, tallyOf: Int32Array): number {
  const size = bytes.length;
  const words = new DataView(bytes.buffer, bytes.byteOffset, size);
  const separators = Math.imul(separator, 0x01010101);
  let tally = 0;
  let quoted = 0;
  for (let start = 0; start < size; start += 32) {
    let marks = start + 32 <= size ? markedBytes(words, start, separators) : ~(-1 << (size - start));
    for (; marks !== 0; marks &= marks - 1) {
      const at = start + 31 - Math.clz32(marks & -marks);
      const byte = bytes[at] as number;
      starts[(tally & 0xffff) + 1] = at + 1;
      tally = (tally + (tallyOf[quoted + byte] as number)) | 0;
      quoted ^= ((byte ^ QUOTE) - 1) & QUOTED;
    }
  }
  return tally;
}

/** The line ends' bytes, or -1 unless each `width` cells end with one and are not all blank. */
function countLineEnds(
  bytes: Uint8Array,
  starts: Uint16Array,
  cells: number,
  width: number,
  separator: number,
): number {
  let count = 0;
  for (let cell = 0; cell < cells; cell += width) {
    const end = starts[cell + width] as number;
    if (bytes[end - 1] !== LINE_FEED || isBlankLine(bytes, starts[cell] as number, separator)) return -1;
    count += bytes[end - 2] === CARRIAGE_RETURN ? 2 : 1;
  }
  return count;
}

/** The quotes that enclose a whole cell. */
function countOuterQuotes(bytes: Uint8Array, starts: Uint16Array, cells: number): number {
  let count = 0;
  for (let cell = 0; cell < cells; cell++) {
    const start = starts[cell] as number;
    if (bytes[start] !== QUOTE) continue;
    let last = (starts[cell + 1] as number) - 2;
    if (bytes[last] === CARRIAGE_RETURN) last--;
    if (last > start && bytes[last] === QUOTE) count += 2;
  }
  return count;
}

/** Undefined unless every line is plain. */
export function plainBlock(bytes: Uint8Array, delimiter: string, width: number): CellBlock | undefined {
  const separator = delimiter.charCodeAt(0);
  if (delimiter.length > 1 || separator > 127 || bytes.length >= 1 << 16) return undefined;
  tallies.fill(0);
  for (const byte of [QUOTE, CARRIAGE_RETURN, LINE_FEED]) tallies[byte] = tallies[QUOTED + byte] = IS_SPECIAL;
  tallies[LINE_FEED] = IS_SPECIAL + ENDS_CELL;
  tallies[separator] = ENDS_CELL;
  const tally = tallyCells(bytes, separator, scratch, tallies);
  const cells = tally & 0xffff;
  if (cells % width !== 0 || bytes.at(-1) !== LINE_FEED) return undefined;
  const lineEnds = countLineEnds(bytes, scratch, cells, width, separator);
  // Any other quote, or a line end inside a cell, is left over.
  const otherSpecials = (tally >>> 16) - lineEnds;
  if (lineEnds < 0 || (otherSpecials > 0 && otherSpecials !== countOuterQuotes(bytes, scratch, cells)))
    return undefined;
  return { bytes, starts: scratch.slice(0, cells + 1), width, isRaw: true };
}
