/// <reference lib="esnext.disposable" preserve="true" />

import type { ColumnHandle } from './draft.js';
import { inputError, RowrexError } from './errors.js';
import type { Loader } from './loader.js';
import type { Source } from './source.js';
import type { ColumnInfo } from './types.js';

/** A column that could not be read keeps its error for a query that wants it. */
type Stored = Map<string, ColumnHandle | RowrexError>;

function release(stored: Stored): void {
  for (const column of stored.values()) if (!(column instanceof RowrexError)) column.delete();
  stored.clear();
}

const forgotten = new FinalizationRegistry(release);

/** Data that was copied into an engine once, to be queried many times. Made by {@link Engine.table}. */
export class Table {
  readonly numRows: number;
  readonly columns: readonly ColumnInfo[];
  readonly #stored: Stored = new Map();
  readonly #engine: object;
  #disposed = false;

  /** @internal */
  constructor(engine: object, source: Source, loader: Loader) {
    this.#engine = engine;
    this.numRows = source.rows;
    try {
      loader.checkTypeKeys([[undefined, [...source.columns().keys()]]]);
      for (const [name, values] of source.columns()) {
        const type = loader.requestedType(undefined, name);
        try {
          this.#stored.set(name, loader.load(values(), `column \`${name}\``, type, true));
        } catch (error) {
          if (!(error instanceof RowrexError) || error.phase !== 'input' || type !== undefined) throw error;
          const { phase, code, suggestion } = error;
          const message = suggestion ? error.message.slice(0, -`; ${suggestion}`.length) : error.message;
          const advice = suggestion?.includes('option')
            ? `${suggestion}, when you call \`engine.table()\``
            : suggestion;
          this.#stored.set(name, new RowrexError({ phase, code, message, suggestion: advice }));
        }
      }
    } catch (error) {
      release(this.#stored);
      throw error;
    }
    this.columns = Array.from(this.#stored, ([name, column]) => ({
      name,
      type: column instanceof RowrexError ? 'unknown' : column.type(),
    }));
    forgotten.register(this, this.#stored);
  }

  /** Frees the table's memory now, rather than when it is garbage collected. */
  dispose(): void {
    this.#disposed = true;
    release(this.#stored);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  get engine(): object {
    return this.#engine;
  }

  /** @internal */
  checkUsable(engine: object, label: string): void {
    if (this.#disposed) throw inputError('table_disposed', `${label} has been disposed of`);
    if (engine !== this.#engine)
      throw inputError('foreign_table', `${label} belongs to another engine`, 'query it with the engine that made it');
  }

  /** @internal */
  column(name: string): ColumnHandle | undefined {
    const column = this.#stored.get(name);
    if (column instanceof RowrexError) throw column;
    return column;
  }
}
