// Finds the columns in row objects, an object of arrays, an Arrow table or a file, without reading their values yet.
import { isArrowTable, unpackArrow } from './arrow-table.js';
import { describeValue, inputError } from './errors.js';
import { type FileTable, isFileTable, type PackedColumn } from './packed.js';
import {
  Field,
  firstRowWith,
  inBlocks,
  indexable,
  isObject,
  type Pace,
  unhurried,
  type Values,
  valueAt,
} from './values.js';

export type { Values };

export type Columns = Map<string, () => Values>;

export interface Source {
  rows: number;
  /** This may take a pass over all rows. */
  columns(): Columns;
  /** Columns that the first rows prove to be among those, if that saves work. */
  glimpse?(): Columns | undefined;
}

type Keys = Map<string, number>;

const DEEPEST_FIELD = 16;
/** Objects with more keys among them are used as maps, and would make a huge table of NULLs. */
const MOST_FIELDS = 1000;
const GLIMPSED_ROWS = 256;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A Map, a Promise or an instance with getters would pass for a row of NULLs. */
function isRow(value: unknown): boolean {
  if (!isObject(value)) return false;
  if (Object.getPrototypeOf(value) === Object.prototype) return true;
  for (const _ in value) return true;
  return isPlainObject(value);
}

/** Every key that any row has, with the first such row. `check` gets the index of what has none. */
function keysOf(rows: Values, count: number, pace: Pace, check: (index: number) => void): Keys {
  const keys: Keys = new Map();
  const previous: string[] = [];
  inBlocks(count, pace, (start, end) => {
    for (let index = start; index < end; index++) {
      const row = rows[index];
      let place = 0;
      if (isObject(row)) {
        for (const key in row) {
          // Rows mostly have one shape, so the map is rarely touched.
          if (place >= previous.length || previous[place] !== key) {
            previous[place] = key;
            if (!keys.has(key)) keys.set(key, index);
          }
          place++;
        }
      }
      if (place === 0) check(index);
    }
  });
  return keys;
}

function firstValue(values: Values, start: number, end: number, pace: Pace): unknown {
  const row = firstRowWith(values, start, end, pace, (value) => value === null || value === undefined);
  return row < end ? valueAt(values, row) : undefined;
}

/** A column of plain objects stands for a column `name.field` for each of their fields. */
class Flattener {
  readonly columns: Columns = new Map();

  constructor(private readonly pace: Pace) {}

  add(name: string, values: Values, ancestors: unknown[], firstRow = 0): void {
    const sample = firstValue(values, firstRow, values.length, this.pace);
    if (isPlainObject(sample) && !ancestors.includes(sample) && ancestors.length < DEEPEST_FIELD) {
      const objects = indexable(values, this.pace);
      let mixed = false;
      const keys = keysOf(objects, objects.length, this.pace, (index) => {
        mixed ||= objects[index] !== null && objects[index] !== undefined && !isRow(objects[index]);
      });
      if (!mixed && keys.size > 0 && keys.size <= MOST_FIELDS) {
        for (const [key, row] of keys) this.add(`${name}.${key}`, new Field(objects, key), [...ancestors, sample], row);
        return;
      }
    }
    const twin = this.columns.get(name);
    this.columns.set(name, twin ? () => merged(name, indexable(twin()), indexable(values)) : () => values);
  }
}

/** For rows that spell one column both as `'a.b'` and as `a: { b }`. */
function merged(name: string, first: Values, second: Values): Values {
  return Array.from(first, (value, index) => {
    const other = second[index];
    if ((value ?? other) === (other ?? value) || (value ?? other ?? null) === null) return value ?? other;
    throw inputError(
      'invalid_data',
      `at index ${index}, \`${name}\` is both a key and a nested field, with different values`,
    );
  });
}

/** A key of the table's rows or of its object, with the first row that has it. */
type Outer = [name: string, values: Values, firstRow: number];

/** `outerIn` gives the keys that so many rows have. */
function nestedSource(rows: number, outerIn: (count: number) => Outer[], ancestors: unknown[], pace: Pace): Source {
  let all: Columns | undefined;
  let some: Columns | undefined;
  return {
    rows,
    columns() {
      if (all) return all;
      const flattener = new Flattener(pace);
      for (const [name, values, firstRow] of outerIn(rows)) flattener.add(name, values, ancestors, firstRow);
      all = flattener.columns;
      return all;
    },
    glimpse() {
      if (rows <= GLIMPSED_ROWS || some) return some;
      some = new Map();
      for (const [name, values, firstRow] of outerIn(GLIMPSED_ROWS)) {
        // Only later rows could tell what becomes of objects, and of a name that might lead into one.
        const sample = firstValue(values, firstRow, GLIMPSED_ROWS, pace);
        if (sample !== undefined && !isPlainObject(sample) && !name.includes('.')) some.set(name, () => values);
      }
      return some;
    },
  };
}

function fromRows(rows: readonly unknown[], table: string, pace: Pace): Source {
  const check = (index: number): void => {
    if (isRow(rows[index])) return;
    throw inputError(
      'invalid_data',
      `${table} has ${describeValue(rows[index])} at index ${index}, where a row object belongs`,
      'a row needs its columns as properties of its own',
    );
  };
  const outerIn = (count: number): Outer[] => {
    const outer: Outer[] = [];
    for (const [key, row] of keysOf(rows, count, pace, check)) outer.push([key, new Field(rows, key, check), row]);
    return outer;
  };
  return nestedSource(rows.length, outerIn, [rows[0]], pace);
}

function fromColumns(columns: Record<string, unknown>, table: string, pace: Pace): Source {
  const outer: Outer[] = [];
  for (const name of Object.keys(columns)) {
    const column = columns[name];
    if (!Array.isArray(column) && !(ArrayBuffer.isView(column) && 'length' in column)) {
      throw inputError(
        'invalid_data',
        `column \`${name}\` of ${table} is ${describeValue(column)}, not an array`,
        'pass an array of row objects, or an object of arrays',
      );
    }
    const values = column as Values;
    const first = outer[0];
    if (first && values.length !== first[1].length) {
      throw inputError(
        'invalid_data',
        `column \`${name}\` of ${table} has ${values.length} values, but \`${first[0]}\` has ${first[1].length}`,
      );
    }
    outer.push([name, values, 0]);
  }
  return nestedSource(outer[0]?.[1].length ?? 0, () => outer, [], pace);
}

function fromFile({ numRows, content }: FileTable, table: string, pace: Pace): Source {
  if ('columns' in content) {
    const columns: Columns = new Map(content.columns.map(([name, values]) => [name, () => values]));
    return { rows: numRows, columns: () => columns };
  }
  const columns = fromRows(content.records, table, pace).columns();
  const { style } = content;
  for (const [name, values] of columns)
    columns.set(
      name,
      (): PackedColumn => ({ packing: 'json', length: numRows, values: indexable(values(), pace), style }),
    );
  return { rows: numRows, columns: () => columns };
}

/** The same data in a form that can be posted to a worker, which an Arrow table cannot. */
export const cloneable = (data: unknown): unknown => (isArrowTable(data) ? unpackArrow(data) : data);

/** `table` names it in errors. */
export function sourceOf(data: unknown, table: string, pace: Pace = unhurried): Source {
  if (Array.isArray(data)) return fromRows(data, table, pace);
  if (isArrowTable(data)) return fromFile(unpackArrow(data), table, pace);
  if (isFileTable(data)) return fromFile(data, table, pace);
  if (isRecord(data)) return fromColumns(data, table, pace);
  throw inputError(
    'invalid_data',
    `${table} is ${describeValue(data)}`,
    'pass an array of row objects, an object of arrays or an Arrow table',
  );
}
