// Brings a stream's pushes into the module. Small pushes are common, so what a query sets up for each column, a stream
// keeps: the column's buffers and, while they keep repeating, the codes of its texts.
import { isArrowTable } from './arrow-table.js';
import { orThrow } from './boundary.js';
import { Draft } from './draft.js';
import { encodeColumn, writeColumn } from './encode.js';
import { inputError } from './errors.js';
import type { Loader } from './loader.js';
import type { Address, ColumnHandle, CoreStream, Module } from './module.js';
import { isFileTable, isPacked } from './packed.js';
import { type Columns, isRecord, sourceOf, type Values } from './source.js';
import { Table } from './table.js';
import { TextCoder } from './text-codes.js';
import type { Row, SourceData } from './types.js';

/** Larger pushes gain nothing from it. */
const MOST_STAGED_ROWS = 1 << 14;
const MOST_KEPT_TEXTS = 1 << 15;

/** A column that the query reads, and whose type is known. */
interface Staged {
  name: string;
  label: string;
  index: number;
  isText: boolean;
  draft?: Draft;
  coder?: TextCoder;
}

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
  Array.isArray(table) || (isFileTable(table) && 'records' in table.content);

const NO_COLUMNS: Columns = new Map();

export class StreamInput {
  /** The columns of all pushes that were taken, and then the new ones of the current push. */
  readonly #names: string[] = [];
  readonly #indexes = new Map<string, number>();
  #staged: Staged[] = [];
  #table: unknown;
  #columns = NO_COLUMNS;
  readonly #handles: ColumnHandle[] = [];

  constructor(
    private readonly module: Module,
    private readonly loader: Loader,
  ) {}

  push(core: CoreStream, data: unknown): Address {
    const table = asTable(data);
    const source = sourceOf(table, 'the pushed data');
    const columns = source.columns();
    const known = this.#names.length;
    for (const name of columns.keys()) if (!this.#indexes.has(name)) this.#names.push(name);
    const newNames = this.#names.length > known ? this.#names.slice(known) : undefined;
    this.#table = table;
    this.#columns = columns;
    if (source.rows <= MOST_STAGED_ROWS) for (const column of this.#staged) this.#stage(column, core);
    const address = core.push(source.rows, newNames, isSparse(table));
    if (address === 0) this.#names.length = known;
    else if (newNames) for (const name of newNames) this.#indexes.set(name, this.#indexes.size);
    this.#table = undefined;
    this.#columns = NO_COLUMNS;
    while (this.#handles.length > 0) this.#handles.pop()?.delete();
    return address;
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
    if (type !== 'unknown' && index < this.#indexes.size && !this.#staged.some((column) => column.index === index))
      this.#staged.push({ name, label, index, isText: type === 'varchar' });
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
    for (const column of this.#staged) column.draft?.core.delete();
    this.#staged = [];
  }

  #stage(column: Staged, core: CoreStream): void {
    try {
      const values = this.#columns.get(column.name)?.();
      if (!values || isPacked(values)) return;
      column.draft ??= new Draft(this.module);
      const kind = writeColumn(column.draft, values, column.label, () => this.#coderOf(column));
      if (kind !== 'array') orThrow(this.module, core.stage(column.index, column.draft.core, kind));
    } catch {
      // `load` knows what to make of such values, or how to refuse them.
      column.draft?.core.delete();
      column.draft = column.coder = undefined;
    }
  }

  #coderOf(column: Staged): TextCoder {
    if (!column.coder || !column.isText || column.coder.size > MOST_KEPT_TEXTS) {
      column.draft?.core.forgetTexts();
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
