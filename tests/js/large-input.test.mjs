// Large tables are read in blocks, through caches, and without a search for keys that the query cannot mean.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as flechette from '@uwdata/flechette';
import { createEngine } from 'rowrex';
import { engine, evaluate, queryFailure, rowsOf, seededRandom } from './support.mjs';

const ROWS = 20_000;
const many = (make, length = ROWS) => Array.from({ length }, (_, index) => make(index));
const asRows = (x) => x.map((value) => ({ x: value }));
const columnOf = (t) => [...engine.query('SELECT x FROM t', { t }).toColumns().x];
const endingIn = (last) => [...many(() => ({ x: 1 })), last];

test('every kind of value survives, in columns, rows and nested fields', () => {
  const random = seededRandom(1);
  for (const make of [(i) => i / 2, (i) => i % 3 === 0, BigInt, (i) => new Date(i), (i) => `é${i}`, (i) => [i]]) {
    const x = many((i) => (i < 5000 || random(9) === 0 ? null : make(i)));
    assert.deepEqual(columnOf({ x }), x);
    assert.deepEqual(columnOf(asRows(x)), x);
    assert.deepEqual(rowsOf('SELECT u.x FROM t', { t: { u: asRows(x) } }).flat(), x);
  }
  for (const Type of [Int16Array, Uint32Array, Float32Array]) {
    const x = Type.from({ length: 300_000 }, (_, i) => i % 30_011);
    assert.deepEqual(columnOf({ x }), [...x]);
  }
});

test('texts keep their identity, wherever they differ', () => {
  const random = seededRandom(2);
  for (const [make, rows] of [
    [() => random.pick(['\0', 'a', 'ÿ', null])],
    [(i) => random.pick(i < 9000 ? 'ab' : ['', '\0', 'a', 'Ā', '語', 'aa', '😀', null])],
    [() => `${random(300)}@example.com`],
    [() => many(() => random.pick('ab'), 12).join('')],
    [() => `${'long '.repeat(20)}${random(3000)}`],
    [(i) => (i < 70_000 ? `id${i}` : `id${random(5)}`), 80_000],
  ]) {
    const x = many(make, rows);
    assert.deepEqual(columnOf({ x }), x);
    assert.deepEqual(rowsOf('SELECT COUNT(*) FROM (SELECT DISTINCT x FROM t)', { t: { x } }), [[new Set(x).size]]);
  }
});

test('times as text are read in any block, and a stray one is named by its row', () => {
  const times = many((i) => (i % 7 === 0 ? null : new Date((i >> 1) * 1001)));
  for (const padding of ['', ' '.repeat(60)]) {
    const x = times.map((time) => time && time.toISOString() + padding);
    const inputs = () => [{ x }, asRows(x), flechette.tableFromArrays({ x }, { types: { x: flechette.utf8() } })];
    for (const t of inputs()) assert.deepEqual(columnOf(t), times);
    x[12_345] = 'soon';
    for (const t of inputs()) assert.match(queryFailure('SELECT x FROM t', { t }).message, /'soon' at index 12345/);
  }
});

test('a fault in a late row is named by its index', () => {
  for (const [last, message] of [
    [{ x: 'a' }, /a string at index 20000, but a number at index 0/],
    [null, /null at index 20000, where a row/],
    [[1], /an array at index 20000, where a row/],
    [new Map(), /a Map at index 20000, where a row/],
  ]) {
    assert.match(queryFailure('SELECT x FROM t', { t: endingIn(last) }).message, message);
  }
  assert.match(queryFailure('SELECT COUNT(*) FROM t', { t: endingIn(null) }).message, /null at index 20000/);
  const texts = asRows([...many(String), '\uD83D']);
  assert.match(queryFailure('SELECT x FROM t', { t: texts }).message, /surrogate pair at index 20000/);
});

test('a key that only the last row has counts as it does in the first', () => {
  const pattern = 'MEASURES SUM(x) AS n, MAX(A.y) AS y PATTERN (A+)';
  for (const [sql, last, options] of [
    ['SELECT SUM(x), SUM(y) FROM t', { y: 2 }],
    ['SELECT SUM(x), SUM(X) FROM t', { X: 2 }],
    ['SELECT SUM(x), SUM(u.y) FROM t', { u: { y: 2 } }],
    ['SELECT SUM(x) FROM t', { y: 2 }, { types: { y: 'bigint' } }],
    ['SELECT SUM(x) FROM t', { x: '2' }, { types: { x: 'bigint' } }],
    ['SELECT COUNT(*) FROM (SELECT x AS y FROM t GROUP BY x, y)', { x: 1, y: 2 }],
    ['SELECT COUNT(current_date) FROM t WHERE x = 1', { x: 1, current_date: 2 }],
    ['SELECT COUNT(a) + COUNT(b) FROM t AS u (a, b)', { y: 2 }],
    ['SELECT * FROM t ORDER BY x DESC LIMIT 1', { x: 2, y: 2 }],
    [`SELECT * FROM t MATCH_RECOGNIZE (${pattern})`, { y: 2 }],
    ['SELECT MAX(y) FROM t MATCH_RECOGNIZE (ALL ROWS PER MATCH PATTERN (A) DEFINE A AS x = 1)', { x: 1, y: 2 }],
  ]) {
    const t = endingIn(last);
    rowsOf('SELECT x FROM t', { t: t.slice(0, -1) });
    assert.deepEqual(rowsOf(sql, { t }, options), rowsOf(sql, { t: t.toReversed() }, options), sql);
  }
});

test('the keys of later rows are not listed for a query that names its columns', () => {
  const t = endingIn(new Proxy({ x: 1 }, { ownKeys: () => assert.fail('listed') }));
  assert.deepEqual(rowsOf('SELECT SUM(x) FROM t', { t }), [[ROWS + 1]]);
  assert.deepEqual(rowsOf('SELECT * FROM t MATCH_RECOGNIZE (MEASURES SUM(A.x) AS n PATTERN (A+))', { t }), [
    [ROWS + 1],
  ]);
});

test('rows of any width and any names come out as the plain objects that went in', () => {
  for (const names of [
    ...many((width) => many((i) => `c${width}_${i}`, width + 1), 13),
    ['__proto__', '0', 'valueOf'],
  ]) {
    const t = many((row) => Object.fromEntries(names.map((name, i) => [name, row * 20 + i])), 1000);
    assert.deepEqual(engine.query('SELECT * FROM t', { t }).toArray(), t);
  }
});

test('memory may grow in the middle of a column', async () => {
  const own = await createEngine();
  const last = {
    get x() {
      return own.table({ y: new Float64Array(8_000_000) }).numRows;
    },
  };
  assert.deepEqual(own.query('SELECT SUM(x) AS n FROM t', { t: endingIn(last) }).toArray(), [{ n: ROWS + 8_000_000 }]);
});

test('a timeout is noticed while a column is being read', () => {
  const wait = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
  for (const x of [1, 'a', true, 1n, new Date(0), [1]]) {
    let reachedEnd = false;
    const t = many(() => ({ x }));
    Object.defineProperty(t[1000], 'x', { get: () => wait() && x });
    Object.defineProperty(t.at(-1), 'x', { get: () => (reachedEnd = true) });
    const error = queryFailure('SELECT x FROM t', { t }, { timeoutMs: 20 });
    assert.deepEqual([error.phase, error.code, reachedEnd], ['limit', 'timeout', false]);
    assert.equal(evaluate('1 + 1'), 2);
  }
});
