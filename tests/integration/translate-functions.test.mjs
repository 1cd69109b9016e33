// Translates each function, operator and cast of function-cases.mjs, and compares its values on Trino with rowrex's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { comparable, engine } from '../js/support.mjs';
import { aggregateCalls, aggregateGroups, scalarCases } from './function-cases.mjs';
import { runOnTrino } from './translated.mjs';

const REFUSED = ['approx_percentile(x, ARRAY[0.9, 0.3])', 'approx_percentile(n, ARRAY[0.5])'];
const refused = new Set();

/** As docs/trino.md says: Trino cuts intervals to milliseconds, and miscounts when it searches backwards. */
function differsAsDocumented(expression, args, ours, theirs) {
  if (expression === 'strpos(a, b, c)') return args[0].includes('😀') && args[2] < 0;
  return String(args[0]).startsWith('INTERVAL') && typeof ours === 'number' && Math.trunc(ours) === theirs;
}

function translates(sql, expression) {
  try {
    return engine.translate(sql, { to: 'trino' }) !== '';
  } catch (error) {
    assert.equal(error.code, 'unsupported', `${expression}: ${error.message}`);
    return refused.add(expression) && false;
  }
}

/** Months travel as text. */
async function compare(written, select, describe) {
  const expressions = written.map((each) => [each].flat()[0]).filter((each) => translates(select([each]), each));
  const { columns } = engine.query(select(expressions));
  const sql = select(
    expressions.map((each, i) => (columns[i].type.includes('month') ? `CAST(${each} AS VARCHAR)` : each)),
  );
  const ours = engine.query(sql).toArray().map(Object.values);
  const theirs = await runOnTrino(engine.translate(sql, { to: 'trino' }));
  assert.equal(theirs.error?.message, undefined);
  assert.equal(theirs.rows.length, ours.length);
  const differences = ours.flatMap((row, index) =>
    expressions.flatMap((expression, i) => {
      const [a, b] = comparable([[row[i]], [theirs.rows[index][i]]], true);
      const args = describe(row.slice(expressions.length));
      return a === b || differsAsDocumented(expression, args, row[i], theirs.rows[index][i])
        ? []
        : [`${expression} of ${args}: ${a}, but in Trino ${b}`];
    }),
  );
  assert.equal(differences.length, 0, `${differences.length} differ:\n${differences.slice(0, 6).join('\n')}`);
}

for (const [name, [pools, expressions]] of Object.entries(scalarCases)) {
  test(`translated: ${name}`, () => {
    const tables = pools.map(({ type, values }, i) => {
      const rows = values.map((value, index) => `(${index}, CAST(${value} AS ${type}))`);
      return `(VALUES ${rows}) AS t${i} (i${i}, ${'abcd'[i]})`;
    });
    const keys = pools.map((_, i) => `i${i}`);
    const select = (list) =>
      `SELECT ${[...list.map((each) => `try(${each})`), ...keys]} FROM ${tables} ORDER BY ${keys}`;
    return compare(expressions, select, (indices) => indices.map((index, i) => pools[i].values[index]));
  });
}

test('translated: aggregates', () => {
  const rows = aggregateGroups.flatMap((values, group) =>
    values.map((value, i) => `(${group}, ${value}, ${values[(i + 1) % values.length]})`),
  );
  const input = `SELECT *, CAST(x AS BIGINT) AS n, CAST(CAST(x AS BIGINT) AS VARCHAR) AS t FROM (VALUES ${rows}) AS v (g, x, y)`;
  const select = (list) => `SELECT ${list}, g FROM (${input}) GROUP BY g ORDER BY g`;
  return compare(aggregateCalls, select, ([group]) => [aggregateGroups[group]]);
});

test('only the listed expressions are refused', () => assert.deepEqual([...refused], REFUSED));
