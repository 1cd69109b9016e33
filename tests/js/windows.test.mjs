import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rowsOf } from './support.mjs';

const source = '(VALUES (1, 9), (2, 7), (3, NULL), (4, 7), (5, 4), (6, 2)) AS t (id, x)';
/** One value for each row, with `-` for NULL. */
const each = (call, rest = '') =>
  rowsOf(`SELECT ${call} FROM ${source} ${rest} ORDER BY id`)
    .map(([value]) => value ?? '-')
    .join(' ');

const matching = (call, end, pattern, measure = 'FIRST(id)') =>
  each(
    `${call} OVER w`,
    `WINDOW w AS (ORDER BY id MEASURES ${measure} AS m ROWS BETWEEN CURRENT ROW AND ${end} ${pattern})`,
  );
const falling = 'PATTERN (S D+) DEFINE D AS x < PREV(x)';

test('ranks treat ties alike, and NULLs come last', () => {
  assert.equal(each('RANK() OVER (ORDER BY x)'), '5 3 6 3 2 1');
  assert.equal(each('DENSE_RANK() OVER (ORDER BY x DESC)'), '1 2 5 2 3 4');
  assert.equal(each('ROW_NUMBER() OVER (PARTITION BY x ORDER BY id)'), '1 1 1 2 1 1');
  assert.equal(each('NTILE(4) OVER (ORDER BY id)'), '1 1 2 2 3 4');
});

test('the default of LAG is for a missing row, not for a NULL', () => {
  assert.equal(each('LAG(x, 1, 0) OVER (ORDER BY id)'), '0 9 7 - 7 4');
  assert.equal(each('LEAD(x) IGNORE NULLS OVER (ORDER BY id)'), '7 7 7 4 2 -');
});

test('the default frame takes in ties, and a ROWS frame does not', () => {
  assert.equal(each('SUM(x) OVER (ORDER BY x)'), '29 20 29 20 6 2');
  assert.equal(each('SUM(x) OVER (ORDER BY x, id ROWS UNBOUNDED PRECEDING)'), '29 13 29 20 6 2');
  assert.equal(each('LAST_VALUE(id) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 3 FOLLOWING)'), '4 5 6 6 - -');
});

test('a wide sliding frame gives what adding up each frame gives', () => {
  const x = Array.from({ length: 300 }, (_, i) => (i * 37) % 101);
  const expected = x
    .map((_, i) => x.slice(Math.max(i - 40, 0), i + 8))
    .map((frame) => [frame.reduce((a, b) => a + b), Math.min(...frame)]);
  const sql = 'SELECT SUM(x) OVER w, MIN(x) OVER w FROM t WINDOW w AS (ROWS BETWEEN 40 PRECEDING AND 7 FOLLOWING)';
  assert.deepEqual(rowsOf(sql, { t: { x } }), expected);
});

test('a named window extends an earlier one', () => {
  assert.equal(
    each('COUNT(*) OVER (b ROWS 1 PRECEDING)', 'WINDOW a AS (PARTITION BY id > 2), b AS (a ORDER BY id)'),
    '1 2 1 2 2 2',
  );
});

test('windows run over groups, and QUALIFY filters on them', () => {
  const sql = `SELECT x, SUM(COUNT(*)) OVER (ORDER BY x) AS n FROM ${source} GROUP BY x QUALIFY n BETWEEN 2 AND 4`;
  assert.equal(rowsOf(`${sql} ORDER BY x`).join(' '), '4,2 7,4');
});

test('with a pattern, the frame is the match, and skipped rows have none', () => {
  assert.equal(matching('SUM(x)', 'UNBOUNDED FOLLOWING', falling), '16 - - 13 - -');
  assert.equal(matching('COUNT(*)', 'UNBOUNDED FOLLOWING', `AFTER MATCH SKIP TO NEXT ROW ${falling}`), '2 0 0 3 2 0');
  assert.equal(matching('LAST_VALUE(id)', '1 FOLLOWING', falling), '2 - - 5 - -');
});

test('SEEK finds a later start inside the frame', () => {
  assert.equal(matching('m', '2 FOLLOWING', `AFTER MATCH SKIP TO NEXT ROW SEEK ${falling}`), '1 - 4 4 5 -');
});

test('PREV and NEXT see nothing outside the frame', () => {
  assert.equal(matching('m', 'UNBOUNDED FOLLOWING', 'PATTERN (D) DEFINE D AS x < PREV(x)'), '- - - - - -');
  assert.equal(matching('m', 'CURRENT ROW', 'PATTERN (A) DEFINE A AS NEXT(id) IS NULL'), '1 2 3 4 5 6');
  assert.equal(
    matching('m', '1 FOLLOWING', 'PATTERN (A) DEFINE A AS true', 'COALESCE(NEXT(id, 2), -NEXT(id))'),
    '-2 -3 -4 -5 -6 -',
  );
});

test('an empty match has measures, and no match has none', () => {
  assert.equal(matching('m', 'CURRENT ROW', 'PATTERN (A?) DEFINE A AS x = 7', 'COUNT(*)'), '0 1 0 1 0 0');
  assert.equal(matching('m', 'CURRENT ROW', 'PATTERN (A) DEFINE A AS x = 7', 'COUNT(*)'), '- 1 - 1 - -');
});
