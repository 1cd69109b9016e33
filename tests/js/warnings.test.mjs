import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine } from './support.mjs';

const clause = (pattern, define) =>
  `SELECT * FROM (VALUES 1, 2) AS t (x) MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (${pattern}) ${define})`;

/** Each warning as its code and the text that it points at. */
const warningsOf = (sql) =>
  engine.query(sql).warnings.map(({ code, span }) => `${code}: ${sql.slice(span.start, span.end)}`);

test('a comparison of the tested row with itself', () => {
  assert.deepEqual(warningsOf(clause('A+', 'DEFINE A AS x > LAST(A.x)')), ['last_is_tested_row: LAST(A.x)']);
  assert.deepEqual(warningsOf(clause('A+', 'DEFINE A AS x = 0 OR A.x - LAST(x) > 1')), ['last_is_tested_row: LAST(x)']);
});

test('a condition on a variable that cannot have matched yet', () => {
  assert.deepEqual(warningsOf(clause('A B', 'DEFINE A AS x < B.x')), ['variable_not_matched_yet: B.x']);
  assert.deepEqual(warningsOf(clause('A | B', 'DEFINE A AS x > 1, B AS SUM(A.x) > 0')), [
    'variable_not_matched_yet: SUM(A.x)',
  ]);
});

test('a branch that is never preferred', () => {
  assert.deepEqual(warningsOf(clause('A | B', 'DEFINE B AS x > 1')), ['branch_never_preferred: B']);
  assert.deepEqual(warningsOf(clause('A | A B', 'DEFINE A AS x > 0')), ['branch_never_preferred: A']);
  assert.deepEqual(warningsOf(clause('A B*?', 'DEFINE B AS x > 1')), ['branch_never_preferred: B']);
});

test('a WITH query that is used twice warns once', () => {
  assert.equal(warningsOf(`WITH q AS (${clause('A B', 'DEFINE A AS x < B.x')}) SELECT * FROM q a, q b`).length, 1);
});

test('ordinary queries give no warning', () => {
  for (const [pattern, define] of [
    ['S D+ U+', 'DEFINE D AS x < PREV(x), U AS x > LAST(D.x)'],
    ['A+', 'DEFINE A AS LAST(A.x, 1) IS NULL OR x > LAST(A.x, 1)'],
    ['A+', 'DEFINE A AS LAST(x) - FIRST(x) < 5 OR x > 3'],
    ['A+', 'DEFINE A AS CASE WHEN x > 0 THEN LAST(x) > FIRST(x) ELSE true END'],
    ['(A B)+', 'DEFINE A AS B.x IS NULL OR x > B.x'],
    ['PERMUTE(A, B, C)', 'DEFINE A AS x > B.x, B AS x > 0, C AS x < 0'],
    ['A B C', 'SUBSET U = (A, C) DEFINE B AS x > AVG(U.x)'],
    ['A ANY*? B', 'DEFINE A AS x = 1, B AS x = 2'],
    ['A ANY* B', 'DEFINE A AS x = 1, B AS x = 2'],
    ['(A | B | OTHER)+', 'DEFINE A AS x = 1, B AS x = 2'],
    ['A B | A', 'DEFINE A AS x = 1, B AS x = 2'],
    ['(A | B)+ C', 'DEFINE C AS SUM(A.x) = SUM(B.x)'],
    ['A{2,4} B? $', 'DEFINE A AS x > 0'],
    ['A B+?', 'DEFINE B AS x > 0'],
  ]) {
    assert.deepEqual(warningsOf(clause(pattern, define)), [], `${pattern} ${define}`);
  }
});
