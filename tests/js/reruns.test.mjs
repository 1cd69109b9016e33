// The engine keeps a query's plan for its next run. Nothing of the last run may show.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { createEngine } from 'rowrex';
import { engine, failure, rowsOf } from './support.mjs';

const outcomeOf = (runner, ...query) => {
  try {
    const result = runner.query(...query);
    return [result.columns, result.toArray(), result.warnings];
  } catch (error) {
    return error.message;
  }
};

test('a query that ran before gives what it gives the first time, whatever has changed', () => {
  const inputs = [
    { t: { x: [1, 2] } },
    { t: { x: [3, 4, 5] } },
    { t: { x: [] } },
    { t: [] },
    { t: [{}] },
    { t: { x: Int32Array.of(7) } },
    { t: { x: [7n] } },
    { t: { x: ['a', 'b'] } },
    { t: { x: ['b', null, 'a'] } },
    { t: { x: ['2024-03-10'] } },
    { t: { x: [1, 'a'] } },
    { t: { X: [8] } },
    { t: { X: [8], x: [9] } },
    { T: { x: [10] } },
    { T: { x: [10] }, t: { x: [11] } },
    { '*': { x: [12] } },
    { t: engine.table({ x: [13] }) },
  ];
  let spelling = 0;
  for (const sql of [
    'SELECT * FROM t',
    "SELECT x, CAST(x AS varchar) = 'a' FROM t UNION ALL SELECT MAX(x), NULL FROM t",
    'SELECT x FROM t WHERE x IN (SELECT MIN(x) FROM t)',
    'SELECT * FROM t MATCH_RECOGNIZE (MEASURES LAST(x) AS y PATTERN (A B*) DEFINE B AS x > PREV(x))',
  ]) {
    for (const later of inputs) {
      const first = outcomeOf(engine, `${sql} -- ${spelling++}`, later);
      for (const earlier of inputs) {
        const text = `${sql} -- ${spelling - 1}`;
        outcomeOf(engine, text, earlier);
        assert.deepEqual(outcomeOf(engine, text, later), first, sql);
      }
    }
  }
});

test('each run has its own parameters', () => {
  const prepared = engine.prepare('SELECT :p AS p');
  for (const p of [1, 1, 2, 0, -0, null, 0n, 'a', 'b', '', [0], [-0], [0, null], [['a']], [['b']], new Date(0), false])
    assert.deepEqual(prepared.run({}, { p }).toArray(), [{ p }]);
  assert.equal(failure(() => prepared.run()).code, 'unknown_parameter');
});

test('each run has its own time', async () => {
  const [[earlier]] = rowsOf('SELECT now()');
  await setTimeout(3);
  assert.ok(rowsOf('SELECT now()')[0][0] > earlier);
  for (const now of [5, 6]) assert.deepEqual(rowsOf('SELECT now()', {}, { now }), [[new Date(now)]]);
});

test("each run calls the user's functions as they are then defined", async () => {
  const own = await createEngine();
  const answer = () => own.query('SELECT abs(-5) AS n').toArray()[0].n;
  let calls = 0;
  assert.equal(answer(), 5);
  own.defineFunction('abs', { args: ['bigint'], returns: 'bigint', call: () => ++calls });
  assert.deepEqual([answer(), answer()], [1, 2]);
});

test('a query can run inside itself', () => {
  const sql = 'SELECT a, b FROM t';
  rowsOf(sql, { t: [{ a: 0, b: 0 }] });
  const row = {
    a: 1,
    get b() {
      return engine.query(sql, { t: [{ a: 3, b: 4 }] }).toArray()[0].b;
    },
  };
  assert.deepEqual(rowsOf(sql, { t: [row] }), [[1, 4]]);
});

test('changes to the same arrays and rows are seen', () => {
  const t = Array.from({ length: 5000 }, () => ({ k: 'a' }));
  const u = { k: t.map(({ k }) => k) };
  const largest = () => rowsOf('SELECT MAX(k) FROM t UNION ALL SELECT MAX(k) FROM u', { t, u }).flat();
  assert.deepEqual(largest(), ['a', 'a']);
  t[4999].k = u.k[4999] = 'b';
  assert.deepEqual(largest(), ['b', 'b']);
});

test('plans over a table with very many names do not pile up', () => {
  const wide = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`${index}`.padEnd(1000, 'x'), [1]]));
  const before = engine.memoryUsage().usedBytes;
  for (let added = 0; added < 20; added++) engine.query(`SELECT x + ${added} FROM t`, { t: { ...wide, x: [1] } });
  assert.ok(engine.memoryUsage().usedBytes - before < 1_000_000);
});
