// The workloads on pandas-match-recognize, each in the spelling that its source shows to be the fastest.
import { installPandasEngine } from '../../scripts/python.mjs';
import { CAP_SECONDS, ENOUGH_SECONDS, MOST_RUNS } from './method.mjs';

/** In lexicographic order, as PERMUTE prefers them. @param {string[]} items @returns {string[][]} */
const orders = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((first, index) => orders(items.toSpliced(index, 1)).map((rest) => [first, ...rest]));

/** What to replace with what. */
const RESPELLINGS = [
  // It compiles a measure only if that is a call.
  [/(?<=MEASURES |, )(\w\.\w+) AS/g, 'LAST($1) AS'],
  // Its DFA takes alternatives, but not PERMUTE.
  [
    /PERMUTE\((.*?)\)/g,
    (_, items) =>
      orders(items.split(', '))
        .map((order) => order.join(' '))
        .join(' | '),
  ],
  // Only a DEFINE with an aggregate gets its exact search, which is far faster than the general one, and right where
  // that is not. These variables have one row each.
  [/(?<=DEFINE.*)\b([SV]\.\w+)/gs, 'MIN($1)'],
];

/**
 * @param {Record<string, import('./method.mjs').Columns>} tables @param {import('./method.mjs').Task[]} tasks
 * @returns {Promise<import('./method.mjs').Outcome>}
 */
export async function runOnPandas(tables, tasks) {
  const python = await installPandasEngine();
  const request = {
    tables,
    tasks: tasks.map((task) => ({
      ...task,
      sql: RESPELLINGS.reduce((sql, [from, to]) => sql.replace(from, to), task.sql),
    })),
    method: { cap: CAP_SECONDS, runs: MOST_RUNS, enough: ENOUGH_SECONDS },
  };
  const withTypes = (_, value) =>
    ArrayBuffer.isView(value)
      ? { data: Array.from(value), dtype: value instanceof Float64Array ? 'float64' : 'int64' }
      : value;
  return python('bench/peers/pandas_times.py', JSON.stringify(request, withTypes));
}
