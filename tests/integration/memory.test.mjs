// The whole 4 GiB heap. It takes about 6 GB of memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine, failure, rowsOf } from '../js/support.mjs';

const GIB = 2 ** 30;
const ROWS = 2 ** 23;
/** 64 MiB. */
const x = new Float64Array(ROWS).map((_, i) => i % 1000);
const copies = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`c${i}`, x]));
const sumsOf = (count) => Array.from({ length: count }, (_, i) => `x + ${i}`);

function checkOutOfMemory(action) {
  const { phase, code, message } = failure(action);
  assert.deepEqual([phase, code], ['limit', 'out_of_memory'], message);
  assert.match(message, /4096 MiB.*engine\.stream.*Trino/);
  assert.deepEqual(rowsOf('SELECT MAX(x) FROM t', { t: { x } }), [[999]]);
}

test('a table past 2 GiB works, and so does all that comes to lie above it', () => {
  const early = engine.query('SELECT x FROM t LIMIT 3', { t: { x } });
  const table = engine.table(copies(40));
  assert.ok(engine.memoryUsage().usedBytes > 2.5 * GIB);
  // These take up the gaps below 2 GiB.
  const fillers = Array.from({ length: 2000 }, (_, i) => engine.table({ x: x.subarray(0, i < 1000 ? 8192 : 64) }));
  assert.deepEqual([...early.toColumns().x], [0, 1, 2]);

  const rises = 'MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (A B+) DEFINE B AS c39 > PREV(c0))';
  assert.deepEqual(rowsOf(`SELECT COUNT(*), SUM(n) FROM t ${rises}`, { t: table }), [[Math.ceil(ROWS / 1000), ROWS]]);

  const t = Array.from({ length: 50_000 }, (_, i) => ({
    s: `é${i}`,
    at: new Date(i),
    big: BigInt(i),
    list: [i],
    ok: true,
  }));
  assert.deepEqual(engine.query('SELECT * FROM t ORDER BY at DESC', { t }).toArray(), t.toReversed());
  assert.deepEqual(rowsOf('SELECT MAX(upper(s)) FROM t', { t }), [['É9999']]);
  const sql = 'SELECT * FROM t MATCH_RECOGNIZE (ORDER BY at MEASURES LAST(s) AS s PATTERN (A{25000}))';
  assert.deepEqual(engine.query(sql, { t }).matches()[1].rows[0], 25_000);
  assert.deepEqual(engine.stream(sql).push(t).toArray(), [{ s: 'é24999' }, { s: 'é49999' }]);
  assert.equal(engine.partitions(sql, { t }).partitions[0].rows.at(-1), 49_999);
  for (const each of [table, ...fillers]) each.dispose();
});

test('a table that is too large', () => checkOutOfMemory(() => engine.table(copies(65))));

test('a query that needs too much', () =>
  checkOutOfMemory(() => engine.query(`SELECT ${sumsOf(65)} FROM t`, { t: { x } })));

test('a result that fits, but cannot be handed over', () => {
  const types = { x: 'timestamp' };
  checkOutOfMemory(() => engine.query(`SELECT ${Array(65).fill('x')} FROM t`, { t: { x } }, { types }));
});

test('a stream that holds too much', () => {
  const sql = `SELECT * FROM t MATCH_RECOGNIZE (MEASURES ${Object.keys(copies(8)).map((c) => `SUM(${c}) AS s${c}`)} PATTERN (A+))`;
  const stream = engine.stream(sql, { limits: { bufferedRows: 1e9 } });
  checkOutOfMemory(() => {
    for (;;) stream.push(copies(8));
  });
  assert.equal(failure(() => stream.end()).code, 'out_of_memory');
  assert.ok(engine.memoryUsage().usedBytes < 0.1 * GIB);
});
