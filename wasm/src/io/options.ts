import { callable, checkOptions, flag, isString, type Rules } from '../options.js';

export const FORMATS = ['csv', 'tsv', 'json', 'jsonl', 'ndjson', 'arrow', 'parquet'] as const;
export type Format = (typeof FORMATS)[number];

/** A file whose parts can be read in any order. */
export interface RandomAccess {
  readonly byteLength: number;
  slice(start: number, end: number): ArrayBuffer | Uint8Array | Promise<ArrayBuffer | Uint8Array>;
}

export type FileInput = Uint8Array | ArrayBuffer | Blob | RandomAccess;

export interface FileOptions {
  /** For errors, and for the format where the content leaves it open. By default a `File`'s own. */
  name?: string;
  format?: Format;
  /** A label that `TextDecoder` knows. By default UTF-8, UTF-16 or Windows-1252, whichever the bytes are. */
  encoding?: string;
  /** What stands between cells. By default a comma, semicolon, tab or bar, whichever makes a table. */
  delimiter?: string;
  /** With `false`, quotation marks are ordinary characters. */
  quotes?: boolean;
  /** The line of the column names, from 1; or `false` for `column1`, `column2`, …. */
  header?: number | false;
  /** How many rows at the end are no data. */
  footer?: number;
  /** Give NULLs to a row that has too few cells, in place of an error. */
  fillShortRows?: boolean;
  /** The decimal mark, for numbers such as `1,234` that the file does not settle. */
  decimal?: '.' | ',';
  /** Further texts that stand for NULL. */
  nulls?: readonly string[];
  /** Where a JSON document holds its rows, as keys with dots between. */
  path?: string;
  onProgress?: (progress: { bytesDone: number; bytesTotal: number }) => void;
}

const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;

const fileRules: Rules = {
  name: ['a string', isString],
  format: [`one of ${FORMATS.join(', ')}`, (value) => FORMATS.includes(value as Format)],
  encoding: ['a string', isString],
  delimiter: ['a string without line ends or quotation marks', (value) => isString(value) && /^[^\r\n"]+$/.test(value)],
  quotes: flag,
  header: ['a line, from 1, or false', (value) => value === false || (isCount(value) && value !== 0)],
  footer: ['a number of rows', isCount],
  fillShortRows: flag,
  decimal: ["'.' or ','", (value) => value === '.' || value === ','],
  nulls: ['an array of strings', (value) => Array.isArray(value) && value.every(isString)],
  path: ['a string', isString],
  onProgress: callable,
};

/** @internal */
export function checkFileOptions(options: FileOptions): void {
  checkOptions(options, fileRules, "the file's options");
}
