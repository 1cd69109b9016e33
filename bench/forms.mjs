// One table in the forms that the package takes, and the ways to run a query over them. Chromium loads this too.
import { medianMs } from './timing.mjs';

/** @typedef {Record<string, ArrayLike<unknown>>} Columns */

/** @param {Columns} columns @returns {object[]} */
export function toRows(columns) {
  const entries = Object.entries(columns);
  // Through JSON, so that the objects are laid out as those of a parsed response are.
  return JSON.parse(
    JSON.stringify(
      Array.from(entries[0][1], (_, row) => Object.fromEntries(entries.map(([name, values]) => [name, values[row]]))),
    ),
  );
}

/** @param {object[]} rows @returns {Columns} */
export const columnsOf = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));

/** @param {Columns} columns @param {number} size @returns {Columns[]} */
export function pushesOf(columns, size) {
  const entries = Object.entries(columns);
  return Array.from({ length: Math.ceil(entries[0][1].length / size) }, (_, index) =>
    Object.fromEntries(entries.map(([name, values]) => [name, values.slice(index * size, (index + 1) * size)])),
  );
}

/**
 * @param {import('rowrex').Engine} engine @param {string} sql @param {object[]} pushes
 * @param {'toColumns' | 'toArray'} read @param {import('rowrex').StreamOptions} [options]
 * @returns {number} the rows given
 */
export function streamThrough(engine, sql, pushes, read, options = {}) {
  const running = engine.stream(sql, options);
  let rows = 0;
  for (let index = 0; index <= pushes.length; index++) {
    const result = index < pushes.length ? running.push(pushes[index]) : running.end();
    if (result.numRows > 0) result[read]();
    rows += result.numRows;
  }
  return rows;
}

/** @param {import('rowrex').Engine} engine @param {string} sql @param {import('rowrex').Data} t @returns {Promise<number>} */
export const queryMs = (engine, sql, t) => medianMs(() => engine.query(sql, { t }).toColumns());

/** @param {import('rowrex').Engine} engine @param {string} sql @param {Columns} columns @returns {Promise<number>} */
export async function residentMs(engine, sql, columns) {
  const resident = engine.table(columns);
  const ms = await queryMs(engine, sql, resident);
  resident.dispose();
  return ms;
}
