import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, queryFailure, rowsOf } from './support.mjs';

const level = [8, 6, 3, 5, 9, 9];
const tables = {
  tanks: level.map((value, i) => ({ tank: 'north', at: new Date(Date.UTC(2024, 0, 31, 23, 57 + i)), level: value })),
};
const rows = (sql) => rowsOf(sql, tables);

test("Oracle's spellings", () => {
  const sql = `WITH limits AS (SELECT 4 low FROM dual)
    SELECT mr.tank, mr.bottom, mr.drop_, mr.low FROM tanks MATCH_RECOGNIZE (
      PARTITION BY tank ORDER BY at
      MEASURES FINAL LAST(down.level) bottom, NVL(strt.level - LAST(down.level), 0) drop_,
        CAST((SELECT low FROM limits) AS VARCHAR2(10 CHAR)) low
      ONE ROW PER MATCH AFTER MATCH SKIP TO LAST up PATTERN (strt down+ up+)
      DEFINE down AS down.level < PREV(down.level), up AS up.level > PREV(up.level)
    ) mr ORDER BY mr.tank;`;
  assert.deepEqual(rows(sql), [['north', 3, 5, '4']]);
  assert.equal(evaluate("INTERVAL '1 00:00:02' DAY(3) TO SECOND(0)"), 86_402_000);
  assert.deepEqual(rowsOf('SELECT n FROM dual', { dual: [{ n: 7 }] }), [[7]]);
});

test("Snowflake's spellings", () => {
  const sql = `SELECT step, label, before, minutes, step * 2 AS twice, twice + 1 FROM tanks MATCH_RECOGNIZE (
      ORDER BY at
      MEASURES MATCH_SEQUENCE_NUMBER() AS step, CLASSIFIER AS label, LAG(level, 1, -1)::int AS before,
        DATEDIFF(minute, FIRST_VALUE(at), LAST_VALUE(at)) AS minutes
      ALL ROWS PER MATCH PATTERN (^ any_row falling)
      DEFINE falling AS IFF(level < LAG(level), TRUE, FALSE) AND at <= DATEADD(minute, 1, LAG(at)))`;
  assert.deepEqual(rows(sql), [
    [1, 'ANY_ROW', -1, 0, 2, 3],
    [2, 'FALLING', 8, 1, 4, 5],
  ]);
  assert.deepEqual(rows("SELECT column2, v.column1 FROM VALUES (1, 'a'), (2, 'b') v WHERE column1 > 1"), [['b', 2]]);
  assert.equal(evaluate("DATEDIFF(year, DATE '2023-12-31', DATE '2024-01-01')"), 1);
  assert.equal(evaluate("'Rex' ILIKE 'r%'"), true);
});

test("BigQuery's spellings", () => {
  const sql = `SELECT levels, seconds, FROM \`plant.sensors.tanks\` MATCH_RECOGNIZE (
      ORDER BY \`at\`
      MEASURES ARRAY_AGG(SAFE_CAST(level AS INT64)) AS levels, TIMESTAMP_DIFF(MAX(at), MIN(at), SECOND) AS seconds
      PATTERN (low+ (high |)) DEFINE low AS level < 6, high AS TIMESTAMP_ADD(at, INTERVAL level MINUTE) > at
      OPTIONS (use_longest_match = FALSE))`;
  assert.deepEqual(rows(sql), [[[3, 5, 9], 120]]);
  assert.equal(evaluate('(NULL > 1) IS UNKNOWN'), true);
});

test("Flink's spellings", () => {
  const sql = `SELECT T.\`rows\` FROM tanks MATCH_RECOGNIZE (
      ORDER BY at MEASURES COUNT(B.level) AS \`rows\` AFTER MATCH SKIP TO NEXT ROW PATTERN (A B+ C)
      DEFINE B AS (LAST(B.level, 1) IS NULL AND B.level < A.level) OR B.level < LAST(B.level, 1),
        C AS C.level > LAST(B.level) AND C.at < A.at + INTERVAL '1' HOUR) AS T`;
  assert.deepEqual(rows(sql), [[2], [1]]);
});

test('intervals in each spelling are equal', () => {
  for (const spelling of ["'5' MINUTE", "'5 minutes'", '5 MINUTES', '(2 + 3) MINUTE', "'0:05' HOUR TO MINUTE"]) {
    assert.equal(evaluate(`INTERVAL ${spelling}`), 300_000);
  }
});

const inClause = (parts) => `SELECT * FROM tanks MATCH_RECOGNIZE (${parts})`;
const measure = (expression) => inClause(`MEASURES ${expression} AS m PATTERN (A)`);
const refused = [
  ['INSERT', 'INSERT INTO tanks SELECT 1'],
  ['CREATE', 'create view v as select 1'],
  ['more than one statement', 'SELECT 1; SELECT 2'],
  ['WITH RECURSIVE', 'WITH RECURSIVE r AS (SELECT 1) SELECT 1'],
  ['INTERSECT', 'SELECT 1 INTERSECT SELECT 1'],
  ['MINUS', 'SELECT * FROM tanks MINUS SELECT * FROM tanks'],
  ['LATERAL', 'SELECT * FROM tanks, LATERAL (SELECT 1)'],
  ['UNNEST', 'SELECT * FROM tanks CROSS JOIN UNNEST(ARRAY[1]) AS u (n)'],
  ['a table function', 'SELECT * FROM TABLE(sequence(1, 3))'],
  ['a table name with `-`', 'SELECT * FROM my-plant.tanks'],
  ['PIVOT', "SELECT * FROM tanks PIVOT (SUM(level) FOR tank IN ('north'))"],
  ['TABLESAMPLE', 'SELECT * FROM tanks TABLESAMPLE BERNOULLI (10)'],
  ['NATURAL JOIN', 'SELECT * FROM tanks NATURAL JOIN tanks'],
  ['ASOF JOIN', 'SELECT * FROM tanks ASOF JOIN tanks b ON tanks.at >= b.at'],
  ['ASOF JOIN', 'SELECT * FROM tanks ASOF LEFT JOIN tanks b USING (at)'],
  ['ASOF JOIN', 'SELECT * FROM tanks a ASOF LEFT JOIN tanks b USING (at)'],
  ['ANTI JOIN', 'SELECT * FROM tanks a ANTI JOIN tanks b USING (at)'],
  ['OUTER JOIN', 'SELECT * FROM tanks OUTER JOIN tanks b USING (at)'],
  ['GROUPING SETS', 'SELECT 1 FROM tanks GROUP BY GROUPING SETS ((tank), ())'],
  ['ROLLUP', 'SELECT 1 FROM tanks GROUP BY ROLLUP (tank)'],
  ['* EXCEPT', 'SELECT * EXCEPT (at) FROM tanks'],
  ['DISTINCT ON', 'SELECT DISTINCT ON (tank) at FROM tanks'],
  ['TOP', 'SELECT TOP 1 * FROM tanks'],
  ['WITH TIES', 'SELECT * FROM tanks ORDER BY level FETCH FIRST 1 ROW WITH TIES'],
  ['ANY', 'SELECT 1 = ANY (SELECT 1)'],
  ['ANY', 'SELECT 1 = ANY (ARRAY[1])'],
  ['a correlated subquery', 'SELECT (SELECT a.level) FROM tanks a'],
  ['a correlated subquery', measure('(SELECT 1 FROM (VALUES 1) v (n) WHERE n = A.level)')],
  ['lambda', 'SELECT reduce(ARRAY[1], 0, (a, b) -> a + b)'],
  ['a row of several values', 'SELECT (1, 2) = (1, 2)'],
  ['STRUCT', measure('ARRAY_AGG(STRUCT(level AS l, at))')],
  ['AT TIME ZONE', "SELECT at AT TIME ZONE 'CET' FROM tanks"],
  ['TIMESTAMPDIFF', 'SELECT TIMESTAMPDIFF(SECOND, at, at) FROM tanks'],
  ['MATCH_ROWTIME', measure('MATCH_ROWTIME()')],
  ['KEEP', measure('MAX(level) KEEP (DENSE_RANK FIRST ORDER BY at)')],
  ['a parameter with `@`', 'SELECT @low'],
  ['a RANGE frame', 'SELECT COUNT(*) OVER (ORDER BY level RANGE 1 PRECEDING) FROM tanks'],
  ['use_longest_match', inClause('MEASURES 1 AS m PATTERN (A) DEFINE A AS true OPTIONS (use_longest_match = TRUE)')],
  ["a column's number", inClause('ORDER BY 2 MEASURES 1 AS m PATTERN (A)')],
];

test('what is not supported is refused by name, at its place', () => {
  for (const [name, sql] of refused) {
    const error = queryFailure(sql, tables);
    assert.equal(error.code, 'unsupported', error.message);
    assert.ok(error.message.split(' is not supported')[0].includes(name), error.message);
    assert.ok(error.span.end > error.span.start, sql);
  }
});

test('a slip near words that another dialect uses is still a slip', () => {
  for (const sql of ['SELECT * FROM (SELECT 1 LIMIT 1))', 'SELECT 1 LIMIT :n 2', inClause('PATTERN (plus minus, a)')]) {
    assert.equal(queryFailure(sql, tables).code, 'syntax_error', sql);
  }
});

test('a bare word is a unit or a form only where no column can be meant', () => {
  const t = [{ day: new Date('2024-03-10T14:05Z'), month: 3, ms: new Date('2024-05-06T07:08Z') }];
  assert.deepEqual(
    rowsOf("SELECT DATE_TRUNC(day, MONTH), DATE_TRUNC(day, ms), LENGTH(NORMALIZE('é', NFD)) FROM t", { t }),
    [[new Date('2024-03-01'), new Date('2024-05-06'), 2]],
  );
});

test('MATCH_ROW_NUMBER can be aggregated', () => {
  const sql = `SELECT * FROM t MATCH_RECOGNIZE (MEASURES ARRAY_AGG(MATCH_ROW_NUMBER()) AS places
    PATTERN (A+) DEFINE A AS SUM(x * MATCH_ROW_NUMBER()) < 10)`;
  assert.deepEqual(rowsOf(sql, { t: { x: [1, 1, 1, 1, 1] } }), [[[1, 2, 3]], [[1, 2]]]);
});
