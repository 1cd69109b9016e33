import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine, matchRecognize } from 'rowrex';
import { engine, evaluate, failure, queryFailure, rowsOf } from './support.mjs';

const ticks = [
  { symbol: 'B', day: 2, price: 8 },
  { symbol: 'A', day: 1, price: 5 },
  { symbol: 'B', day: 1, price: 9 },
  { symbol: 'A', day: 2, price: 4 },
  { symbol: 'A', day: 3, price: 6 },
  { symbol: 'C', day: 1, price: 1 },
  { symbol: 'A', day: 4, price: 3 },
];
const falls = (source = 'ticks', rest = '') => `SELECT * FROM ${source} MATCH_RECOGNIZE (
  PARTITION BY symbol ORDER BY day MEASURES S.price - LAST(price) AS fall ${rest}
  PATTERN ({- S -} D+) DEFINE D AS price < PREV(price))`;
const expected = [
  { symbol: 'B', fall: 1 },
  { symbol: 'A', fall: 1 },
  { symbol: 'A', fall: 3 },
];

test('matchRecognize takes one table under any name, in any form', async () => {
  const columns = engine.query('SELECT * FROM ticks', { ticks }).toColumns();
  for (const data of [ticks, columns, engine.table(ticks)])
    assert.deepEqual(await matchRecognize(falls('db.anything'), data), expected);
  assert.deepEqual(await matchRecognize(falls(), []), []);
  assert.deepEqual(
    await matchRecognize('SELECT n + COUNT(*) AS n FROM (SELECT 1 AS n FROM dual), t GROUP BY n', ticks),
    [{ n: 8 }],
  );
  await assert.rejects(matchRecognize('SELECT * FROM a, b', ticks), { name: 'RowrexError', code: 'unknown_table' });
});

test('a result gives rows, columns and an iterator', () => {
  const result = engine.query(falls(), { ticks });
  assert.deepEqual(result.columns, [
    { name: 'symbol', type: 'varchar' },
    { name: 'fall', type: 'double' },
  ]);
  assert.equal(result.numRows, 3);
  assert.deepEqual(result.warnings, []);
  assert.deepEqual(result.toArray(), expected);
  assert.deepEqual([...result], expected);
  assert.deepEqual(result.toColumns(), { symbol: ['B', 'A', 'A'], fall: Float64Array.of(1, 1, 3) });
});

test('a result outlives its table and the growth of the memory', async () => {
  const own = await createEngine();
  const table = own.table(ticks);
  const result = own.query(falls(), { ticks: table });
  table.dispose();
  own.table({ x: new Float64Array(10_000_000) });
  assert.deepEqual(result.toArray(), expected);
  assert.equal(result.matches().length, 3);
});

test('integers are numbers, unless they came in as BigInts or pass 2^53', () => {
  const t = { small: Int32Array.of(1), big: [1n] };
  assert.deepEqual(rowsOf('SELECT small, big, big + 1, small + 9007199254740992 FROM t', { t }), [
    [1, 1n, 2, 9007199254740993n],
  ]);
  assert.deepEqual(rowsOf('SELECT MAX(big), COUNT(big) FROM t', { t }), [[1n, 1]]);
  assert.deepEqual(engine.query('SELECT big, NULLIF(small, 1) AS n FROM t', { t }).toColumns(), {
    big: BigInt64Array.of(1n),
    n: [null],
  });
});

test('matches() points into the source table, through filters and sorts', () => {
  const matches = [
    { partition: { symbol: 'B' }, matchNumber: 1, rows: [2, 0], labels: ['S', 'D'] },
    { partition: { symbol: 'A' }, matchNumber: 1, rows: [1, 3], labels: ['S', 'D'] },
    { partition: { symbol: 'A' }, matchNumber: 2, rows: [4, 6], labels: ['S', 'D'] },
  ];
  assert.deepEqual(engine.query(falls(), { ticks }).matches(), matches);
  assert.deepEqual(engine.query(falls('ticks', 'ALL ROWS PER MATCH'), { ticks }).matches(), matches);
  assert.deepEqual(
    engine.query(falls("(SELECT * FROM ticks WHERE symbol = 'A' ORDER BY price)"), { ticks }).matches(),
    matches.slice(1),
  );
  const grouped = '(SELECT symbol, day, MAX(price) AS price FROM ticks WHERE day > 2 GROUP BY symbol, day)';
  assert.deepEqual(engine.query(falls(grouped), { ticks }).matches()[0].rows, [0, 1]);
  assert.deepEqual(engine.query('SELECT 1').matches(), []);
});

test('matches() has empty, long and overlapping matches', () => {
  const run = (pattern, skip, x) =>
    engine
      .query(
        `SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n AFTER MATCH SKIP ${skip} PATTERN (${pattern}) DEFINE A AS x = 1)`,
        { t: { x } },
      )
      .matches();
  assert.deepEqual(
    run('A*', 'TO NEXT ROW', [1, 1, 0]).map(({ rows }) => rows),
    [[0, 1], [1], []],
  );
  const [long] = run('B A+ B', 'PAST LAST ROW', Array(100_000).fill(1));
  assert.equal(long.labels.join(''), `B${'A'.repeat(99_998)}B`);
});

test('a prepared query runs on other data, of other types, with parameters', () => {
  const above = engine.prepare('SELECT x FROM t WHERE x > :least LIMIT :most', { params: { most: 2 } });
  assert.deepEqual(above.run({ t: { x: [1, 5, 6, 7] } }, { least: 1 }).toArray(), [{ x: 5 }, { x: 6 }]);
  assert.deepEqual(above.run({ t: [{ x: 'b' }, { x: 'c' }] }, { least: 'a', most: 1 }).toArray(), [{ x: 'b' }]);
  assert.deepEqual(above.run({ t: { x: [new Date('2024-05-01')] } }, { least: '2024-01-01' }).numRows, 1);
  assert.equal(failure(() => above.run({ t: { x: [1] } })).code, 'unknown_parameter');
  assert.equal(failure(() => engine.prepare('SELECT FROM')).code, 'syntax_error');
});

test('a parameter is a value, never text to splice in', () => {
  for (const value of ["' OR 1=1 --", '2024-01-01', 1.5, 2n ** 60n, true, null, new Date(5), [1, 2]]) {
    assert.deepEqual(evaluate(':value', { params: { value } }), value);
  }
});

test('a table is a copy, until it is disposed of', async () => {
  const x = ['1', '2'];
  const t = engine.table({ x }, { types: { x: 'bigint' } });
  x[0] = '9';
  assert.deepEqual([t.numRows, t.columns], [2, [{ name: 'x', type: 'bigint' }]]);
  assert.deepEqual(rowsOf('SELECT SUM(x) FROM t', { t }), [[3]]);
  assert.deepEqual(rowsOf('SELECT MAX(x) FROM t', { t }, { types: { x: 'varchar' } }), [['2']]);
  const other = await createEngine();
  assert.equal(failure(() => other.query('SELECT x FROM t', { t })).code, 'foreign_table');
  t[Symbol.dispose]();
  t.dispose();
  assert.equal(queryFailure('SELECT x FROM t', { t }).code, 'table_disposed');
});

test('an empty resident table has every column', () => {
  assert.deepEqual(engine.query(falls(), { ticks: engine.table([]) }).toArray(), []);
});

test('misspelled and mistyped options are refused', () => {
  for (const options of [
    { timeout: 5 },
    { timeoutMs: '5' },
    { language: 'sparql' },
    { limits: { rows: 1 } },
    { params: [1] },
    null,
  ]) {
    assert.equal(queryFailure('SELECT 1', {}, options).code, 'invalid_option');
  }
  assert.equal(queryFailure(42).code, 'invalid_argument');
  assert.equal(evaluate('1', { timeoutMs: undefined, language: 'sql' }), 1);
});

test('onProgress sees the end of the search, and can cancel it', () => {
  const reports = [];
  engine.query(falls(), { ticks }, { onProgress: (progress) => reports.push(progress) });
  assert.deepEqual(reports.at(-1), { rowsDone: 7, rowsTotal: 7 });
  const cause = new Error('enough');
  assert.equal(queryFailure(falls(), { ticks }, { onProgress: () => assert.fail(cause) }).cause, cause);
  assert.deepEqual(engine.query(falls(), { ticks }).toArray(), expected);
});

test('`now` fixes the present', () => {
  const now = new Date('2024-03-10T14:05:06.007Z');
  assert.deepEqual(evaluate('now()', { now }), now);
  assert.deepEqual(evaluate('CURRENT_DATE', { now: now.getTime() }), new Date('2024-03-10'));
  for (const bad of ['today', Number.NaN, new Date(Number.NaN), 8e15])
    assert.equal(failure(() => evaluate('now()', { now: bad })).code, 'invalid_option');
});

test('a lone table named * takes the name that the query uses, and no second one', () => {
  const tables = { '*': { x: [1, 2] } };
  assert.deepEqual(engine.query('SELECT SUM(a.x * b.x) AS n FROM t a, t b', tables).toArray(), [{ n: 9 }]);
  assert.throws(() => engine.query('SELECT 1 FROM t, u', tables), { code: 'unknown_table' });
});

test('times come out as text on request, with their microseconds', () => {
  const t = { at: ['1969-12-31 23:59:59.999999', '2024-03-10 14:05:06.007', null] };
  const sql = "SELECT at, date_trunc('second', at) AS whole, ARRAY[CAST(at AS date)] AS days FROM t";
  assert.deepEqual(engine.query(sql, { t }).toColumns({ times: 'text' }), {
    at: ['1969-12-31T23:59:59.999999Z', '2024-03-10T14:05:06.007000Z', null],
    whole: ['1969-12-31T23:59:59.000Z', '2024-03-10T14:05:06.000Z', null],
    days: [['1969-12-31'], ['2024-03-10'], [null]],
  });
});

test('columns that share a dictionary keep their own texts, however many of those they use', () => {
  for (const [rows, distinct] of [
    [40, 30],
    [400, 20],
    [300_000, 70_000],
    [80_000, 70_000],
  ]) {
    const a = Array.from({ length: rows }, (_, row) => (row % 7 === 0 ? null : `é${row % distinct}`));
    const t = engine.table({ i: Int32Array.from(a.keys()), a });
    for (const kept of [1, 25, rows - 1]) {
      const sql = `SELECT x.a, y.a AS b, x.a AS c FROM t x JOIN t y ON y.i = x.i + 1 WHERE x.i < ${kept} ORDER BY x.i`;
      const own = a.slice(0, kept);
      assert.deepEqual(engine.query(sql, { t }).toColumns(), { a: own, b: a.slice(1, kept + 1), c: own });
    }
    t.dispose();
  }
});
