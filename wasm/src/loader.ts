import { placeOf } from './cell-blocks.js';
import { ColumnHandle, paceOf } from './draft.js';
import { asTexts, encodeColumn } from './encode.js';
import { encodeArrow } from './encode-arrow.js';
import { encodeCells, encodeJson } from './encode-cells.js';
import { inputError, RowrexError } from './errors.js';
import type { ColumnRequest, CoreEngine, Module } from './module.js';
import { isPacked } from './packed.js';
import type { ReadOptions } from './types.js';
import type { Pace, Values } from './values.js';

/** The key of `types` that applies to a column: the most specific, in the closest letter case. */
function typeKey(keys: readonly string[], table: string | undefined, column: string): string | undefined {
  for (const name of table === undefined ? [column] : [`${table}.${column}`, column]) {
    const key = keys.includes(name) ? name : keys.find((candidate) => candidate.toUpperCase() === name.toUpperCase());
    if (key !== undefined) return key;
  }
  return undefined;
}

/** Brings columns into one engine, with the types that the options ask for. */
export class Loader {
  readonly pace: Pace;
  readonly #typeKeys: string[];

  constructor(
    private readonly module: Module,
    private readonly core: CoreEngine,
    private readonly options: ReadOptions,
  ) {
    this.pace = paceOf(module);
    this.#typeKeys = options.types ? Object.keys(options.types) : [];
  }

  get hasTypes(): boolean {
    return this.#typeKeys.length > 0;
  }

  requestedType(table: string | undefined, column: string): string | undefined {
    const key = this.hasTypes ? typeKey(this.#typeKeys, table, column) : undefined;
    return key === undefined ? undefined : this.options.types?.[key];
  }

  /** The first key of `types` that names none of these columns. */
  unusedTypeKey(tables: Iterable<[table: string | undefined, columns: readonly string[]]>): string | undefined {
    const unused = new Set(this.#typeKeys);
    for (const [table, columns] of tables) {
      if (columns.length === 0) return undefined;
      for (const key of unused) if (columns.some((column) => typeKey([key], table, column))) unused.delete(key);
    }
    return [...unused][0];
  }

  /** A misspelled key would silently leave a column with the wrong type. */
  checkTypeKeys(tables: Parameters<Loader['unusedTypeKey']>[0]): void {
    const key = this.unusedTypeKey(tables);
    if (key !== undefined)
      throw inputError('invalid_option', `\`types\` names \`${key}\`, but there is no such column`);
  }

  /** The caller must delete the handle. */
  load(values: Values, label: string, type: string | undefined, resident = false): ColumnHandle {
    return this.#load(values, this.#request(label, type), resident);
  }

  /** For later rows of a stream, whose first ones had this type. */
  loadMore(values: Values, label: string, type: string | undefined): ColumnHandle {
    const request = { ...this.#request(label, type), isTypeAssumed: type !== undefined };
    return this.#load(values, request, false);
  }

  #load(values: Values, request: ColumnRequest, resident: boolean): ColumnHandle {
    if (isPacked(values) && 'style' in values) request.placeOf = (row) => placeOf(values.style.origin, row);
    const raw = this.#encode(values, request);
    if (!isPacked(values) && request.type === undefined && !resident) return raw;
    try {
      // Cells that were found to be text must not be searched for dates again.
      if (request.placeOf && raw.type() === 'varchar') request.type ??= 'varchar';
      return new ColumnHandle(this.module, this.core.settle(raw.address, request, resident));
    } finally {
      raw.delete();
    }
  }

  convert(column: ColumnHandle, label: string, type: string | undefined): ColumnHandle {
    return new ColumnHandle(this.module, this.core.settle(column.address, this.#request(label, type), false));
  }

  #request(label: string, type: string | undefined): ColumnRequest {
    return { label, type, dateOrder: this.options.dateOrder };
  }

  #encode(values: Values, request: ColumnRequest): ColumnHandle {
    const { label } = request;
    if (!isPacked(values)) return this.#encodeValues(values, request);
    if (values.packing === 'arrow') return encodeArrow(this.module, values.type, values.chunks, label, request);
    if (values.packing === 'cells') return encodeCells(this.module, values, request);
    if (values.packing === 'json') return encodeJson(this.module, values, request);
    throw inputError('invalid_type', `${label} ${values.reason}`);
  }

  #encodeValues(values: Values, request: ColumnRequest): ColumnHandle {
    const { label, type } = request;
    try {
      return encodeColumn(this.module, values, label, request);
    } catch (error) {
      if (type === undefined || !(error instanceof RowrexError) || error.code !== 'mixed_types') throw error;
      return encodeColumn(this.module, asTexts(values, /^(date|timestamp)/i.test(type), this.pace), label, request);
    }
  }

  /** Unlike a column's, a parameter's text stays text until it stands beside a time. */
  loadParameter(name: string, value: unknown): ColumnHandle {
    return encodeColumn(this.module, [value], `the parameter \`:${name}\``);
  }
}
