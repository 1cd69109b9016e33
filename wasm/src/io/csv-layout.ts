// Finds the table in the first lines of a CSV file: its header below any title, and its decimal mark.
import { type CsvRecord, type Guess, guessDelimiter, isBlank, recordsOf } from './csv-records.js';
import { fileError } from './errors.js';
import type { FileOptions } from './options.js';

export interface Layout {
  delimiter: string;
  /** Empty where the header has none. */
  names: string[];
  /** The header, or the first row if there is none, and the rows after it. */
  records: CsvRecord[];
  /** How many of the records are as wide as the first. */
  fitting: number;
}

/** The header has to be among this many lines, unless the options say where it is. */
export const HEAD_LINES = 100;
/** The comma in a cell such as `1,5`, between other separators. */
const DECIMAL_COMMA = /(?<=(?:^|[;\t|]) *[-+]?[\d.]+),(?=\d+ *(?:$|[;\t|]))/g;

const looksLikeValue = (cell: string): boolean => /^[-+$€£(]?\.?\d[\d\s.,:/TZeE)+-]*$/.test(cell);
const filled = ({ cells }: CsvRecord): number => cells.filter((cell) => cell !== '').length;
const isComment = ({ cells }: CsvRecord): boolean => /^#(\s|#|\w+:)/.test(cells[0] as string);
const hasValues = (record: CsvRecord | undefined): boolean => record?.cells.some(looksLikeValue) ?? false;

/** The last one of those that are most common. */
function usualWidth(records: readonly CsvRecord[]): number {
  const counts = new Map<number, number>();
  let usual = 0;
  for (const { cells } of records) {
    counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
    if ((counts.get(cells.length) as number) >= (counts.get(usual) ?? 0)) usual = cells.length;
  }
  return usual;
}

/** What the records above a candidate for the header have in common. */
interface Above {
  first: CsvRecord;
  last: CsvRecord;
  mostFilled: number;
  mostCells: number;
  areComments: boolean;
  /** Whether one has only values, as in a table. */
  anyRow: boolean;
}

/** Whether those are a title, notes or the names of groups of columns. */
function isPreamble(above: Above, header: CsvRecord, firstRow: CsvRecord | undefined): boolean {
  const { first, last, mostFilled, mostCells } = above;
  const namesValues = (): boolean => !hasValues(header) && hasValues(firstRow);
  // One line that starts with `#` may hold the names.
  const areNotes = first.cells.length !== header.cells.length || (first !== last && namesValues());
  if (above.areComments && !isComment(header) && areNotes) return true;
  if (above.anyRow) return false;
  const isSetOff = last.line + 1 < header.line;
  if (isSetOff && (hasValues(first) || header.cells.length === 1) && namesValues()) return true;
  const names = filled(header);
  if (mostFilled >= names) return false;
  // A header whose first name is missing, as pandas writes it, is not a title.
  if (mostFilled === 1 && (first.cells[0] !== '' || header.cells.length > 2)) return true;
  if (first.cells[0]?.endsWith(':')) return true;
  const isWider = mostCells < header.cells.length;
  if (isSetOff) return isWider || !hasValues(header);
  if (namesValues()) return isWider || mostFilled * 3 < names * 2;
  return isWider && mostFilled + 1 < names && !hasValues(header);
}

function headerIndex(records: CsvRecord[]): number {
  const width = usualWidth(records);
  let start = 0;
  let above: Above | undefined;
  records.forEach((record, index) => {
    // The rows may each end with a separator that the header lacks.
    const fits = record.cells.length === width || (record.cells.length === width - 1 && width > 2);
    if (above && fits && isPreamble(above, record, records[index + 1])) [start, above] = [index, undefined];
    above = {
      first: above?.first ?? record,
      last: record,
      mostFilled: Math.max(above?.mostFilled ?? 0, filled(record)),
      mostCells: Math.max(above?.mostCells ?? 0, record.cells.length),
      areComments: (above?.areComments ?? true) && isComment(record),
      anyRow: above?.anyRow || (record.cells.length > 1 && record.cells.every(looksLikeValue)),
    };
  });
  return start;
}

function layoutWith(delimiter: string, head: string, firstLine: number, options: FileOptions): Layout {
  const { records: parsed, misquotedLine = Number.POSITIVE_INFINITY } = recordsOf(
    head,
    firstLine,
    delimiter,
    options.quotes,
  );
  const all = parsed.filter(({ cells }) => !isBlank(cells));
  const start = options.header === undefined ? headerIndex(all) : 0;
  // A stray quote may have swallowed rows, so what has one is not skipped as a title.
  const records = all.slice(misquotedLine < (all[start]?.line ?? 0) ? 0 : start);
  const cells = records[0]?.cells ?? [];
  const fitting = records.filter((record) => record.cells.length === cells.length).length;
  const isTable = cells.length > 1 && (records.length === all.length || (fitting > 1 && fitting * 2 > records.length));
  const names = cells.map((cell) => (options.header === false ? '' : cell.trim()));
  return { delimiter, names, records, fitting: isTable ? fitting : 0 };
}

/** The parser guesses it from the lines that may belong to the table. Where those are uneven, a title is among them. */
function delimiterOf(head: readonly string[], { quotes }: FileOptions): string | undefined {
  const lines = head.map((line) => line.replace(DECIMAL_COMMA, '.')).filter((line) => /[,;\t|"]/.test(line));
  const guessFrom = (top: number): Guess => guessDelimiter(lines.slice(top).join('\n'), quotes);
  const top = lines.slice(0, HEAD_LINES).findIndex((_, index) => guessFrom(index).areRowsEven);
  return guessFrom(Math.max(top, 0)).delimiter;
}

/** `usual` is the separator if none makes a table of several columns. */
export function layoutOf(head: string, headLine: number, options: FileOptions, usual: string): Layout {
  const declared = /^"?sep=(.)"?[,;\t]*\n/i.exec(head);
  const skipped = options.header ? options.header - headLine : Number(declared !== null);
  const [title = '', ...below] = head.split('\n').slice(skipped);
  const lines = [title, ...below].join('\n');
  const isOneColumn = !/[,;\t|]/.test(title) && below.every((line) => /^(-?[\d.]+(,\d+)?)?$/.test(line));
  const given =
    options.delimiter ?? declared?.[1] ?? (isOneColumn && below.some((line) => line.includes(',')) ? ';' : undefined);
  const layoutBy = (delimiter: string): Layout => layoutWith(delimiter, lines, headLine + skipped, options);
  const layout = layoutBy(given ?? delimiterOf([title, ...below], options) ?? usual);
  return given || layout.fitting > 0 ? layout : layoutBy(usual);
}

/** A first row that is data would be lost as the header. */
export function checkHeader({ names, records: [header, firstRow] }: Layout, options: FileOptions): void {
  if (options.header !== undefined || !header) return;
  const values = names.filter(looksLikeValue);
  const namesValues = names.some(
    (name, index) => !looksLikeValue(name) && looksLikeValue(firstRow?.cells[index] ?? ''),
  );
  const isYear = (cell = ''): boolean => /^(18|19|20)\d\d$/.test(cell);
  const areYears = names.every(
    (name, index) => !looksLikeValue(name) || (isYear(name) && !isYear(firstRow?.cells[index])),
  );
  const arePositions = values.length > 1 && values.every((value, index) => value === String(index));
  const areDates = values.length > 2 && values.every((value) => /^\d+[-/]\d+/.test(value));
  if (namesValues || areYears || arePositions || areDates) return;
  throw fileError(
    options,
    `has '${values[0]}' in line ${header.line}, where the names of its columns belong`,
    'give their line with the `header` option, or turn that off if there are none',
  );
}

/** Which mark a number such as `1,234` most likely has for its decimals, going by the numbers that leave no doubt. */
export function likelyDecimalMark({ delimiter, records }: Layout): string | undefined {
  const numbers = records.flatMap(({ cells }) => cells.filter((cell) => /^[-+]?\d[\d.,]*$/.test(cell)));
  const any = (pattern: RegExp): boolean => numbers.some((number) => pattern.test(number));
  const point = any(/^[^.]*\.(\d\d?|\d{4,})$|^-?(0|\d{4,})\.\d+$|,\d{3}\.\d+$/);
  const comma = any(/^[^,]*,(\d\d?|\d{4,})$|^-?(0|\d{4,}),\d+$|\.\d{3},\d+$/);
  if (point !== comma) return point ? '.' : ',';
  if (delimiter === ',') return '.';
  // Semicolons are chosen so that commas can be decimal marks.
  if (delimiter === ';') return !point && any(/,\d{3}$/) && !any(/\.\d{3}$/) ? ',' : undefined;
  return any(/,\d{3}$/) ? undefined : '.';
}
