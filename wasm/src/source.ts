// Finds the columns in row objects, an object of arrays, an Arrow table or a file, without reading their values yet.
import { isArrowTable, unpackArrow } from './arrow-table.js';
import { describeValue, inputError } from './errors.js';
import { type FileTable, isFileTable, type PackedColumn } from './packed.js';

/** A {@link PackedColumn} is one too, but has only its length to show. */
export type Values = ArrayLike<unknown>;

export interface Source {
  rows: number;
  columns: Map<string, () => Values>;
}

type Keys = Map<string, number>;

const DEEPEST_FIELD = 16;
/** Objects with more keys among them are used as maps, and would make a huge table of NULLs. */
const MOST_FIELDS = 1000;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Every key that any row has, with the first such row. `refuse` gets the index of what is no row object. */
function keysOf(rows: Values, refuse: (index: number) => void): Keys {
  const keys: Keys = new Map();
  const previous: string[] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (typeof row !== 'object' || row === null || Array.isArray(row)) {
      refuse(index);
      continue;
    }
    let place = 0;
    for (const key in row) {
      // Rows mostly have one shape, so the map is rarely touched.
      if (place >= previous.length || previous[place] !== key) {
        previous[place] = key;
        if (!keys.has(key)) keys.set(key, index);
      }
      place++;
    }
    // A Map, a Promise or an instance with getters would pass for a row of NULLs.
    if (place === 0 && !isPlainObject(row)) refuse(index);
  }
  return keys;
}

function fieldOf(row: unknown, key: string): unknown {
  return typeof row === 'object' && row !== null && Object.hasOwn(row, key)
    ? (row as Record<string, unknown>)[key]
    : undefined;
}

function pluck(rows: Values, key: string): unknown[] {
  const values = new Array<unknown>(rows.length);
  // A missing `constructor` must not be found on the prototype.
  if (key in Object.prototype) for (let i = 0; i < rows.length; i++) values[i] = fieldOf(rows[i], key);
  else for (let i = 0; i < rows.length; i++) values[i] = (rows[i] as Record<string, unknown> | undefined)?.[key];
  return values;
}

class SourceBuilder implements Source {
  readonly columns = new Map<string, () => Values>();

  constructor(readonly rows: number) {}

  /** A column of plain objects stands for a column `name.field` for each of their fields. */
  add(
    name: string,
    values: () => Values,
    valueAt: (index: number) => unknown,
    ancestors: unknown[],
    firstRow = 0,
  ): void {
    let sample: unknown;
    for (let index = firstRow; index < this.rows && (sample === null || sample === undefined); index++)
      sample = valueAt(index);
    if (isPlainObject(sample) && !ancestors.includes(sample) && ancestors.length < DEEPEST_FIELD) {
      const objects = values();
      let mixed = false;
      const keys = keysOf(objects, (index) => {
        mixed ||= objects[index] !== null && objects[index] !== undefined;
      });
      if (!mixed && keys.size > 0 && keys.size <= MOST_FIELDS) {
        this.addFields(`${name}.`, objects, keys, [...ancestors, sample]);
        return;
      }
    }
    const twin = this.columns.get(name);
    this.columns.set(name, twin ? () => merged(name, twin(), values()) : values);
  }

  addFields(prefix: string, objects: Values, keys: Keys, ancestors: unknown[]): void {
    for (const [key, firstRow] of keys) {
      this.add(
        prefix + key,
        () => pluck(objects, key),
        (index) => fieldOf(objects[index], key),
        ancestors,
        firstRow,
      );
    }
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

function fromRows(rows: readonly unknown[], table: string): Source {
  const source = new SourceBuilder(rows.length);
  const keys = keysOf(rows, (index) => {
    throw inputError(
      'invalid_data',
      `${table} has ${describeValue(rows[index])} at index ${index}, where a row object belongs`,
      'a row needs its columns as properties of its own',
    );
  });
  source.addFields('', rows, keys, [rows[0]]);
  return source;
}

function fromColumns(columns: Record<string, unknown>, table: string): Source {
  let source: SourceBuilder | undefined;
  const names = Object.keys(columns);
  for (const name of names) {
    const column = columns[name];
    if (!Array.isArray(column) && !(ArrayBuffer.isView(column) && 'length' in column)) {
      throw inputError(
        'invalid_data',
        `column \`${name}\` of ${table} is ${describeValue(column)}, not an array`,
        'pass an array of row objects, or an object of arrays',
      );
    }
    const values = column as Values;
    source ??= new SourceBuilder(values.length);
    if (values.length !== source.rows) {
      throw inputError(
        'invalid_data',
        `column \`${name}\` of ${table} has ${values.length} values, but \`${names[0]}\` has ${source.rows}`,
      );
    }
    source.add(
      name,
      () => values,
      (index) => values[index],
      [],
    );
  }
  return source ?? new SourceBuilder(0);
}

function fromFile({ numRows, content }: FileTable, table: string): Source {
  if ('columns' in content)
    return { rows: numRows, columns: new Map(content.columns.map(([name, values]) => [name, () => values])) };
  const { columns } = fromRows(content.records, table);
  for (const [name, values] of columns)
    columns.set(
      name,
      (): PackedColumn => ({ packing: 'json', length: numRows, values: values(), style: content.style }),
    );
  return { rows: numRows, columns };
}

/** The same data in a form that can be posted to a worker, which an Arrow table cannot. */
export const cloneable = (data: unknown): unknown => (isArrowTable(data) ? unpackArrow(data) : data);

/** `table` names it in errors. */
export function sourceOf(data: unknown, table: string): Source {
  if (Array.isArray(data)) return fromRows(data, table);
  if (isArrowTable(data)) return fromFile(unpackArrow(data), table);
  if (isFileTable(data)) return fromFile(data, table);
  if (isRecord(data)) return fromColumns(data, table);
  throw inputError(
    'invalid_data',
    `${table} is ${describeValue(data)}`,
    'pass an array of row objects, an object of arrays or an Arrow table',
  );
}
