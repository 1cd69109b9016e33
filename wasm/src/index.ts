// `rowrex`: the API with the binary inside. Classes and types are exported from api.ts.

import createModule from './embedded.js';
import { Engine } from './engine.js';
import { Table } from './table.js';
import type { Data, QueryOptions, Row } from './types.js';

export * from './api.js';

/** Loads the WebAssembly core. Each engine has its own memory, query cache and functions. */
export async function createEngine(): Promise<Engine> {
  return new Engine(await createModule());
}

let sharedEngine: Promise<Engine> | undefined;

/**
 * Runs a query over one table, under whatever name the query uses for it, and gives its rows.
 * @example await matchRecognize('SELECT * FROM prices MATCH_RECOGNIZE (…)', rows)
 * @throws {RowrexError}
 */
export async function matchRecognize<R = Row>(sql: string, data: Data, options: QueryOptions = {}): Promise<R[]> {
  sharedEngine ??= createEngine();
  const engine = data instanceof Table ? (data.engine as Engine) : await sharedEngine;
  return engine.query<R>(sql, { '*': data }, options).toArray();
}
