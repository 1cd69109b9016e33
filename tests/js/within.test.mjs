import assert from 'node:assert/strict';
import { test } from 'node:test';
import { byKey, expectedRows, randomClause, randomRows } from './pattern-oracle.mjs';
import { engine, queryFailure, rowsOf, seededRandom } from './support.mjs';

const lengths = (bound, order = 'ts', pattern = 'A+') =>
  `SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ${order} MEASURES COUNT(*) AS n PATTERN (${pattern}) WITHIN ${bound})`;
const lengthsOf = (ts, ...clause) => rowsOf(lengths(...clause), { t: { ts } }).flat();

test('random bounded patterns and their timeouts agree with a plain backtracker', () => {
  const random = seededRandom(41);
  const seen = { matches: 0, timeouts: 0 };
  for (let round = 0; round < 1500; round++) {
    const clause = randomClause(random, { bounded: true });
    const rows = randomRows(random, 1 + random(24), 1 + random(2));
    const expected = Object.values(byKey(rows)).flatMap((own) => expectedRows(clause, own, rows.at(-1).ts));
    const limits = round % 4 === 0 ? { dfaCacheBytes: 0 } : {};
    assert.deepEqual(engine.query(clause.sql, { t: rows }, { limits }).toArray(), expected, clause.sql);
    for (const { late } of expected) seen[late ? 'timeouts' : 'matches']++;
  }
  assert.ok(seen.matches > 3000 && seen.timeouts > 200, JSON.stringify(seen));
});

test('the bound is inclusive, in either direction, on any kind of key', () => {
  assert.deepEqual(lengthsOf([0, 1, 2, 3, 4], '3'), [4, 1]);
  assert.deepEqual(lengthsOf([0, 1, 2, 3, 9], '3', 'ts DESC'), [1, 4]);
  assert.deepEqual(lengthsOf([0, 0.5, 0.75, 1], '0.5'), [2, 2]);
  assert.deepEqual(lengthsOf(Int32Array.of(0, 2, 3, 5), '2.5'), [2, 2]);
  assert.deepEqual(lengthsOf([0, 1, 2, 3], '10', 'ts * 10, ts'), [2, 2]);
  assert.deepEqual(lengthsOf([2n ** 63n - 3n, 2n ** 63n - 1n, -(2n ** 63n)], '5'), [1, 2]);
  assert.deepEqual(lengthsOf([-Infinity, 0, Infinity, Infinity], '1e300'), [1, 1, 2]);
  assert.deepEqual(lengthsOf(['2024-01-01', '2024-01-02', '2024-01-03'], "INTERVAL '36' HOUR"), [2, 1]);
  assert.deepEqual(lengthsOf([new Date(0), new Date(1000), new Date(1001)], 'INTERVAL 1 SECOND'), [2, 1]);
  assert.deepEqual(rowsOf(lengths(':w'), { t: { ts: [0, 1, 2] } }, { params: { w: 1 } }).flat(), [2, 1]);
  assert.deepEqual(rowsOf(lengths('INTERVAL 1 DAY'), { t: [] }), []);
});

test('a calendar bound follows the months, whose ends do not keep the order', () => {
  assert.deepEqual(lengthsOf(['2024-01-31', '2024-02-29', '2024-03-01'], 'INTERVAL 1 MONTH'), [2, 1]);
  assert.deepEqual(lengthsOf(['2024-03-31', '2024-02-29', '2024-02-28'], 'INTERVAL 1 MONTH', 'ts DESC'), [2, 1]);
  const ts = ['2023-01-30 12:00', '2023-01-31 01:00', '2023-02-28 06:00', '2023-06-01'];
  const sql = lengths('INTERVAL 1 MONTH').replace('PATTERN', 'AFTER MATCH SKIP TO NEXT ROW PATTERN');
  assert.deepEqual(rowsOf(sql, { t: { ts } }).flat(), [3, 1, 1, 1]);
});

test('a row whose key is NULL is in no match', () => {
  for (const order of ['ts', 'ts NULLS FIRST', 'ts DESC', 'ts DESC NULLS FIRST'])
    assert.deepEqual(lengthsOf([null, 1, 2, null], '1e18', order), [2], order);
  assert.deepEqual(lengthsOf([null, null], '5'), []);
});

test('a pattern in a window can be bounded too', () => {
  const sql = `SELECT COUNT(*) OVER (ORDER BY ts ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING
    AFTER MATCH SKIP TO NEXT ROW PATTERN (A+) WITHIN 2) FROM t`;
  assert.deepEqual(rowsOf(sql, { t: { ts: [0, 1, 2, 5, 6] } }).flat(), [3, 2, 1, 2, 1]);
});

test('a bad bound is a compile error that points at it', () => {
  const t = { ts: [new Date(0)], x: [1], name: ['a'] };
  for (const [bound, order, message] of [
    ["-INTERVAL '5' MINUTE", 'ts', /greater than zero/],
    ['0', 'x', /greater than zero/],
    ['NULL', 'x', /is NULL/],
    ['1 / 0', 'x', /cannot be computed/],
    ['x', 'x', /must be a constant/],
    ['(SELECT 1)', 'x', /must be a constant/],
    ["'5 minutes'", 'ts', /an interval or a number/],
    ['5', 'ts', /of type bigint, but the first sort key is of type timestamp/],
    ["INTERVAL '5' MINUTE", 'x', /of type interval/],
    ['5', 'name', /must be a time or a number/],
  ]) {
    const error = queryFailure(lengths(bound, order), { t });
    assert.deepEqual([error.phase, error.code], ['compile', 'invalid_within'], bound);
    assert.match(error.message, message);
    assert.equal(lengths(bound, order).slice(error.span.start, error.span.end), bound);
  }
  assert.match(queryFailure(lengths('5').replace('ORDER BY ts', ''), { t }).message, /needs an ORDER BY/);
});

const unpaid = `SELECT * FROM t MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES O.ts AS ordered, P.ts AS paid, MATCH_TIMED_OUT() AS late
  ONE ROW PER MATCH SHOW TIMEOUT MATCHES PATTERN (O P) WITHIN 15 DEFINE O AS e = 'order', P AS e = 'pay')`;

test('a timeout is reported once the greatest key in the input is past its deadline', () => {
  const t = { k: [...'aabbcd'], ts: [0, 15, 1, 17, 2, 1], e: ['order', 'pay', 'order', 'pay', 'order', 'order'] };
  const result = engine.query(unpaid, { t });
  assert.deepEqual(result.toArray().map(Object.values), [
    ['a', 0, 15, false],
    ['b', 1, null, true],
    ['d', 1, null, true],
  ]);
  assert.deepEqual(result.matches(), [{ partition: { k: 'a' }, matchNumber: 1, rows: [0, 1], labels: ['O', 'P'] }]);
});

test('timeouts need a bound, and are known only to the measures', () => {
  assert.match(queryFailure(unpaid.replace('WITHIN 15', ''), { t: [] }).message, /needs a deadline/);
  assert.match(queryFailure(unpaid.replace("e = 'pay'", 'MATCH_TIMED_OUT()'), { t: [] }).message, /DEFINE/);
});

test('a wide window costs no more steps than a narrow one', () => {
  const rows = 300_000;
  const t = { ts: Int32Array.from({ length: rows }, (_, row) => row), last: Array(rows).fill(false) };
  t.last[rows - 1] = true;
  // Quadratic work would be 10^10 steps, which the budget and the test's patience both refuse.
  const count = (pattern, condition) =>
    engine.query(
      `SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES COUNT(*) AS n
       PATTERN (${pattern}) WITHIN 100000 DEFINE B AS last ${condition})`,
      { t },
    ).numRows;
  assert.equal(count('S A+ B', ''), 1);
  assert.equal(count('S A+ B', 'AND ts > S.ts'), 1);
  assert.equal(count('S A+ B | S', ''), rows - 100_000);
  // Starts whose windows hold no end cost one step each.
  const sql = `SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES COUNT(*) AS n
    PATTERN (S A* B) WITHIN 20 DEFINE A AS ts > S.ts, B AS last)`;
  assert.equal(engine.query(sql, { t }, { limits: { backtrackSteps: 2 * rows } }).numRows, 1);
});

test('timeouts under ALL ROWS PER MATCH are refused by name', () => {
  const { code, message } = queryFailure(
    'SELECT * FROM t MATCH_RECOGNIZE (ORDER BY k ALL ROWS PER MATCH SHOW TIMEOUT MATCHES PATTERN (A B) WITHIN 1)',
  );
  assert.ok(code === 'unsupported' && message.includes('ONE ROW PER MATCH'), message);
});
