// Totals and notes below a table fit its columns, and would pass for rows.
import { cellText, lineOf, rowsInBlock } from '../cell-blocks.js';
import type { CellBlock, Origin } from '../packed.js';
import { fileError } from './errors.js';
import type { FileOptions } from './options.js';

const TOTAL = /^(grand |sub)?(totals?|sum|summe|gesamt|totale|totaal|total général)\s?:?$/i;
const MOST_NOTES = 10;

function* rowsFromEnd(blocks: readonly CellBlock[]): Generator<string[]> {
  for (const block of blocks.toReversed()) {
    for (let row = rowsInBlock(block) - 1; row >= 0; row--)
      yield Array.from({ length: block.width }, (_, column) => cellText(block, row, column));
  }
}

export function checkFooter(blocks: readonly CellBlock[], rows: number, origin: Origin, options: FileOptions): void {
  const refuse = (what: string, count: number): never => {
    throw fileError(
      options,
      `ends with ${what} in line ${lineOf(origin, rows - count)}`,
      `set the \`footer\` option to ${count} to drop that, or to 0 to keep it`,
    );
  };
  let count = 0;
  for (const cells of rowsFromEnd(blocks)) {
    if (++count >= rows || count > MOST_NOTES || cells.length === 1) return;
    const label = cells.find((cell) => cell !== '') ?? '';
    // In statistics, `Total` is often a category like any other.
    if (TOTAL.test(label) && !occursBefore(blocks, cells.indexOf(label), label)) refuse(`a row '${label}'`, count);
    if (cells.length < 3 || cells.slice(1).some((cell) => cell !== '')) return;
    if (origin.jumps.some(([row]) => row === rows - count)) refuse(`a note '${label.slice(0, 60)}'`, count);
  }
}

function occursBefore(blocks: readonly CellBlock[], column: number, label: string): boolean {
  let count = 0;
  for (const block of blocks) {
    for (let row = 0; row < rowsInBlock(block); row++)
      if (cellText(block, row, column) === label && ++count > 1) return true;
  }
  return false;
}
