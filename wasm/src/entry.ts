// The functions of `rowrex`, wherever its binary comes from.
import { Engine } from './engine.js';
import { instantiate } from './instantiate.js';
import { checkOptions, engineRules } from './options.js';
import { Table } from './table.js';
import type { Data, EngineOptions, QueryOptions, Row } from './types.js';

export interface Entry {
  createEngine(options?: EngineOptions): Promise<Engine>;
  matchRecognize<R = Row>(sql: string, data: Data, options?: QueryOptions): Promise<R[]>;
}

export function entryWith(compile: () => Promise<WebAssembly.Module>): Entry {
  async function createEngine(options: EngineOptions = {}): Promise<Engine> {
    checkOptions(options, engineRules, 'the options');
    return new Engine(await instantiate(await compile()), options);
  }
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
