// What `engine.planRefresh` takes and gives. src/refresh_json.cpp is the other half.
import { checkOptions, checkQueryText, type Rules } from './options.js';
import { type PlanOptions, planRules } from './sample-tables.js';
import { isRecord } from './source.js';
import type { Params } from './types.js';

/** Both ends are included. */
export interface TimeRange<T = Date | number | bigint> {
  from: T;
  to: T;
}

export interface RefreshOptions extends PlanOptions {
  /** The times of all rows that were inserted, updated or deleted. A time may be text, or milliseconds since 1970. */
  changed: TimeRange<Date | number | bigint | string>;
}

/** The ranges hold Dates for a time column, and numbers or BigInts for a numeric one. */
export interface RefreshPlan {
  /** Run the query over the rows whose time lies in this range. */
  queryRange: TimeRange;
  /** Of what that gives, the rows that start in this range replace the stored ones that do. */
  replaceRange: TimeRange;
  /** For each table, the column that `changed` and `queryRange` speak of. */
  timeColumns: Record<string, string>;
  /** The output column that `replaceRange` speaks of. */
  startColumn: string;
}

const end: Rules[string] = [
  'a Date, a number, a BigInt or a time as text',
  (value) =>
    typeof value === 'string' ||
    typeof value === 'bigint' ||
    ((value instanceof Date || typeof value === 'number') && !Number.isNaN(value.valueOf())),
];

/**
 * Checks the arguments, and adds the change to the parameters.
 * @internal
 */
export function refreshParamsOf(text: string, options: RefreshOptions): Params {
  checkQueryText(text);
  checkOptions(options, { changed: ['an object with `from` and `to`', isRecord], ...planRules }, 'the options', [
    'changed',
  ]);
  checkOptions(options.changed, { from: end, to: end }, '`changed`', ['from', 'to']);
  return { ...options.params, 'changed.from': options.changed.from, 'changed.to': options.changed.to };
}

/** @internal */
export function decodeRefresh(json: string, { changed }: RefreshOptions): RefreshPlan {
  const { type, ends, timeColumns, startColumn } = JSON.parse(json);
  const numbers: number[] = ends.map(Number);
  const areBigInts = type === 'bigint' && (typeof changed.from === 'bigint' || !numbers.every(Number.isSafeInteger));
  const values = areBigInts ? ends.map(BigInt) : type === 'timestamp' ? numbers.map((ms) => new Date(ms)) : numbers;
  return {
    queryRange: { from: values[0], to: values[1] },
    replaceRange: { from: values[2], to: values[3] },
    timeColumns,
    startColumn,
  };
}
