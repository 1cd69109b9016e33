import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine, evaluate, failure, queryFailure, rowsOf, seededRandom } from './support.mjs';

const define = (name, args, returns, call, more) => engine.defineFunction(name, { args, returns, call, ...more });

// It changes its state in place, which backtracking must not see.
engine.defineAggregate('total', {
  args: ['double'],
  returns: 'double',
  init: () => [],
  step: (seen, x) => Object.assign(seen, { [seen.length]: x }),
  result: (seen) => (seen.length > 0 ? seen.reduce((a, b) => a + b) : null),
});

test('values of every type go in and out', () => {
  for (const [type, literal] of [
    ['boolean', 'true'],
    ['bigint', '7'],
    ['bigint', '9007199254740993'],
    ['double', '1.5'],
    ['varchar', "'é😀'"],
    ['date', "DATE '1969-03-10'"],
    ['timestamp', "TIMESTAMP '9000-03-10 14:05:00.123'"],
    ['interval', "INTERVAL '1.5' SECOND"],
    ['array(varchar)', "ARRAY['a', NULL]"],
  ]) {
    let seen;
    define('same', [type], type, (value) => {
      seen = value;
      return value;
    });
    assert.deepEqual(evaluate(`SAME(${literal})`), evaluate(literal));
    assert.deepEqual(seen, evaluate(literal));
  }
});

test('NULL skips a function unless it takes NULLs', () => {
  define('label', ['any'], 'varchar', (value) => `<${value}>`);
  assert.deepEqual(rowsOf('SELECT label(x) FROM t', { t: { x: [1, null] } }), [['<1>'], [null]]);
  define('label', ['any'], 'varchar', (value) => `<${value}>`, { takesNulls: true });
  assert.deepEqual(rowsOf('SELECT label(x) FROM t', { t: { x: [1, null] } }), [['<1>'], ['<null>']]);
});

test('a function of one text column runs once for each distinct text', () => {
  let calls = 0;
  define('is_a', ['varchar'], 'boolean', (text) => ++calls > 0 && text === 'a');
  const t = { k: Array.from({ length: 3000 }, (_, i) => 'abc'[i % 3]) };
  assert.equal(
    engine.query('SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (A) DEFINE A AS is_a(k))', { t })
      .numRows,
    1000,
  );
  assert.equal(calls, 3);
});

test('functions and aggregates are right under backtracking, in measures, groups and windows', () => {
  define('plus', ['double', 'double'], 'double', (a, b) => a + b);
  const random = seededRandom(1);
  const t = Array.from({ length: 300 }, (_, i) => ({ i, g: random(12), x: random(8) === 0 ? null : random(9) }));
  for (const sql of [
    `SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY g MEASURES SUM(A.x) AS so_far, FINAL SUM(x) AS whole, CLASSIFIER() AS label
       ALL ROWS PER MATCH PATTERN ((A | B){1,6} C) DEFINE A AS SUM(A.x) < 12, C AS x = ADD(SUM(A.x), 0) - SUM(B.x))`,
    'SELECT g, SUM(x), SUM(DISTINCT x), SUM(x) FILTER (WHERE i > 99) FROM t GROUP BY g',
    'SELECT SUM(x) OVER (ORDER BY i ROWS BETWEEN 40 PRECEDING AND 2 PRECEDING), SUM(x) OVER (PARTITION BY g ORDER BY i) FROM t',
  ]) {
    const builtIn = rowsOf(sql.replace('ADD(SUM(A.x), 0)', 'SUM(A.x)'), { t });
    assert.ok(builtIn.length > 10);
    assert.deepEqual(rowsOf(sql.replaceAll('SUM', 'total').replace('ADD', 'plus'), { t }), builtIn);
  }
});

test('an exception arrives as a positioned RowrexError with its cause', () => {
  const cause = new RangeError('negative');
  const check = (x) => (x < 0 ? assert.fail(cause) : x);
  define('checked', ['double'], 'double', check);
  engine.defineAggregate('checked_sum', {
    args: ['double'],
    returns: 'double',
    init: () => 0,
    step: (sum, x) => sum + check(x),
  });
  const t = { x: [1, -1] };
  for (const call of ['checked(x)', 'checked_sum(x)', 'checked(-1)']) {
    for (const sql of [
      `SELECT ${call} FROM t`,
      `SELECT * FROM t MATCH_RECOGNIZE (MEASURES 1 AS n PATTERN (A+) DEFINE A AS ${call} > -9)`,
      `SELECT * FROM t MATCH_RECOGNIZE (MEASURES ${call} AS n PATTERN (A+))`,
    ]) {
      const error = queryFailure(sql, { t });
      assert.deepEqual([error.phase, error.code, error.cause], ['runtime', 'function_failed', cause]);
      assert.equal(sql.slice(error.span.start, error.span.end), call);
    }
  }
  assert.deepEqual(rowsOf('SELECT CASE WHEN x > 0 THEN checked(x) END FROM t', { t }), [[1], [null]]);
});

test('a result of the wrong type is an error', () => {
  for (const [type, value] of [
    ['double', '1'],
    ['bigint', 1.5],
    ['varchar', {}],
    ['boolean', Promise.resolve(true)],
    ['array(double)', ['a']],
    ['double', new Date(5)],
  ]) {
    define('wrong', [], type, () => value);
    assert.equal(queryFailure('SELECT wrong()').code, 'function_failed');
  }
});

test('a function can run a query of its own', () => {
  define(
    'sum_to',
    ['bigint'],
    'double',
    (n) => rowsOf('SELECT total(x) FROM t', { t: { x: Array.from({ length: n }, (_, i) => i + 1) } })[0][0],
  );
  assert.deepEqual(rowsOf('SELECT total(sum_to(x)) FROM t', { t: { x: [3, 4] } }), [[16]]);
});

test('a bad definition is refused', () => {
  const call = () => 1;
  for (const [name, spec] of [
    ['two words', { args: [], returns: 'double', call }],
    ['prev', { args: [], returns: 'double', call }],
    ['f', { args: ['dobule'], returns: 'double', call }],
    ['f', { args: [], returns: 'any', call }],
    ['f', { args: [], returns: 'double' }],
    ['f', call],
  ]) {
    assert.equal(failure(() => engine.defineFunction(name, spec)).phase, 'input');
  }
  assert.equal(queryFailure('SELECT f()').code, 'unknown_function');
});
