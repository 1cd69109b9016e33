import type { Exceptions } from './boundary.js';
import type { Loader } from './loader.js';
import type { Catalog, ColumnHandle, Shape, Thrown } from './module.js';
import { type Source, sourceOf } from './source.js';
import { Table } from './table.js';
import type { Data, Params, Tables } from './types.js';

/** A lone table of this name takes whatever name the query uses. */
const ANY_NAME = '*';

/** Answers the core's questions during one run, and loads each column that it asks for once. */
export class RunCatalog implements Catalog {
  readonly #opened = new Map<string, Source | Table>();
  readonly #loaded = new Map<string, ColumnHandle>();

  constructor(
    private readonly engine: object,
    private tables: Tables,
    private readonly params: Params,
    private readonly loader: Loader,
    private readonly exceptions: Exceptions,
    /** Nothing will run, so a column of a stated type need not be read. */
    private readonly typesOnly = false,
  ) {}

  tableNames(wanted: string): string[] | Thrown {
    return this.#guard(() => {
      if (Object.keys(this.tables).join() === ANY_NAME) {
        if (/^dual$/i.test(wanted)) return []; // Oracle's built-in table of one row
        this.tables = { [wanted]: this.tables[ANY_NAME] as Data };
      }
      const names = Object.keys(this.tables);
      if (this.loader.hasTypes && this.#opened.size === 0) this.#checkTypeKeys(names);
      return names;
    });
  }

  shapeOf(table: string, mayBePartial = false): Shape | Thrown {
    return this.#guard(() => this.#shape(table, mayBePartial));
  }

  load(table: string, column: string): ColumnHandle | Thrown {
    return this.#guard(() => {
      const source = this.#open(table);
      const type = this.loader.requestedType(table, column);
      const resident = source instanceof Table ? source.column(column) : undefined;
      if (resident && type === undefined) return resident;
      return this.#once(`${table.length} ${table} ${column}`, () => {
        const label = `column \`${column}\` of table \`${table}\``;
        if (this.typesOnly && type !== undefined) return this.loader.load([], label, type);
        if (resident) return this.loader.convert(resident, label, type);
        const values =
          source instanceof Table ? undefined : (source.glimpse?.()?.get(column) ?? source.columns().get(column));
        return this.loader.load(values?.() ?? [], label, type);
      });
    });
  }

  parameterNames(): string[] | Thrown {
    return this.#guard(() => Object.keys(this.params));
  }

  parameter(name: string): ColumnHandle | Thrown {
    return this.#guard(() => this.#once(`:${name}`, () => this.loader.loadParameter(name, this.params[name])));
  }

  release(): void {
    for (const handle of this.#loaded.values()) handle.delete();
    this.#loaded.clear();
  }

  #guard<T>(action: () => T): T | Thrown {
    return this.exceptions.guard('reading the data', action);
  }

  #once(key: string, load: () => ColumnHandle): ColumnHandle {
    const handle = this.#loaded.get(key) ?? load();
    this.#loaded.set(key, handle);
    return handle;
  }

  #open(table: string): Source | Table {
    const data = this.tables[table];
    if (data instanceof Table) data.checkUsable(this.engine, `table \`${table}\``);
    const source =
      this.#opened.get(table) ??
      (data instanceof Table ? data : sourceOf(data, `table \`${table}\``, this.loader.pace));
    this.#opened.set(table, source);
    return source;
  }

  #shape(table: string, mayBePartial: boolean): Shape {
    const source = this.#open(table);
    if (source instanceof Table) return { rows: source.numRows, names: source.columns.map(({ name }) => name) };
    const some = mayBePartial ? source.glimpse?.() : undefined;
    if (some?.size) return { rows: source.rows, names: [...some.keys()], isPartial: true };
    return { rows: source.rows, names: [...source.columns().keys()] };
  }

  #checkTypeKeys(tables: string[]): void {
    const columnsOf = (mayBePartial: boolean) =>
      tables.map((table): [string, string[]] => [table, this.#shape(table, mayBePartial).names]);
    if (this.loader.unusedTypeKey(columnsOf(true)) !== undefined) this.loader.checkTypeKeys(columnsOf(false));
  }
}
