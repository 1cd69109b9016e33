// The functions of `rowrex`, wherever its binary comes from.
import { Engine } from './engine.js';
import { instantiate } from './instantiate.js';
import { Table } from './table.js';
import type { Data, QueryOptions, Row } from './types.js';

export interface Entry {
  createEngine(): Promise<Engine>;
  matchRecognize<R = Row>(sql: string, data: Data, options?: QueryOptions): Promise<R[]>;
}

export function entryWith(compile: () => Promise<WebAssembly.Module>): Entry {
  const createEngine = async (): Promise<Engine> => new Engine(await instantiate(await compile()));
  let sharedEngine: Promise<Engine> | undefined;
  return {
    createEngine,
    async matchRecognize<R>(sql: string, data: Data, options: QueryOptions = {}) {
      sharedEngine ??= createEngine();
      const engine = data instanceof Table ? (data.engine as Engine) : await sharedEngine;
      return engine.query<R>(sql, { '*': data }, options).toArray();
    },
  };
}
