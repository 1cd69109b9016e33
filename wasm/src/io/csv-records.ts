// Text to records of cells, by Papa Parse.
import Papa from 'papaparse';
import { countLines } from './lines.js';

export interface CsvRecord {
  cells: string[];
  line: number;
}

export interface Records {
  records: CsvRecord[];
  /** From the start of a record whose quotes are still open, and the line of that. */
  rest: string;
  restLine: number;
  /** Of the first record with text after a closing quote. */
  misquotedLine?: number;
}

export const isBlank = (cells: readonly string[]): boolean => cells.every((cell) => cell === '');

export interface Guess {
  delimiter?: string;
  /** Whether it gives the first rows one width. */
  areRowsEven: boolean;
}

export function guessDelimiter(original: string, quotes = true): Guess {
  const text = quotes ? original : original.replaceAll('"', '');
  const { data, errors, meta } = Papa.parse(text, { newline: '\n', preview: 10, comments: '# ' });
  if (errors.some(({ code }) => code === 'UndetectableDelimiter')) return { areRowsEven: false };
  const areRowsEven = data.length > 1 && data.every((cells) => cells.length === data[0]?.length);
  return { delimiter: meta.delimiter, areRowsEven };
}

/** Each quoted cell, with what stands before it and with its content. */
function quotedCells(delimiter: string): RegExp {
  return new RegExp(`(^|\\n|${delimiter.replace(/\W/g, '\\$&')}) *"([^"]*(?:""[^"]*)*)("|$)`, 'g');
}

/** Cells lose the spaces around them, except for those inside quotes. `text` has line feeds, also at its end. */
export function recordsOf(original: string, firstLine: number, delimiter: string, quotes = true): Records {
  const hasPaddedQuotes = quotes && delimiter !== ' ' && original.includes(' "');
  const text = hasPaddedQuotes ? original.replace(quotedCells(delimiter), '$1"$2$3') : original;
  const { data, errors, meta } = new Papa.Parser({ delimiter, newline: '\n', fastMode: !quotes }).parse(text, 0, true);
  const rest = quotes ? text.slice(meta.cursor) : '';
  const anyBreakInCells = countLines(text) - countLines(rest) > data.length;
  let quoted: Set<string> | undefined;
  let line = firstLine;
  const records = data.map((cells) => {
    const record = { cells, line: line++ };
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index] as string;
      if (anyBreakInCells) line += countLines(cell);
      if (cell === '' || (cell.charCodeAt(0) > 32 && cell.charCodeAt(cell.length - 1) > 32)) continue;
      quoted ??= new Set(Array.from(text.matchAll(quotedCells(delimiter)), (match) => match[2] as string));
      if (!quoted.has(cell.replaceAll('"', '""'))) cells[index] = withoutPadding(cell);
    }
    return record;
  });
  return { records, rest, restLine: line, misquotedLine: errors[0] && (records[errors[0].row]?.line ?? line) };
}

function withoutPadding(cell: string): string {
  let end = cell.length;
  while (end > 0 && ' \t'.includes(cell[end - 1] as string)) end--;
  return cell.slice(0, end).replace(/^[ \t]+/, '');
}
