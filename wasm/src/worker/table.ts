/// <reference lib="esnext.disposable" preserve="true" />
import { inputError } from '../errors.js';
import type { ColumnInfo } from '../types.js';
import type { Connection } from './connection.js';
import type { Handle, Request, TableShape } from './protocol.js';

/** Frees what a worker holds for an object that was garbage collected. @internal */
export const forgotten = new FinalizationRegistry<[Connection, Handle]>(([connection, handle]) =>
  connection.release(handle),
);

/** Data that was copied into a worker once. This thread keeps a copy too, so that the table outlives an abort. */
export class WorkerTable {
  readonly numRows: number;
  readonly columns: readonly ColumnInfo[];
  /** @internal */
  readonly connection: Connection;
  #recipe?: Request;

  /** @internal */
  constructor(connection: Connection, recipe: Request, { numRows, columns }: TableShape) {
    this.connection = connection;
    this.#recipe = recipe;
    this.numRows = numRows;
    this.columns = columns;
    forgotten.register(this, [connection, recipe.keepAs as Handle], this);
  }

  /** Frees the table's memory once the calls already made have finished. */
  dispose(): void {
    if (this.#recipe) this.connection.release(this.#recipe.keepAs as Handle);
    this.#recipe = undefined;
    forgotten.unregister(this);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /**
   * The request that makes this table.
   * @internal
   */
  recipeFor(connection: Connection, label: string): Request {
    if (!this.#recipe) throw inputError('table_disposed', `${label} has been disposed of`);
    if (connection !== this.connection) throw foreignTable(label);
    return this.#recipe;
  }
}

/** @internal */
export const foreignTable = (label: string): Error =>
  inputError('foreign_table', `${label} belongs to another engine`, 'query it with the engine that made it');
