// Large patterns, long matches and limits. A search that had turned quadratic would not end, or would meet its budget.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tables, worstCases } from '../../bench/workloads.mjs';
import { engine, evaluate, failure, queryFailure, rowsOf, seededRandom } from './support.mjs';

const MILLION = 1_000_000;
const ones = (rows) => ({ t: { x: new Int32Array(rows).fill(1) } });
const lengths = (pattern, define, skip = 'PAST LAST ROW') =>
  `SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n AFTER MATCH SKIP ${skip} PATTERN (${pattern}) DEFINE ${define})`;
const variables = (count) => Array.from({ length: count }, (_, index) => `V${index}`);
const byNumber = (count) =>
  variables(count)
    .map((name, index) => `${name} AS x = ${index}`)
    .join(', ');

test('one match can be a million rows long', () => {
  for (const define of ['A AS x = 1', 'A AS SUM(A.x) > 0', 'A AS x = FIRST(x)']) {
    assert.deepEqual(rowsOf(lengths('A+ B', define), ones(MILLION)), [[MILLION]]);
  }
  const { n } = engine
    .query('SELECT n FROM t MATCH_RECOGNIZE (MEASURES SUM(x) AS n ALL ROWS PER MATCH PATTERN (A+))', ones(MILLION))
    .toColumns();
  assert.deepEqual([n[0], n.at(-1)], [1, MILLION]);
});

test('a million rows can be taken back', () => {
  assert.deepEqual(rowsOf(lengths('^ A+ B', 'B AS SUM(A.x) = 1'), ones(MILLION)), [[2]]);
});

test('failing searches over row conditions take no backtracking step', () => {
  for (const { table, sql } of Object.values(worstCases)) {
    assert.deepEqual(rowsOf(sql, { t: tables[table](MILLION) }, { limits: { backtrackSteps: 1 } }), []);
  }
});

test('failures are remembered, so these take a few steps a row', () => {
  const limits = { backtrackSteps: 100_000 * 100 };
  for (const [pattern, define] of [
    ['A X* B', 'B AS x > A.x'],
    ['A+ B', 'B AS x > A.x'],
    ['(A | B)+ C', 'C AS x > A.x + B.x'],
  ]) {
    assert.deepEqual(rowsOf(lengths(pattern, define), ones(100_000), { limits }), []);
  }
});

test('patterns with millions of DFA states agree with a regular expression, in any cache', () => {
  const random = seededRandom(1);
  const k = Array.from({ length: 30_000 }, () => (random(60) === 0 ? 'C' : random.pick('AB')));
  for (const pattern of ['((A+ B*)+ C?)+', '(A | B)* A (A | B){20}', '(A | B){20} A (A | B)*']) {
    const expected = [...k.join('').matchAll(new RegExp(pattern.replaceAll(' ', ''), 'g'))].map(([match]) => [
      match.length,
    ]);
    const define = [...new Set(pattern.match(/[A-C]/g))].map((name) => `${name} AS k = '${name}'`).join(', ');
    for (const limits of [{}, { dfaCacheBytes: 20_000 }, { dfaCacheBytes: 0 }]) {
      assert.deepEqual(rowsOf(lengths(pattern, define), { t: { k } }, { limits }), expected);
    }
  }
});

test('large bounds count exactly', () => {
  assert.deepEqual(rowsOf(lengths('A{1,10000}', 'A AS x = 1'), ones(25_000)), [[10_000], [10_000], [5000]]);
  assert.deepEqual(rowsOf(lengths('A{10000}', 'A AS x = 1'), ones(25_000)), [[10_000], [10_000]]);
});

test('PERMUTE of ten variables takes each once', () => {
  const x = [0, 3, 9, 1, 4, 0, 8, 2, 6, 5, 7, 7];
  const [match, ...others] = engine.query(lengths(`PERMUTE(${variables(10)})`, byNumber(10)), { t: { x } }).matches();
  assert.deepEqual([match.labels, others], [x.slice(1, 11).map((number) => `V${number}`), []]);
});

test('a hundred variables keep their conditions apart', () => {
  const x = Array.from({ length: 300 }, (_, i) => (i === 170 ? -1 : i % 100));
  const starts = engine
    .query(lengths(variables(100).join(' '), byNumber(100)), { t: { x } })
    .matches()
    .map(({ rows }) => rows[0]);
  assert.deepEqual(starts, [0, 200]);
});

test('more combinations of conditions than the DFA has slots for', () => {
  const random = seededRandom(2);
  const x = Int32Array.from({ length: 5000 }, () => random(4096));
  const define = variables(12)
    .map((name, bit) => `${name} AS x % ${2 << bit} >= ${1 << bit}`)
    .join(', ');
  const labels = engine
    .query(lengths(variables(12).join(' | '), define), { t: { x } })
    .matches()
    .map((match) => match.labels[0]);
  assert.deepEqual(
    labels,
    Array.from(
      x.filter((value) => value > 0),
      (value) => `V${31 - Math.clz32(value & -value)}`,
    ),
  );
});

test('each limit is an error, after which the engine still answers', () => {
  const distinct = { t: { x: Array.from({ length: 60 }, (_, i) => Math.sqrt(i + 2)) } };
  const runaway = lengths('(A | B)+ C', 'C AS SUM(A.x) = SUM(B.x)');
  for (const [code, sql, data, options] of [
    ['too_much_backtracking', runaway, distinct, { limits: { backtrackSteps: 100_000 } }],
    ['timeout', runaway, distinct, { timeoutMs: 20 }],
    ['timeout', lengths('A+', 'A AS x = 1', 'TO NEXT ROW'), ones(MILLION), { timeoutMs: 20 }],
    ['timeout', 'SELECT 1 FROM t a JOIN t b ON a.x < b.x', ones(MILLION), { timeoutMs: 20 }],
    ['too_many_rows', 'SELECT 1 FROM t a, t b', ones(MILLION)],
    ['too_many_rows', lengths('A', 'A AS x = 1'), ones(11), { limits: { outputRows: 10 } }],
    ['pattern_too_large', lengths('(A{1000}){1000}', 'A AS x = 1'), ones(1)],
    ['pattern_too_large', lengths('((){100000}){100000} A', 'A AS x = 1'), ones(1)],
    ['pattern_too_large', lengths(`PERMUTE(${variables(12).join('+, ')})`, byNumber(1)), ones(1)],
  ]) {
    const error = queryFailure(sql, data, options);
    assert.deepEqual([error.phase, error.code], ['limit', code], sql);
    assert.equal(evaluate('1 + 1'), 2);
  }
});

test('matches that overlap into too many rows still give a result, but no list', () => {
  for (const pattern of ['A+', '(A B)+']) {
    const result = engine.query(lengths(pattern, 'A AS x = 1', 'TO NEXT ROW'), ones(15_000));
    assert.equal(result.toColumns().n[0], 15_000);
    assert.equal(failure(() => result.matches()).code, 'too_many_rows');
  }
});

test('a remembered failure does not hide a match that an aggregate reads differently', () => {
  const x = [2, ...Array(198).fill(0), 1];
  assert.deepEqual(rowsOf(lengths('A+ B', 'B AS SUM(B.x * MATCH_ROW_NUMBER()) = 5'), { t: { x } }), [[5]]);
  assert.deepEqual(rowsOf(lengths('A+ B | C', 'B AS SUM(B.x * MATCH_NUMBER()) = 2, C AS x = 2'), { t: { x } }), [
    [1],
    [199],
  ]);
});

test('a timeout is noticed between the calls of a slow function', () => {
  let calls = 0;
  const call = () => ++calls && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2) === 'timed-out';
  engine.defineFunction('slow', { args: ['bigint'], returns: 'boolean', call });
  for (const sql of ['SELECT slow(x) FROM t', lengths('A+', 'A AS slow(COUNT(*))')]) {
    calls = 0;
    assert.equal(queryFailure(sql, ones(1000), { timeoutMs: 10 }).code, 'timeout');
    assert.ok(calls < 50);
  }
});
