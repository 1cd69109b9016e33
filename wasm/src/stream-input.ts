// Brings a stream's pushes into the module. Small pushes are common, so what a query sets up for each column, a stream
// keeps: the column's buffers and, while they keep repeating, the codes of its texts.
import { isArrowTable } from './arrow-table.js';
import { orThrow } from './boundary.js';
import { type ColumnHandle, Draft, ValueKind } from './draft.js';
import { encodeColumn, writeColumn } from './encode.js';
import { inputError } from './errors.js';
import type { Loader } from './loader.js';
import { send } from './memory.js';
import type { Address, Module } from './module.js';
import { isFileTable, isPacked } from './packed.js';
import { type Columns, isRecord, sourceOf, type Values } from './source.js';
import { Table } from './table.js';
import { TextCoder } from './text-codes.js';
import type { Row, SourceData } from './types.js';

/** Larger pushes gain nothing from it. */
const MOST_STAGED_ROWS = 1 << 14;
const MOST_KEPT_TEXTS = 1 << 15;

/** A column that some push has had. */
interface Known {
  name: string;
  label: string;
  index: number;
  /** Whether the query reads it, and its type is known. */
  isStaged: boolean;
  isText: boolean;
  draft: Draft | undefined;
  coder: TextCoder | undefined;
}

const PUSHED = 'the pushed data';
const labelOf = (name: string): string => `column \`${name}\` of the pushed rows`;
const isList = (value: unknown): boolean => Array.isArray(value) || ArrayBuffer.isView(value);

/** An object is one row, unless all its values are arrays, which makes it columns. */
function asTable(data: unknown): unknown {
  if (Array.isArray(data) || isArrowTable(data) || isFileTable(data) || !isRecord(data)) return data;
  if (data instanceof Table)
    throw inputError('invalid_argument', 'a stream takes rows, not a Table', 'push the data that it was made of');
  for (const key in data) if (!isList(data[key])) return [data];
  return data;
}

/** Whether later rows may have columns that these lack. */
const isSparse = (table: unknown): boolean =>
  Array.isArray(table) || (isFileTable(table) && ('records' in table.content || 'isSparse' in table.content));

/** After values that could not be staged, too: `load` knows what to make of those, or how to refuse them. */
function dropDraft(column: Known): void {
  column.draft?.delete();
  column.draft = column.coder = undefined;
}

export class StreamInput {
  /** The columns of all pushes that were taken, and then the new ones of the current push. */
  readonly #names: string[] = [];
  readonly #known = new Map<string, Known>();
  readonly #staged: Known[] = [];
  /** The columns and values of the latest single row, whose keys the next one is likely to have too. */
  readonly #rowColumns: (Known | undefined)[] = [];
  readonly #rowValues: unknown[] = [];
  /** Of the current push. Those of a single row are found only if they are needed. */
  #table: unknown;
  #columns: Columns | undefined;
  readonly #handles: ColumnHandle[] = [];

  constructor(
    private readonly module: Module,
    private readonly loader: Loader,
  ) {}

  push(stream: Address, data: unknown): Address {
    try {
      return this.#stageRow(stream, data)
        ? this.module._pushRows(stream, 1, 0, 1)
        : this.#pushTable(stream, asTable(data));
    } finally {
      this.#table = this.#columns = undefined;
      while (this.#handles.length > 0) this.#handles.pop()?.delete();
    }
  }

  /** Rows of the current push: the caller's own objects, if it had any. `decode` gives all rows of any other table. */
  rowsAt(indexes: number[], decode: (table: SourceData) => Row[]): Row[] {
    const table = this.#table;
    if (isArrowTable(table) || isFileTable(table) || Array.isArray(table)) {
      const rows = Array.isArray(table) ? table : decode(table);
      return indexes.map((index) => rows[index]);
    }
    const columns = Object.entries(table as Record<string, Values>);
    return indexes.map((index) => Object.fromEntries(columns.map(([name, values]) => [name, values[index]])) as Row);
  }

  /** For a column that was not staged. Gives nothing if the push lacks it. */
  load(index: number, type: string, isDeclared: boolean): ColumnHandle | undefined {
    const name = this.#names[index] as string;
    const label = labelOf(name);
    const column = this.#known.get(name);
    if (type !== 'unknown' && column && !column.isStaged) {
      column.isStaged = true;
      column.isText = type === 'varchar';
      this.#staged.push(column);
    }
    this.#columns ??= sourceOf(this.#table, PUSHED).columns();
    const values = this.#columns.get(name)?.();
    if (!values) return undefined;
    // The core checks plain values against the type of the first ones. A file's cells have to be read as that type.
    let handle: ColumnHandle;
    if (isDeclared) handle = this.loader.load(values, label, type);
    else if (isPacked(values)) handle = this.loader.loadMore(values, label, looserThan(type));
    else handle = encodeColumn(this.module, values, label);
    this.#handles.push(handle);
    return handle;
  }

  release(): void {
    for (const column of this.#staged) dropDraft(column);
  }

  #pushTable(stream: Address, table: unknown): Address {
    const source = sourceOf(table, PUSHED);
    const columns = source.columns();
    const newNames: string[] = [];
    for (const name of columns.keys()) if (!this.#known.has(name)) newNames.push(name);
    const message = newNames.length > 0 ? send(this.module, newNames) : 0;
    for (const name of newNames) this.#names.push(name);
    this.#table = table;
    this.#columns = columns;
    if (source.rows <= MOST_STAGED_ROWS)
      for (const column of this.#staged) this.#stage(stream, column, columns.get(column.name));
    const address = this.module._pushRows(stream, source.rows, message, isSparse(table) ? 1 : 0);
    if (address === 0) this.#names.length = this.#known.size;
    else
      for (const name of newNames) {
        const index = this.#known.size;
        this.#known.set(name, {
          name,
          label: labelOf(name),
          index,
          isStaged: false,
          isText: false,
          draft: undefined,
          coder: undefined,
        });
      }
    return address;
  }

  /** Takes the data if it is one row of plain values in known columns, which need not be searched as a table is. */
  #stageRow(stream: Address, data: unknown): boolean {
    if (!isRecord(data)) return false;
    const columns = this.#rowColumns;
    const values = this.#rowValues;
    let count = 0;
    for (const key in data) {
      const value = data[key];
      if (typeof value === 'object' && value !== null && !(value instanceof Date)) return false;
      if (columns[count]?.name !== key) columns[count] = this.#known.get(key);
      if (!columns[count]) return false;
      values[count++] = value;
    }
    for (let place = 0; place < count; place++) {
      const column = columns[place] as Known;
      const value = values[place];
      if (column.isStaged && !this.#stageValue(stream, column, value)) this.#stage(stream, column, () => [value]);
    }
    this.#table = [data];
    return count > 0;
  }

  /** For the usual values, which cross as one number. */
  #stageValue(stream: Address, column: Known, value: unknown): boolean {
    let kind = ValueKind.number;
    let number = Number.NaN;
    if (typeof value === 'number') {
      number = value;
    } else if (typeof value === 'string' && column.isText) {
      kind = ValueKind.string;
      number = column.coder?.codeOf(value) ?? Number.NaN;
    } else if (value instanceof Date) {
      kind = ValueKind.date;
      number = value.getTime();
    }
    if (!column.draft || Number.isNaN(number)) return false;
    if (this.module._stageValue(stream, column.index, column.draft.address, kind, number) === 0) dropDraft(column);
    return true;
  }

  #stage(stream: Address, column: Known, valuesOf: (() => Values) | undefined): void {
    try {
      const values = valuesOf?.();
      if (!values || isPacked(values)) return;
      column.draft ??= new Draft(this.module);
      const kind = writeColumn(column.draft, values, column.label, () => this.#coderOf(column));
      if (kind !== ValueKind.array)
        orThrow(this.module, this.module._stageDraft(stream, column.index, column.draft.address, kind));
    } catch {
      dropDraft(column);
    }
  }

  #coderOf(column: Known): TextCoder {
    if (!column.coder || !column.isText || column.coder.size > MOST_KEPT_TEXTS) {
      this.module._forgetTexts((column.draft as Draft).address);
      column.coder = new TextCoder();
    }
    return column.coder;
  }
}

/** A column of dates may yet turn out to have times of day. */
function looserThan(type: string): string | undefined {
  if (type === 'unknown') return undefined;
  return type === 'date' ? 'timestamp' : type;
}
