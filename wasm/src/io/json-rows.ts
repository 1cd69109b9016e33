// Finds the rows in a JSON document.
import { describeValue } from '../errors.js';
import { isString } from '../options.js';
import { isRecord } from '../source.js';
import { fileError } from './errors.js';
import type { FileOptions } from './options.js';

const DEEPEST_TABLE = 4;

const areRecords = (value: unknown): value is unknown[] => Array.isArray(value) && isRecord(value[0]);

function zipped(names: readonly string[], rows: readonly unknown[], options: FileOptions): unknown[] {
  if (new Set(names).size < names.length) throw fileError(options, 'has two columns of one name');
  return rows.map((row, index) => {
    if (!Array.isArray(row) || row.length !== names.length)
      throw fileError(options, `has a row ${index + 1} that is no array of ${names.length} values`);
    return Object.fromEntries(names.map((name, column) => [name, row[column]]));
  });
}

/** Arrays of one length, or objects by the numbers of the rows as pandas writes them. */
function rowsOfColumns(document: Record<string, unknown>, options: FileOptions): unknown[] | undefined {
  const parts = Object.values(document);
  const keys = Object.keys(parts[0] ?? []);
  const isColumn = (part: unknown): boolean =>
    Array.isArray(part)
      ? part.length === keys.length && !areRecords(part)
      : isRecord(part) &&
        keys.length > 0 &&
        Object.keys(part).length === keys.length &&
        keys.every((key) => /^\d+$/.test(key) && key in part);
  if (parts.length === 0 || !parts.every(isColumn)) return undefined;
  const rows = keys.map((key) => parts.map((part) => (part as Record<string, unknown>)[key]));
  return zipped(Object.keys(document), rows, options);
}

function tablesIn(value: unknown, path: string[]): [path: string, rows: unknown[]][] {
  if (areRecords(value)) return [[path.join('.'), value]];
  if (!isRecord(value) || path.length >= DEEPEST_TABLE) return [];
  return Object.entries(value).flatMap(([key, inner]) => tablesIn(inner, [...path, key]));
}

function rowsOfObject(document: Record<string, unknown>, options: FileOptions): unknown[] {
  const { columns, data } = document;
  if (Array.isArray(columns) && columns.every(isString) && Array.isArray(data) && !areRecords(data))
    return zipped(columns, data, options);
  // pandas and Frictionless describe the columns beside the rows.
  if (areRecords(data) && isRecord(document.schema)) return data;
  const tables = tablesIn(document, []);
  if (tables.length > 1) {
    const paths = tables.slice(0, 10).map(([path]) => `'${path}'`);
    throw fileError(options, `holds several tables: ${paths.join(', ')}`, 'choose one with the `path` option');
  }
  const rows = tables[0]?.[1] ?? rowsOfColumns(document, options);
  if (rows) return rows;
  const lists = Object.values(document).filter(Array.isArray);
  // An answer without results must not count as one row.
  return lists.length === 1 && lists[0]?.length === 0 ? [] : [document];
}

function valueAt(document: unknown, path: string, options: FileOptions): unknown {
  if (isRecord(document) && Object.hasOwn(document, path)) return document[path];
  return path.split('.').reduce((value, key) => {
    if (typeof value === 'object' && value !== null && Object.hasOwn(value, key))
      return (value as Record<string, unknown>)[key];
    throw fileError(options, `has nothing at '${path}'`, 'correct the `path` option');
  }, document);
}

export function rowsIn(document: unknown, options: FileOptions): unknown[] {
  const value = options.path === undefined ? document : valueAt(document, options.path, options);
  if (isRecord(value)) return rowsOfObject(value, options);
  if (!Array.isArray(value)) throw fileError(options, `holds ${describeValue(value)}, not a table`);
  const [first] = value;
  if (Array.isArray(first)) {
    const hasHeader = options.header !== false && first.every(isString);
    const names = hasHeader ? first : first.map((_, index) => `column${index + 1}`);
    return zipped(names, value.slice(hasHeader ? 1 : 0), options);
  }
  if (!value.some(isRecord)) return value.map((each) => ({ value: each }));
  const stray = value.findIndex((row) => !isRecord(row));
  if (stray >= 0)
    throw fileError(options, `has ${describeValue(value[stray])} as row ${stray + 1}, where an object belongs`);
  return value;
}
