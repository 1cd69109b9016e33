import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine, queryFailure } from './support.mjs';

const tables = { t: [{ id: 1, price: 5 }] };
const clause = (parts) => `SELECT * FROM t MATCH_RECOGNIZE (${parts})`;
const defining = (condition) => clause(`MEASURES 1 AS n PATTERN (A B) DEFINE A AS ${condition}`);

/** Each case is a query with `»` before the place of the error, and a part of the message. */
function checkErrors(code, cases) {
  for (const [marked, message] of cases) {
    const error = queryFailure(marked.replace('»', ''), tables);
    assert.deepEqual([error.code, error.span?.start], [code, marked.indexOf('»')], error.message);
    assert.ok(error.message.split('\n')[0].includes(message), error.message);
  }
}

test('an error has a line, a column in characters, and a caret', () => {
  const error = queryFailure("SELECT id,\r\n\t'🦖' || prise\r\nFROM t", tables);
  assert.deepEqual([error.phase, error.line, error.column], ['compile', 2, 9]);
  assert.equal(error.excerpt, " '🦖' || prise\n        ^^^^^");
  assert.equal(error.suggestion, 'did you mean `price`?');
});

test('a syntax error suggests its repair', () => {
  checkErrors('syntax_error', [
    ['SELECT id »FORM t', 'did you mean `FROM`?'],
    ['SELECT * FROM t ORDER »id', 'add `BY`'],
    ['SELECT * FROM t WHERE»', 'a value or a name belongs here'],
    ['SELECT (id + ») FROM t', 'a value or a name belongs here'],
    ['SELECT * FROM t WHERE id =»= 1', 'a single `=`'],
    ['SELECT * FROM t WHERE id > 0 »&& id < 2', 'AND, OR and NOT'],
    ["SELECT 1 AS »'n'", 'double quotes'],
    ["SELECT »'open", 'never closed'],
    ['SELECT »‘a’', 'straight quotes'],
    ['SELECT 1 »# note', '`--`'],
    ['SELECT * FROM t WHERE id = »?', '`:name`'],
    ['SELECT »when FROM t', 'reserved word'],
    ['SELECT * FROM t MATCH »RECOGNIZE (PATTERN (A))', '`MATCH_RECOGNIZE`'],
    ['SELECT * FROM t WHERE id > 0 »MATCH_RECOGNIZE (PATTERN (A))', 'straight after a table'],
    [clause('MEASURES 1 AS n», PATTERN (A) DEFINE A AS true'), 'remove this `,`'],
    [clause('MEASURES »A.id PATTERN (A)'), 'has no name'],
    [clause('ORDER BY id »PARTITION BY id PATTERN (A)'), 'in this order'],
    [clause('ALL »ROW PER MATCH PATTERN (A)'), '`ROWS`'],
    [clause('PATTERN (A+»+)'), 'at most one quantifier'],
    [clause('PATTERN (A B »DEFINE A AS id > 1'), 'add `)`'],
    [defining('id > 1 »B AS id < 1'), 'add `,`'],
  ]);
});

test('a name that is no column here is explained', () => {
  checkErrors('unknown_column', [
    ['SELECT * FROM t WHERE id = »"open"', "write text as 'open'"],
    ['SELECT price * 2 AS twice FROM t WHERE »twice > 1', 'an alias of the SELECT list'],
    ['SELECT »price FROM t MATCH_RECOGNIZE (MEASURES 1 AS n PATTERN (A))', 'add it to MEASURES'],
    [defining('»n > 0'), 'it is a measure'],
    [defining('COUNT(»B) > 0'), 'it is a pattern variable'],
  ]);
  checkErrors('unknown_variable', [
    [defining('»C.id > 0'), 'the variables are `A`, `B`'],
    [clause('MEASURES 1 AS n »AFTER MATCH SKIP TO LAST ROW PATTERN (A)'), 'PAST LAST ROW'],
  ]);
});

test('functions are refused where they have no meaning', () => {
  checkErrors('invalid_navigation', [
    [defining('»FINAL LAST(id) > 0'), 'FINAL cannot stand in DEFINE'],
    [defining('»RUNNING(LAST(id)) > 0'), 'takes no parentheses'],
    [defining('SUM(»PREV(id)) > 0'), 'in a subquery'],
    [defining('PREV(A.id + »B.id) > 0'), 'the same variable'],
    ['SELECT »PREV(id) FROM t', 'only in MEASURES and DEFINE'],
  ]);
  checkErrors('misplaced_window', [['SELECT 1 FROM t HAVING »RANK() OVER () = 1', 'use QUALIFY']]);
  checkErrors('not_grouped', [['SELECT »price FROM t GROUP BY id', 'add it to GROUP BY']]);
  checkErrors('invalid_window', [['SELECT 1 FROM t WINDOW w AS (»v)', 'no window `v`']]);
});

const list = (length, item, separator = ', ') => Array.from({ length }, (_, i) => item(i)).join(separator);
const nest = (depth, open, core, close) => open.repeat(depth) + core + close.repeat(depth);
const chain = (length, step, first = 'SELECT 1 AS x') =>
  `WITH q0 AS (${first}), ${list(length, (i) => `q${i + 1} AS (${step(`q${i}`)})`)} SELECT * FROM q${length}`;

test('every construct nests up to the limit, and is refused beyond it', () => {
  for (const make of [
    (depth) => `SELECT ${nest(depth, '(', '1', ')')}`,
    (depth) => `SELECT ${nest(depth, '(SELECT ', '1', ')')}`,
    (depth) => `SELECT ${nest(depth, 'ABS(', 'id', ')')} FROM t`,
    (depth) => `SELECT ${nest(depth, 'CASE WHEN id > 0 THEN ', 'id', ' END')} FROM t`,
    (depth) => `SELECT ${list(depth, () => 'a', '.')} FROM (SELECT 1 AS "${list(depth, () => 'a', '.')}")`,
    (depth) => nest(depth, 'SELECT * FROM (', 'SELECT 1', ')'),
    (depth) => nest(depth, 'WITH q AS (', 'SELECT 1', ') TABLE q'),
    (depth) => clause(`MEASURES 1 AS n PATTERN ${nest(depth - 2, '(', '(A)', ')')}`),
  ]) {
    assert.equal(engine.query(make(100), tables).numRows, 1);
    assert.equal(queryFailure(make(101), tables).code, 'nesting_too_deep');
  }
});

test('depth that builds up without nesting is refused before the stack runs out', () => {
  const additions = ' + 1'.repeat(900);
  for (const [code, sql] of [
    ['expression_too_large', `SELECT ${'NOT '.repeat(5000)} true`],
    ['expression_too_large', `SELECT ${nest(90, '(SELECT ', '1', `${additions})`)}`],
    ['expression_too_large', `SELECT ${nest(90, 'true IN (SELECT ', 'true', `)${' = true'.repeat(900)}`)}`],
    ['expression_too_large', chain(50, (q) => `SELECT (SELECT x FROM ${q})${additions} AS x`)],
    ['query_too_large', chain(200, (q) => nest(90, '(', `TABLE ${q}`, ' LIMIT 1)'))],
    ['query_too_large', chain(40, (q) => `TABLE ${q} UNION ALL TABLE ${q}`)],
    ['query_too_large', `SELECT ${list(2000, (i) => `RANK() OVER (ORDER BY id + ${i})`)} FROM t`],
    ['query_too_large', nest(40, 'SELECT *, * FROM (', 'SELECT 1', ')')],
    ['pattern_too_large', clause(`PATTERN (A) SUBSET ${list(10_000, (i) => `U${i} = (A)`)}`)],
  ]) {
    assert.equal(queryFailure(sql, tables).code, code, sql.slice(0, 80));
  }
});

test('the deepest plan that is allowed runs', () => {
  const step = (q) =>
    `SELECT DISTINCT x + 0 AS x FROM ${q} WHERE x > 0 GROUP BY x HAVING x > 0 QUALIFY x > 0 ORDER BY x LIMIT 1`;
  const joins = list(390, (i) => `JOIN t t${i} ON true`, ' ');
  const first = `SELECT t.id${' + 1'.repeat(990)} AS x FROM t ${joins}`;
  assert.equal(engine.query(chain(198, step, first), tables).numRows, 1);
  assert.equal(queryFailure(chain(199, step)).code, 'query_too_large');
});

test('long lists and wide tables run', () => {
  const wide = { w: Object.fromEntries(Array.from({ length: 5000 }, (_, i) => [`c${i}`, [i]])) };
  const columns = list(5000, (i) => `c${i}`);
  const grouped = engine.query(`SELECT ${list(5000, (i) => `C${i} + SUM(c${i})`)} FROM w GROUP BY ${columns}`, wide);
  assert.equal(grouped.toArray()[0]._col4999, 9998);
  assert.equal(engine.query(`SELECT 1 FROM t WHERE price IN (${list(20_000, String)})`, tables).numRows, 1);
  assert.equal(engine.query(`VALUES ${list(10_000, (i) => `(${i}, 'a')`)}`).numRows, 10_000);
  const windows = list(5000, (i) => `w${i + 1} AS (w${i})`);
  assert.equal(engine.query(`SELECT RANK() OVER w5000 FROM t WINDOW w0 AS (), ${windows}`, tables).numRows, 1);
});
