import assert from 'node:assert/strict';
import { createEngine, RowrexError } from 'rowrex';

export { seededRandom } from './random.mjs';

export const engine = await createEngine();

/** The rows of a query as arrays. */
export const rowsOf = (sql, tables, options) => engine.query(sql, tables, options).toArray().map(Object.values);

/** The value of an expression without columns. */
export const evaluate = (expression, options) => rowsOf(`SELECT ${expression}`, {}, options)[0][0];

/** The RowrexError that an action throws. */
export function failure(action) {
  try {
    action();
  } catch (error) {
    assert.ok(error instanceof RowrexError, `not a RowrexError: ${error?.stack ?? error}`);
    return error;
  }
  return assert.fail('no error was thrown');
}

export const queryFailure = (sql, tables, options) => failure(() => engine.query(sql, tables, options));

/** Rows as text that is equal for equal rows, with doubles to 11 digits and times as ISO 8601. */
export function comparable(rows, ordered) {
  const simplify = (_, value) =>
    typeof value === 'number' || typeof value === 'bigint' ? String(+Number(value).toPrecision(11) + 0) : value;
  const lines = rows.map((row) => JSON.stringify(row, simplify));
  return ordered ? lines : lines.sort();
}
