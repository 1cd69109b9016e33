import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine } from 'rowrex';

const engine = await createEngine();
const t = { k: ['a', 'b', 'a', 'b', 'a', null], day: [3, 2, 1, 1, 2, 1], x: [1, 5, 3, 4, 2, 0] };
const dips = (source, rest = '') =>
  `SELECT * FROM ${source} MATCH_RECOGNIZE (PARTITION BY k ORDER BY day MEASURES COUNT(*) AS n ${rest}
   PATTERN (S D+) DEFINE D AS x < PREV(x))`;
const listed = ({ partitions }) => partitions.map(({ key, rows }) => [key.k, ...rows]);

test('partitions gives every partition in its order, and what the clause reads', () => {
  const sql = `/* é😀 */ ${dips('t')}`;
  const found = engine.partitions(sql, { t });
  const { partitions, span, ...fields } = found;
  assert.deepEqual(listed(found), [
    ['a', 2, 4, 0],
    ['b', 3, 1],
    [null, 5],
  ]);
  assert.equal(sql.slice(span.start, span.end), 'S D+');
  assert.deepEqual(fields, { table: 't', input: null, orderBy: ['day'], conditionColumns: ['x'], resultRows: 'one' });
});

test('rows and partitions that are not searched are left out', () => {
  assert.deepEqual(listed(engine.partitions(dips('(SELECT * FROM t WHERE x > 2)'), { t })), [
    ['b', 3, 1],
    ['a', 2],
  ]);
  const later = engine.partitions(`${dips('t')} WHERE k = 'b'`, { t });
  assert.deepEqual([listed(later), later.resultRows], [[['b', 3, 1]], null]);
  assert.deepEqual(engine.partitions(dips('(SELECT * FROM t WHERE x > 9)'), { t }).partitions, []);
  assert.equal(engine.partitions('SELECT * FROM t', { t }), null);
});

test('where no table holds the rows, they and the matches index the input', () => {
  const sources = [
    '(SELECT k, day, SUM(x) AS x FROM t GROUP BY k, day)',
    '(SELECT * FROM t WHERE x > 2 UNION ALL SELECT * FROM t WHERE x <= 2)',
    '(SELECT t.k, t.day, u.x FROM t JOIN t AS u ON t.x = u.x)',
    '(SELECT * FROM t MATCH_RECOGNIZE (ORDER BY x ALL ROWS PER MATCH PATTERN (A+) DEFINE A AS x > 0))',
  ];
  for (const source of sources) {
    const { table, input, partitions } = engine.partitions(dips(source), { t });
    const [match] = engine.query(dips(source), { t }).matches();
    assert.equal(table, null);
    assert.deepEqual([...partitions.find(({ key }) => key.k === 'a').rows], match.rows, source);
    assert.deepEqual(
      match.rows.map((row) => input.values.x[row]),
      [3, 2, 1],
      source,
    );
  }
});
