import type { ColumnHandle } from './draft.js';
import { inputError } from './errors.js';
import type { Loader } from './loader.js';
import { send } from './memory.js';
import type { Address, Module } from './module.js';
import { type Source, sourceOf } from './source.js';
import { Table } from './table.js';
import type { Data, Params, Tables } from './types.js';

/** A lone table of this name takes whatever name the query uses. */
const ANY_NAME = '*';

interface Shape {
  rows: number;
  names: string[];
  isPartial: boolean;
}

/** See src/plan/catalog.h. */
export interface Catalog {
  tableNames(wanted: string): string[];
  shapeOf(table: string, mayBePartial: boolean): Shape;
  load(table: string, column: string): ColumnHandle;
  parameterNames(): string[];
  parameter(name: string): ColumnHandle;
}

/** As in wasm/js_catalog.cpp. */
enum Question {
  tableNames,
  shape,
  glance,
  load,
  parameterNames,
  parameter,
}

/** Gives a message or a column. */
export function answer(module: Module, catalog: Catalog, question: Question, name: string, other: string): Address {
  if (question === Question.load) return catalog.load(name, other).address;
  if (question === Question.parameter) return catalog.parameter(name).address;
  if (question === Question.tableNames) return send(module, catalog.tableNames(name));
  if (question === Question.parameterNames) return send(module, catalog.parameterNames());
  const { names, rows, isPartial } = catalog.shapeOf(name, question === Question.glance);
  return send(module, names, rows, isPartial);
}

function once<T>(made: Map<string, T>, key: string, make: () => T): T {
  const value = made.get(key) ?? make();
  made.set(key, value);
  return value;
}

interface Opened {
  source: Source | Table;
  loaded: Map<string, ColumnHandle>;
}

/** Answers the core's questions during one run, and loads each column that it asks for once. */
export class RunCatalog implements Catalog {
  readonly #opened = new Map<string, Opened>();
  #parameters: Map<string, ColumnHandle> | undefined;

  constructor(
    private readonly engine: object,
    private tables: Tables,
    private readonly params: Params,
    private readonly loader: Loader,
    /** Nothing will run, so a column of a stated type need not be read. */
    private readonly typesOnly = false,
  ) {}

  tableNames(wanted: string): string[] {
    let names = Object.keys(this.tables);
    if (names.length === 1 && names[0] === ANY_NAME) {
      if (/^dual$/i.test(wanted)) return []; // Oracle's built-in table of one row
      this.tables = { [wanted]: this.tables[ANY_NAME] as Data };
      names = [wanted];
    }
    if (this.loader.hasTypes && this.#opened.size === 0) this.#checkTypeKeys(names);
    return names;
  }

  shapeOf(table: string, mayBePartial: boolean): Shape {
    const { source } = this.#open(table);
    if (source instanceof Table)
      return { rows: source.numRows, names: source.columns.map(({ name }) => name), isPartial: false };
    const some = mayBePartial ? source.glimpse?.() : undefined;
    return { rows: source.rows, names: [...(some?.size ? some : source.columns()).keys()], isPartial: !!some?.size };
  }

  load(table: string, column: string): ColumnHandle {
    const { source, loaded } = this.#open(table);
    const type = this.loader.requestedType(table, column);
    const resident = source instanceof Table ? source.column(column) : undefined;
    if (resident && type === undefined) return resident;
    return once(loaded, column, () => {
      const label = `column \`${column}\` of table \`${table}\``;
      if (this.typesOnly && type !== undefined) return this.loader.load([], label, type);
      if (resident) return this.loader.convert(resident, label, type);
      const values =
        source instanceof Table ? undefined : (source.glimpse?.()?.get(column) ?? source.columns().get(column));
      // Such a name reaches the core mended, and so is asked for in vain.
      if (!values && this.shapeOf(table, false).names.some((name) => name.toWellFormed() === column))
        throw inputError('invalid_data', `the name of ${label} has half of a surrogate pair`);
      return this.loader.load(values?.() ?? [], label, type);
    });
  }

  parameterNames(): string[] {
    return Object.keys(this.params);
  }

  parameter(name: string): ColumnHandle {
    this.#parameters ??= new Map();
    return once(this.#parameters, name, () => this.loader.loadParameter(name, this.params[name]));
  }

  /** The catalog is of no use afterwards. */
  release(): void {
    for (const { loaded } of this.#opened.values()) for (const handle of loaded.values()) handle.delete();
    if (this.#parameters) for (const handle of this.#parameters.values()) handle.delete();
  }

  #open(table: string): Opened {
    const data = this.tables[table];
    if (data instanceof Table) data.checkUsable(this.engine, `table \`${table}\``);
    return once(this.#opened, table, () => ({
      source: data instanceof Table ? data : sourceOf(data, `table \`${table}\``, this.loader.pace),
      loaded: new Map(),
    }));
  }

  #checkTypeKeys(tables: string[]): void {
    const columnsOf = (mayBePartial: boolean) =>
      tables.map((table): [string, string[]] => [table, this.shapeOf(table, mayBePartial).names]);
    if (this.loader.unusedTypeKey(columnsOf(true)) !== undefined) this.loader.checkTypeKeys(columnsOf(false));
  }
}
