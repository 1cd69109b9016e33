import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine, queryFailure, rowsOf } from './support.mjs';

const tables = {
  t: { id: [1, 2, 3, 4], g: ['a', 'b', 'a', null], x: [5, 3, null, 3] },
  u: { id: [2, 3, 9], y: [20, 30, 90] },
  none: [],
};
const rows = (sql, options) => rowsOf(sql, tables, options);
/** The rows on one line, as in "1,a 2,". */
const brief = (sql, options) => rows(sql, options).join(' ');
const objects = (sql, data) => engine.query(sql, { t: data }).toArray();

test('VALUES takes rows with and without ROW and parentheses', () => {
  assert.equal(brief('VALUES 1, (2), (1) + 2, ROW(4)'), '1 2 3 4');
  assert.equal(brief("VALUES (1, 'a'), ROW(2.5, NULL), ((3, 'c'))"), '1,a 2.5, 3,c');
});

test('TABLE stands for SELECT * FROM', () => {
  assert.equal(brief('WITH q (n) AS (VALUES 2, 1) TABLE q ORDER BY n'), '1 2');
  assert.equal(brief('SELECT MAX(y) FROM (TABLE u) AS z'), '90');
});

test('joins keep the sides that they name, whether a table has an alias or not', () => {
  assert.equal(brief('SELECT t.id, y FROM t JOIN u ON t.id = u.id'), '2,20 3,30');
  assert.equal(brief('SELECT t.id, y FROM t LEFT JOIN u ON t.id = u.id AND y > 20'), '1, 2, 3,30 4,');
  assert.equal(brief('SELECT id, x FROM t RIGHT OUTER JOIN u USING (id)'), '2,3 3, 9,');
  assert.equal(brief('SELECT id FROM t a FULL JOIN u USING (id) WHERE y IS NULL OR g IS NULL'), '1 4 9');
  assert.equal(brief('SELECT COUNT(*) FROM t CROSS JOIN u, u v'), '36');
});

test('groups are named by expression, alias or number', () => {
  for (const key of ['x + 1', 'k', '1', '(x + 1, k)', 'ALL']) {
    assert.equal(brief(`SELECT x + 1 AS k, COUNT(*) FROM t GROUP BY ${key} ORDER BY COUNT(*) DESC, k`), '4,2 6,1 ,1');
  }
});

test('a long IN list in GROUP BY is the same expression as in the SELECT list', () => {
  const isOdd = (count) => `id IN (${Array.from({ length: count }, (_, i) => 2 * i + 1)})`;
  assert.equal(brief(`SELECT ${isOdd(40)}, SUM(id) FROM t GROUP BY ${isOdd(40)}`), 'true,4 false,6');
  assert.equal(queryFailure(`SELECT ${isOdd(41)} FROM t GROUP BY ${isOdd(40)}`, tables).code, 'not_grouped');
});

test('aggregates that differ only in a clause stay apart', () => {
  const calls = 'COUNT(x), COUNT(DISTINCT x), COUNT(x) FILTER (WHERE id > 1)';
  const lists = ['', 'DESC', 'NULLS FIRST'].map((order) => `ARRAY_AGG(id ORDER BY x ${order})[1]`);
  assert.deepEqual(rows(`SELECT ${calls}, ${lists} FROM t`), [[3, 2, 2, 2, 1, 3]]);
});

test('ORDER BY prefers an alias, and the rest of a SELECT a column', () => {
  assert.equal(brief('SELECT -id AS id, id + 10 FROM t ORDER BY id LIMIT 2 OFFSET 1'), '-3,13 -2,12');
  assert.equal(brief('SELECT -id AS id FROM t ORDER BY RANK() OVER (ORDER BY id) LIMIT 1'), '-4');
  assert.equal(brief('SELECT id, id FROM t ORDER BY id DESC FETCH FIRST ROW ONLY'), '4,4');
});

test('UNION drops the duplicates of all that comes before it', () => {
  assert.equal(brief('SELECT 1 UNION ALL SELECT 1 UNION SELECT 2 UNION ALL SELECT 2'), '1 2 2');
});

test('subqueries follow three-valued logic', () => {
  assert.equal(brief('SELECT id FROM u WHERE id NOT IN (SELECT x FROM t)'), '');
  assert.equal(brief('SELECT id FROM u WHERE id IN (SELECT x FROM t)'), '3');
  assert.deepEqual(rows('SELECT (SELECT y FROM u WHERE false), EXISTS (TABLE u)'), [[null, true]]);
  assert.equal(queryFailure('SELECT (SELECT y FROM u)', tables).code, 'subquery_not_scalar');
});

test('an empty array has every column, and no rows, through every operator', () => {
  for (const sql of [
    'SELECT a + 1, UPPER(b), c.d FROM none WHERE e > 0 ORDER BY f LIMIT 1',
    'SELECT a, SUM(b) FROM none GROUP BY a HAVING MAX(c) > 1',
    'SELECT DISTINCT * FROM none ORDER BY a, 2',
    'SELECT RANK() OVER (PARTITION BY a ORDER BY b), SUM(c) OVER () FROM none',
    'SELECT p FROM none AS n (p, q)',
    'SELECT a FROM (SELECT *, 1 AS k FROM none UNION SELECT *, 2 FROM none ORDER BY 3)',
    'SELECT n.a FROM t JOIN none n USING (id)',
    'SELECT id FROM t WHERE x IN (SELECT * FROM none)',
    `SELECT m.z FROM none MATCH_RECOGNIZE (PARTITION BY a ORDER BY at MEASURES B.at - A.at AS took, AVG(c) AS mean
      ALL ROWS PER MATCH PATTERN (A B) DEFINE B AS c > PREV(c) AND at < A.at + INTERVAL '1' DAY) AS m`,
  ]) {
    assert.deepEqual(rows(sql), [], sql);
  }
  assert.deepEqual(rows('SELECT COUNT(*), SUM(a) FROM none'), [[0, null]]);
  assert.equal(brief('SELECT u.id, n.a FROM u LEFT JOIN none n ON n.id = u.id'), '2, 3, 9,');
  assert.equal(brief('SELECT *, 0 FROM none UNION ALL SELECT *, 1 FROM u'), '2,20,1 3,30,1 9,90,1');
  assert.equal(brief('SELECT none.* , u.id FROM u LEFT JOIN none ON true UNION ALL SELECT 0'), '2 3 9 0');
});

test('names match in any case, an exact match first, and keep the spelling written', () => {
  assert.deepEqual(objects('SELECT PRICE, ÉTÉ FROM T', [{ price: 1, été: 2 }]), [{ PRICE: 1, ÉTÉ: 2 }]);
  assert.deepEqual(objects('SELECT Ab, "aB" FROM t', [{ aB: 1, Ab: 2 }]), [{ Ab: 2, aB: 1 }]);
  assert.equal(queryFailure('SELECT ab FROM t', { t: [{ aB: 1, Ab: 2 }] }).code, 'ambiguous_name');
  assert.equal(queryFailure('SELECT "ID" FROM t', tables).code, 'unknown_column');
});

test('a dotted name reaches a table, a column with a dot, or a nested field', () => {
  const data = [{ 'geo.city': 'Oslo', user: { name: 'Ada' } }];
  assert.deepEqual(objects('SELECT geo.city, t.user.name FROM shop.main.t', data), [
    { 'geo.city': 'Oslo', 'user.name': 'Ada' },
  ]);
  const clause = 'MATCH_RECOGNIZE (MEASURES user.name AS a, user.user.name AS b PATTERN (user))';
  assert.deepEqual(objects(`SELECT * FROM t ${clause}`, data), [{ a: 'Ada', b: 'Ada' }]);
});

test('few words are reserved', () => {
  const words = 'start value match date timestamp last end order group left right full table values interval limit';
  for (const word of words.split(' ')) {
    const sql = `SELECT ${word} - 1 AS n, ${word} FROM t WHERE ${word} > 0 GROUP BY ${word} ORDER BY ${word}`;
    assert.deepEqual(objects(sql, [{ [word]: 3 }]), [{ n: 2, [word]: 3 }]);
  }
  assert.deepEqual(objects('SELECT t.from AS select FROM t', [{ from: 1 }]), [{ select: 1 }]);
});

test('output names are unique, and any name is a plain key', () => {
  assert.deepEqual(objects('SELECT a, a, 2 AS a_1, a + 2 FROM t', [{ a: 1 }]), [{ a: 1, a_2: 1, a_1: 2, _col3: 3 }]);
  const [row] = objects('SELECT __proto__, 2 AS constructor FROM t', JSON.parse('[{"__proto__": 1}]'));
  assert.deepEqual(Object.entries(row).flat(), ['__proto__', 1, 'constructor', 2]);
});

test('parameters are values, also as counts and intervals', () => {
  const params = { g: "a' OR true --", n: 2, gap: '90 seconds' };
  assert.equal(brief('SELECT id FROM t WHERE g = :g', { params }), '');
  assert.equal(brief('SELECT LAG(id, :n) OVER (ORDER BY id) FROM t OFFSET :n', { params }), '1 2');
  assert.equal(brief('SELECT INTERVAL :n SECOND, INTERVAL :gap', { params }), '2000,90000');
  assert.equal(queryFailure('SELECT :gaps', {}, { params }).suggestion, 'did you mean `gap`?');
});

test('a condition guards a join key, and a default is computed only where it is needed', () => {
  const t = { a: [4, 6], b: [2, 0] };
  for (const on of ['l.b <> 0 AND l.a / l.b = r.b', 'r.b <> 0 AND r.a / r.b = l.b']) {
    assert.deepEqual(rowsOf(`SELECT l.a, r.a FROM t l LEFT JOIN t r ON ${on}`, { t }), [
      [4, 4],
      [6, null],
    ]);
  }
  assert.deepEqual(rowsOf('SELECT LAG(a, 1, a / b) OVER (ORDER BY a) FROM t', { t }), [[2], [4]]);
});

test('IN over a subquery compares arrays as = does', () => {
  const sql = 'SELECT x IN (SELECT y FROM t) FROM t';
  assert.deepEqual(
    rowsOf(sql, {
      t: {
        x: [
          [1, null],
          [1, 2],
          [2, 2],
          [3, null],
          [3, 4],
        ],
        y: [
          [1, null],
          [3, 4],
          [3, 4],
          [3, 4],
          [3, 4],
        ],
      },
    }),
    [[null], [null], [false], [null], [true]],
  );
});
