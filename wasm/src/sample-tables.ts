// The tables of a query that is planned but not run, as the core sees them.
import type { Catalog } from './catalog.js';
import { queryRules, type Rules } from './options.js';
import { isRecord } from './source.js';
import type { QueryOptions, Tables } from './types.js';

export interface PlanOptions extends Pick<QueryOptions, 'language' | 'params' | 'timeColumn' | 'types' | 'dateOrder'> {
  /** Sample rows of each table, which tell its columns and their types. `[]` tells nothing. */
  tables?: Tables;
}

const { limits, timeoutMs, onProgress, now, ...sharedRules } = queryRules;

/** @internal */
export const planRules: Rules = { tables: ['an object of tables', isRecord], ...sharedRules };

/**
 * The tables that the caller gave or, if none, an unknown table for each name that the query uses.
 * @internal
 */
export class SampleTables {
  readonly tables: Tables;
  readonly #unknown: Record<string, []> | undefined;

  constructor(given: Tables = {}) {
    this.#unknown = Object.keys(given).length === 0 ? Object.create(null) : undefined;
    // Without any table, each key of `types` would count as misspelled.
    if (this.#unknown) this.#unknown[''] = [];
    this.tables = this.#unknown ?? given;
  }

  readonly around = (catalog: Catalog): Catalog => {
    return {
      tableNames: (wanted) => {
        const name = wanted.slice(wanted.lastIndexOf('.') + 1);
        if (this.#unknown && !/^dual$/i.test(name)) this.#unknown[name] = [];
        return catalog.tableNames(wanted);
      },
      shapeOf: (table) => catalog.shapeOf(table, false),
      load: (table, column) => catalog.load(table, column),
      parameterNames: () => catalog.parameterNames(),
      parameter: (name) => catalog.parameter(name),
    };
  };

  /** Whether the dots are in a key of the data, and do not lead into nested objects. */
  readonly isFlat = (table: string, column: string): boolean => {
    const data = this.tables[table] ?? this.tables['*'];
    return [data].flat().some((holder) => Object.hasOwn(holder ?? {}, column));
  };
}
