import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine, queryFailure, rowsOf } from './support.mjs';

const source = '(VALUES (1, 9), (2, 7), (3, 5), (4, 7), (5, 8)) AS t (id, x)';
const over = (clause, items = '*') => `SELECT ${items} FROM ${source} MATCH_RECOGNIZE (ORDER BY id ${clause}) AS m`;
const namesOf = (sql) => engine.query(sql).columns.map(({ name }) => name);
const slopes = 'DEFINE D AS x < PREV(x), U AS x > PREV(x)';

/** Each output row as its id and label, with `-` for none, and `/` between matches. */
function labels(pattern, { define = 'DEFINE D AS x < PREV(x)', mode = '' } = {}) {
  const measures = 'MEASURES MATCH_NUMBER() AS n, CLASSIFIER() AS label';
  const rows = rowsOf(over(`${measures} ALL ROWS PER MATCH ${mode} PATTERN (${pattern}) ${define}`, 'id, n, label'));
  return rows.map(([id, n, label], i) => `${i > 0 && n !== rows[i - 1][1] ? '/ ' : ''}${id}${label ?? '-'}`).join(' ');
}

/** The measures of the one match S D D U U. */
const measured = (...expressions) =>
  rowsOf(
    over(`MEASURES ${expressions.map((each, i) => `${each} AS m${i}`)} PATTERN (S D+ U+) SUBSET V = (D, U) ${slopes}`),
  )[0];

test('empty patterns, and loops that take no row, end', () => {
  assert.equal(labels('() | D'), '1- / 2- / 3- / 4- / 5-');
  assert.equal(labels('D | ()'), '1- / 2D / 3D / 4- / 5-');
  assert.equal(labels('D ()* D'), '2D 3D');
  assert.equal(labels('(){5,} D'), '2D / 3D');
  assert.equal(labels('(D ()*)*', { mode: 'OMIT EMPTY MATCHES' }), '2D 3D');
});

test('anchors hold at the ends of the partition, also under quantifiers', () => {
  assert.equal(labels('^+ A D'), '1A 2D');
  assert.equal(labels('D A+ $ $*'), '2D 3A 4A 5A');
  assert.equal(labels('^* D'), '2D / 3D');
  assert.equal(labels('D ^ | $ D'), '');
});

test('excluded rows are matched and measured, but not shown', () => {
  assert.equal(labels('A {- D+ -} B'), '1A 4B');
  assert.equal(labels('A {- {- D -} D -}{1} {- () -} B'), '1A 4B');
  const sum = 'MEASURES SUM(x) AS total ALL ROWS PER MATCH PATTERN (A {- D+ -} B) DEFINE D AS x < PREV(x)';
  assert.deepEqual(rowsOf(over(sum, 'total')), [[9], [28]]);
});

test('each skip resumes at its row', () => {
  const skipping = (to) =>
    labels('A D+ | A U', { define: `SUBSET V = (D, U) ${slopes}`, mode: `AFTER MATCH SKIP ${to}` });
  assert.equal(skipping('PAST LAST ROW'), '1A 2D 3D / 4A 5U');
  assert.equal(skipping('TO NEXT ROW'), '1A 2D 3D / 2A 3D / 3A 4U / 4A 5U');
  assert.equal(skipping('TO FIRST V'), skipping('TO NEXT ROW'));
  assert.equal(skipping('TO LAST V'), '1A 2D 3D / 3A 4U / 4A 5U');
  assert.equal(skipping('TO V'), skipping('TO LAST V'));
});

test('a skip to the first row, or to no row, is an error', () => {
  const skipTo = (name) => queryFailure(over(`MEASURES 1 AS n AFTER MATCH SKIP TO ${name} PATTERN (A U? D) ${slopes}`));
  assert.equal(skipTo('A').code, 'skip_to_first_row');
  assert.equal(skipTo('U').code, 'skip_to_absent_variable');
});

test('quoted variables keep their case, and most keywords can be variables', () => {
  assert.equal(labels('a "a" "b c"', { define: 'DEFINE "a" AS "a".x < "A".x' }), '1A 2a 3b c');
  const define = 'DEFINE last AS last.x < first.x, right AS right.x > left.x';
  assert.equal(labels('first last left right end', { define }), '1FIRST 2LAST 3LEFT 4RIGHT 5END');
});

test('navigation counts within a variable, then steps through the partition', () => {
  assert.deepEqual(measured('x', 'D.x', 'FIRST(V.x)', 'LAST(V.id, 2)', 'FIRST(D.x, 2)'), [8, 5, 7, 3, null]);
  assert.deepEqual(measured('PREV(FIRST(D.x))', 'NEXT(LAST(D.x, 1), 3)', 'NEXT(x)', 'PREV(U.x * U.id)'), [
    9,
    8,
    null,
    28,
  ]);
  assert.deepEqual(measured('PREV(CLASSIFIER(), 2)', 'FIRST(CLASSIFIER(V))', 'NEXT(CLASSIFIER())'), ['D', 'D', null]);
});

test('RUNNING sees the match up to the row, and FINAL all of it', () => {
  const measures = 'MEASURES COUNT() AS a, FINAL COUNT(D.*) AS b, FIRST(D.x) AS c, FINAL LAST(x) AS d';
  assert.deepEqual(rowsOf(over(`${measures} ALL ROWS PER MATCH PATTERN (S D+ U) ${slopes}`, 'a, b, c, d')), [
    [1, 2, null, 7],
    [2, 2, 7, 7],
    [3, 2, 7, 7],
    [4, 2, 7, 7],
  ]);
});

test('aggregates take labels and match numbers', () => {
  assert.deepEqual(
    measured('ARRAY_AGG(CLASSIFIER(V))', 'SUM(MATCH_NUMBER())', 'MIN_BY(CLASSIFIER(), x)', 'SUM(x)', 'MAX(x)'),
    [['D', 'D', 'U', 'U'], 5, 'D', 36, 9],
  );
  assert.deepEqual(measured("LISTAGG(LOWER(CLASSIFIER()), '-') WITHIN GROUP (ORDER BY id DESC)"), ['u-u-d-d-s']);
});

test('aggregates in DEFINE follow the labels that are being tried', () => {
  assert.equal(labels('(A | B)+ C', { define: 'DEFINE C AS SUM(A.x) = SUM(B.x)' }), '1A 2B 3A 4B 5C');
  const define = "DEFINE C AS ARRAY_AGG(CLASSIFIER()) = ARRAY['B', 'A', 'C']";
  assert.equal(labels('(A | B)+ C', { define }), '1B 2A 3C');
});

test('a condition on an earlier label makes the search try another one', () => {
  for (const earlier of ['PREV(CLASSIFIER(), 2)', 'LAST(CLASSIFIER(), 2)'])
    assert.equal(labels('(C | B) B A', { define: `DEFINE A AS ${earlier} = 'B'` }), '1B 2B 3A');
});

test('subqueries stand inside navigations, aggregates and conditions', () => {
  assert.deepEqual(
    measured(
      'FIRST(x + (SELECT 100))',
      'LAST(D.x IN (SELECT 5))',
      'SUM(D.x * (VALUES 2))',
      'PREV(x < 0 OR EXISTS (SELECT 1))',
    ),
    [109, true, 24, true],
  );
  assert.equal(labels('D+', { define: 'DEFINE D AS D.x IN (SELECT 7 UNION SELECT 5)' }), '2D 3D 4D');
});

test('columns come in the order of the standard', () => {
  const from = 'SELECT * FROM (VALUES (1, 2, 3, 4)) AS t (a, b, c, d) MATCH_RECOGNIZE (PARTITION BY c ORDER BY b';
  assert.deepEqual(namesOf(`${from} MEASURES 0 AS m PATTERN (X))`), ['c', 'm']);
  assert.deepEqual(namesOf(`${from} MEASURES 0 AS m ALL ROWS PER MATCH PATTERN (X))`), ['c', 'b', 'm', 'a', 'd']);
  assert.deepEqual(namesOf(`${from}, c MEASURES 0 AS a ALL ROWS PER MATCH PATTERN (X))`), ['c', 'b', 'a', 'a_1', 'd']);
  assert.deepEqual(namesOf(`${from} MEASURES 0 AS m PATTERN (X)) AS r (p, q)`), ['p', 'q']);
});

test('clauses chain, and join with one another', () => {
  const runs = `MATCH_RECOGNIZE (ORDER BY id MEASURES FIRST(id) AS id, COUNT(*) AS n PATTERN (D+ | U+) ${slopes})`;
  const pairs = 'MATCH_RECOGNIZE (ORDER BY id MEASURES SUM(n) AS total PATTERN (A B))';
  assert.deepEqual(rowsOf(`SELECT * FROM ${source} ${runs} ${pairs}`), [[4]]);
  assert.deepEqual(rowsOf(`SELECT a.id, b.id FROM ${source} ${runs} a JOIN ${source} ${runs} b ON a.id < b.id`), [
    [2, 4],
  ]);
});

test('an input without rows has no matches, not even empty ones', () => {
  const nothing = '(SELECT * FROM (VALUES 1) AS t (x) WHERE false)';
  assert.deepEqual(rowsOf(`SELECT * FROM ${nothing} MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (A*))`), []);
});
