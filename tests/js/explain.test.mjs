import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine } from 'rowrex';
import { engine, failure, rowsOf, seededRandom } from './support.mjs';

const random = seededRandom(5);
const orNull = (value) => (random(7) === 0 ? null : value);
const ticks = Array.from({ length: 240 }, (_, n) => ({
  n,
  symbol: orNull(random.pick(['A', 'B', "O'Neil", 'é'])),
  venue: orNull(random(3)),
  price: orNull(random(12) / 2),
  size: orNull(2n ** 53n + BigInt(random(4))),
  open: orNull(random(2) === 0),
  at: new Date(Date.UTC(2024, 0, 1, n)),
}));
const venues = [0, 1, 5].map((id) => ({ id, region: id === 1 ? null : 'eu' }));

const rises = (source, rest = '', keys = 'symbol') => `${source} MATCH_RECOGNIZE (
  PARTITION BY ${keys} ORDER BY n MEASURES FIRST(n) AS start, LAST(price) AS top, MATCH_NUMBER() AS m ${rest}
  PATTERN (A B+) DEFINE B AS price > PREV(price))`;

/** What a query needs of each table, as a source would deliver it. */
function pushedDown(tables, needs) {
  const cut = ([name, { columns, filter }]) => {
    const list = columns.map((column) => `"${column}"`).join(', ') || '0 AS unread';
    return [name, engine.query(`SELECT ${list} FROM ${name} WHERE ${filter ?? 'TRUE'}`, tables).toArray()];
  };
  return Object.fromEntries(Object.entries(needs).map(cut));
}

/** Checks that the query gives the same over pushed-down input, with and without types to go by. */
function filtersOf(text, options) {
  const tables = { ticks, venues };
  const expected = rowsOf(text, tables, options);
  const needs = engine.explain(text, tables, options).tables;
  assert.deepEqual(rowsOf(text, pushedDown(tables, needs), options), expected, text);
  const blind = engine.explain(text, { ticks: [], venues: [] }, options).tables;
  for (const [name, { filter, allColumns }] of Object.entries(blind)) {
    if (allColumns) blind[name].columns = Object.keys(tables[name][0]);
    if (filter !== null) engine.filter.toPyarrowExpression(filter);
  }
  assert.deepEqual(rowsOf(text, pushedDown(tables, blind), options), expected, `untyped: ${text}`);
  return Object.fromEntries(Object.entries(needs).map(([name, { filter }]) => [name, filter]));
}

test('explain gives the plan as data and as text', () => {
  const explanation = engine.explain(
    `SELECT symbol, top FROM (SELECT * FROM ticks WHERE open) MATCH_RECOGNIZE (
       PARTITION BY symbol ORDER BY at MEASURES MAX(price) AS top
       PATTERN (A B+) WITHIN INTERVAL '1' DAY
       DEFINE A AS price BETWEEN 1 AND 3, B AS price > PREV(price) AND price <
         2 * A.price
     ) WHERE symbol <> 'é' AND top > 2 LIMIT 3`,
    { ticks, venues },
  );
  assert.deepEqual(JSON.parse(JSON.stringify(explanation)), explanation);
  assert.deepEqual(explanation.conditions, [
    { variable: null, condition: "WITHIN INTERVAL '1' DAY", runsOn: 'dfa' },
    { variable: 'A', condition: 'price BETWEEN 1 AND 3', runsOn: 'dfa' },
    { variable: 'B', condition: 'price > PREV(price)', runsOn: 'dfa' },
    { variable: 'B', condition: 'price < 2 * A.price', runsOn: 'backtracking' },
  ]);
  assert.deepEqual(explanation.tables, {
    ticks: { columns: ['symbol', 'price', 'open', 'at'], allColumns: false, filter: "open = TRUE AND symbol <> 'é'" },
  });
  assert.deepEqual(explanation.columns, [
    { name: 'symbol', type: 'varchar' },
    { name: 'top', type: 'double' },
  ]);
  const chain = ({ operator, inputs }) => [operator, ...inputs.flatMap(chain)];
  assert.deepEqual(chain(explanation.plan), ['limit', 'filter', 'match', 'filter', 'scan']);
  assert.match(explanation.text, /^ +- B by backtracking: price < 2 \* A\.price$/m);
  assert.match(explanation.text, /^ +- only partitions where: symbol <> 'é'$/m);
});

test('only safe conditions are pushed', () => {
  const timeouts = `MATCH_RECOGNIZE (PARTITION BY symbol ORDER BY at MEASURES COUNT(*) AS c
    ONE ROW PER MATCH SHOW TIMEOUT MATCHES PATTERN (A B) WITHIN INTERVAL '2' HOUR DEFINE B AS price > 4)`;
  for (const [text, filter] of [
    [`SELECT * FROM ${rises('ticks')}`, null],
    [`SELECT * FROM ${rises('(SELECT * FROM ticks WHERE price > 1)')}`, 'price > 1'],
    [`WITH t AS (SELECT n, symbol, price AS p FROM ticks) SELECT n FROM t WHERE p < 2`, 'price < 2'],
    [`SELECT * FROM ${rises('ticks')} WHERE symbol = 'O''Neil' AND top > 2`, "symbol = 'O''Neil'"],
    [`SELECT * FROM ${rises('ticks')} WHERE symbol = 'A' OR top > 2`, null],
    [
      `SELECT * FROM ${rises('ticks', '', 'symbol, venue')} WHERE symbol IS NULL OR venue = 1`,
      'symbol IS NULL OR venue = 1',
    ],
    [`SELECT * FROM ${rises('ticks', '', 'upper(symbol)')} r(k, s, t, m) WHERE k = 'É'`, null],
    [`SELECT n FROM ${rises('ticks', 'ALL ROWS PER MATCH')} WHERE price > 2 AND symbol > 'A'`, "symbol > 'A'"],
    [`SELECT * FROM ${rises('(SELECT * FROM ticks ORDER BY n LIMIT 90)')} WHERE symbol = 'A'`, null],
    [`SELECT * FROM (SELECT * FROM ${rises('ticks')} LIMIT 9) WHERE symbol = 'A'`, null],
    [`SELECT * FROM ticks ${timeouts} WHERE symbol = 'A'`, null],
    [`SELECT * FROM (SELECT * FROM ticks WHERE price > 1) ${timeouts}`, null],
    ['SELECT n, lag(price) OVER (ORDER BY n) AS p FROM ticks QUALIFY n > 5', null],
    ['SELECT n, rank() OVER (PARTITION BY venue ORDER BY n) AS r FROM ticks QUALIFY venue = 1 AND n > 5', 'venue = 1'],
    ['SELECT venue, COUNT(*) FROM ticks GROUP BY venue HAVING venue > 0 AND MIN(n) > 0', 'venue > 0'],
    ['SELECT * FROM (SELECT COUNT(*) AS c FROM ticks) WHERE c > 0', null],
    ['SELECT * FROM (SELECT DISTINCT venue, open FROM ticks) WHERE NOT open', 'open = FALSE'],
  ])
    assert.equal(filtersOf(text).ticks, filter, text);
});

test('a table that is read twice gets a filter that suits both', () => {
  for (const [text, filter] of [
    ['SELECT n FROM ticks WHERE venue = 1 UNION ALL SELECT n FROM ticks WHERE price > 4', 'venue = 1 OR price > 4'],
    ['SELECT * FROM ticks WHERE venue = 1 UNION ALL SELECT * FROM ticks WHERE venue = 2', 'venue IN (1, 2)'],
    ['SELECT n FROM ticks WHERE venue = 1 AND price > (SELECT AVG(price) FROM ticks)', null],
    ['SELECT x FROM (SELECT n AS x FROM ticks UNION SELECT venue FROM ticks) WHERE x < 2', 'n < 2 OR venue < 2'],
    ['SELECT a.n FROM ticks a JOIN ticks b ON a.n = b.n + 1 WHERE a.venue = 1', null],
  ])
    assert.equal(filtersOf(text).ticks, filter, text);
});

test("a Hamelin MATCH pushes its datasets' conditions", () => {
  const options = { language: 'hamelin', timeColumn: 'at' };
  const datasets = 'DEF low = FROM ticks | WHERE price < 2 AND open; DEF high = FROM ticks | WHERE price > 4;';
  const text = `${datasets} MATCH low+ high AGG c = count() BY symbol WITHIN 2d | WHERE symbol != 'B' AND c > 1`;
  assert.deepEqual(filtersOf(text, options), { ticks: "(price < 2 AND open = TRUE OR price > 4) AND symbol <> 'B'" });
  assert.ok(rowsOf(text, { ticks }, options).length > 0);
  assert.match(engine.explain(text, { ticks }, options).text, /where: price < 2 AND open OR price > 4$/m);

  const guarded = 'DEF a = FROM ticks | WHERE price > 1 | WHERE 8 / price > 2 | WHERE venue == 1; MATCH a+';
  assert.deepEqual(filtersOf(guarded, options), { ticks: 'price > 1 AND venue = 1' });
  const negated = 'SELECT n FROM ticks WHERE NOT COALESCE(price > 1, FALSE)';
  assert.deepEqual(filtersOf(negated), { ticks: null });

  const two = `DEF a = FROM logins | WHERE NOT ok; DEF b = FROM sales | WHERE total > 9;
    MATCH a+ b AGG c = count() BY user | WHERE user == 'ann' | SELECT c`;
  const { logins, sales } = engine.explain(two, { logins: [], sales: [] }, { language: 'hamelin' }).tables;
  assert.deepEqual(logins.columns, ['ok', 'timestamp', 'user']);
  assert.deepEqual([logins.filter, sales.filter], ["ok = FALSE AND user = 'ann'", "total > 9 AND user = 'ann'"]);
});

test('outer joins keep the rows that decide whether there is a partner', () => {
  const join = (kind, on, where) =>
    filtersOf(`SELECT t.n, v.id FROM ticks t ${kind} JOIN venues v ON t.venue = v.id AND ${on} WHERE ${where}`);
  assert.deepEqual(join('', 't.n > 9', 'v.region IS NULL'), { ticks: 'n > 9', venues: 'region IS NULL' });
  assert.deepEqual(join('LEFT', 't.n > 9', 'v.region IS NULL'), { ticks: null, venues: null });
  assert.deepEqual(join('LEFT', 'v.id > 0', 't.n > 9'), { ticks: 'n > 9', venues: 'id > 0' });
  assert.deepEqual(join('RIGHT', 'v.id > 0', 't.n IS NULL'), { ticks: null, venues: null });
  assert.deepEqual(join('FULL', 't.n > 9', 'v.id IS NULL'), { ticks: null, venues: null });
});

test('conditions become filter text, less the parts that it cannot say', () => {
  const twenty = Array.from({ length: 20 }, (_, i) => i).join(', ');
  for (const [where, filter] of [
    ['NOT (2 < price OR venue IN (0, 1))', 'price <= 2 AND venue NOT IN (0, 1)'],
    [`n NOT IN (${twenty})`, `n NOT IN (${twenty})`],
    ['venue = 1 AND price * 2 > 3 OR venue = 2', 'venue IN (1, 2)'],
    ['NOT (venue = 1 AND price * 2 > 3)', null],
    ['(venue = 1 OR open) AND price < venue', '(venue = 1 OR open = TRUE) AND price < venue'],
    ['size = 9007199254740993', 'size = 9007199254740993'],
    ['size = 9007199254740993.0', 'size = 9007199254740992.0'],
    [
      "at >= '2024-01-05' AND at < :end",
      "`at` >= TIMESTAMP '2024-01-05 00:00:00.000' AND `at` < TIMESTAMP '2024-01-07 00:00:00.000'",
    ],
    ["CAST(at AS date) = DATE '2024-01-02'", null],
    ['floor(price) = 2', null],
    ['CAST(price AS bigint) = 2', null],
    ['coalesce(price + 1, 5) = 5 OR venue = 1', null],
    ["symbol NOT LIKE '_!%' ESCAPE '!'", "symbol NOT LIKE '_!%' ESCAPE '!'"],
    ["symbol ILIKE 'a'", null],
    ['open IS NOT TRUE', 'open <> TRUE OR open IS NULL'],
    [':venue IS NULL OR venue = :venue', 'venue = 2'],
    ['venue IN (SELECT id FROM venues)', null],
  ]) {
    const params = { venue: 2, end: new Date('2024-01-07') };
    assert.equal(filtersOf(`SELECT n FROM ticks WHERE ${where}`, { params }).ticks, filter, where);
  }
});

test('seeded random queries give the same over pushed-down input', () => {
  const pick = random.pick;
  const condition = (tests, depth = 2) =>
    depth === 0 || random(3) === 0
      ? pick(tests)
      : `${pick(['', '', 'NOT '])}(${condition(tests, depth - 1)} ${pick(['AND', 'AND', 'OR'])} ${condition(tests, depth - 1)})`;
  const onKeys = [
    "symbol < 'O'",
    'symbol IS NULL',
    "symbol LIKE '%é'",
    'venue <> 1',
    'venue IN (0, NULL)',
    'venue % 2 = 0',
  ];
  const onRows = [...onKeys, 'price > 1', 'price <= venue', 'open', 'size > 9007199254740992', 'round(price) = 2'];
  let pushed = 0;
  for (let round = 0; round < 150; round++) {
    const source = pick(['ticks', `(SELECT * FROM ticks WHERE ${condition(onRows)})`]);
    const rows = pick(['', 'ALL ROWS PER MATCH WITH UNMATCHED ROWS']);
    const later = condition([...onKeys, ...onKeys, 'top > 3', 'm = 1', ...(rows ? onRows : [])]);
    const clause = `SELECT * FROM ${rises(source, rows, 'symbol, venue')}`;
    if (filtersOf(`${clause} WHERE ${later}`).ticks !== null) pushed++;
    // No condition passes a LIMIT, so this searches every partition.
    assert.deepEqual(
      rowsOf(`${clause} WHERE ${later}`, { ticks }),
      rowsOf(`SELECT * FROM (${clause} LIMIT 1000) WHERE ${later}`, { ticks }),
    );
  }
  assert.ok(pushed > 60, `only ${pushed} queries had a filter`);
});

test('a table needs no rows', () => {
  const text = `SELECT top FROM ${rises("(SELECT * FROM ticks WHERE at > '2024-01-05')")} WHERE symbol = 'A'`;
  const columns = ['at', 'symbol', 'n', 'price'];
  assert.deepEqual(engine.explain(text, { ticks: [] }).tables, {
    ticks: { columns, allColumns: false, filter: "`at` > '2024-01-05' AND symbol = 'A'" },
  });
  const typed = { AT: [], symbol: [], n: [], price: [], other: [] };
  assert.deepEqual(engine.explain(text, { ticks: typed }, { types: { at: 'date' } }).tables.ticks, {
    columns: columns.with(0, 'AT'),
    allColumns: false,
    filter: "`AT` > DATE '2024-01-05' AND symbol = 'A'",
  });
  const sums = 'SELECT * FROM t MATCH_RECOGNIZE (ALL ROWS PER MATCH PATTERN (A+) DEFINE A AS SUM(x) < 9)';
  assert.equal(engine.explain(sums, { t: [] }).conditions[0].runsOn, 'backtracking');
  assert.equal(engine.explain(sums, { t: [] }).tables.t.allColumns, true);
  const today = engine.explain('SELECT 1 FROM t WHERE d < current_date', { t: [] }, { now: 0 });
  assert.equal(today.tables.t.filter, "d < DATE '1970-01-01'");
});

test('without column names, a column that could be of two tables is pushed to neither', () => {
  const unknown = { columns: [], allColumns: true, filter: null };
  const explain = (text) => engine.explain(text, { a: [], b: [] }).tables;
  assert.deepEqual(explain('SELECT a.k FROM a JOIN b ON a.k = b.k WHERE x > 1'), { a: unknown, b: unknown });
  assert.deepEqual(explain('SELECT x FROM a AS t(x, y) WHERE x > 1'), { a: unknown });
});

test('explain reads no values of columns whose types it is told', () => {
  const row = { x: 'not a number' };
  const explanation = engine.explain('SELECT x FROM t WHERE x > 1', { t: [row] }, { types: { x: 'bigint' } });
  assert.equal(explanation.tables.t.filter, 'x > 1');
});

test('explain refuses what a query refuses', () => {
  assert.equal(failure(() => engine.explain('SELECT nope FROM ticks', { ticks })).code, 'unknown_column');
  assert.equal(failure(() => engine.explain('SELECT FROM', {})).code, 'syntax_error');
});

test('a pushed filter stays within the limits of filters', () => {
  const long = engine.explain('SELECT 1 FROM t WHERE a = :p AND b = 1', { t: [] }, { params: { p: 'x'.repeat(2e6) } });
  assert.equal(long.tables.t.filter, 'b = 1');
  let where = 'a = 0';
  for (let i = 1; i <= 100; i++) where = `a < ${i} OR b > ${i} AND (${where})`;
  engine.filter.toPsql(
    engine.explain(`SELECT 1 FROM t WHERE c = 1 AND (${where.replace('(a = 0)', 'a = 0')})`, { t: [] }).tables.t.filter,
  );
});

test('partitions that a later WHERE rules out are not searched', async () => {
  const own = await createEngine();
  const seen = new Set();
  own.defineFunction('note', { args: ['varchar'], returns: 'boolean', call: (symbol) => Boolean(seen.add(symbol)) });
  const text = (source, where) => `SELECT symbol, s FROM ${source} MATCH_RECOGNIZE (
    PARTITION BY symbol ORDER BY n MEASURES FIRST(n) AS s PATTERN (A B) DEFINE B AS note(LAST(A.symbol))) ${where}`;
  for (const source of ['ticks', '(SELECT * FROM ticks JOIN venues ON venue = id)']) {
    const all = own.query(text(source, ''), { ticks, venues }).matches();
    seen.clear();
    const some = own.query(text(source, "WHERE lower(symbol) = 'b'"), { ticks, venues }).matches();
    assert.deepEqual([...seen], ['B']);
    assert.deepEqual(
      some,
      all.filter(({ partition }) => partition.symbol === 'B'),
    );
  }
});

test('dropping partitions raises no error, and splits no partition', async () => {
  const own = await createEngine();
  own.defineFunction('picky', { args: ['double'], returns: 'boolean', call: (k) => k > 0 || assert.fail('zero') });
  const pairs = (where, k) =>
    own
      .query(
        `SELECT c FROM t MATCH_RECOGNIZE (PARTITION BY k MEASURES COUNT(*) AS c PATTERN (A B) DEFINE A AS TRUE) WHERE ${where}`,
        {
          t: { k },
        },
      )
      .toArray();
  assert.deepEqual(pairs('1 / k > 0', [0, 1, 1]), [{ c: 2 }]);
  assert.deepEqual(pairs('picky(k)', [0, 1, 1]), [{ c: 2 }]);
  assert.equal(failure(() => pairs('1 / k > 0', [0, 0])).code, 'division_by_zero');
  assert.deepEqual(pairs('atan2(k, -1) > 0', [0, -0]), [{ c: 2 }]);
});

test('what a Hamelin MATCH implies is shown by name', () => {
  const { plan, readsClock } = engine.explain('MATCH t+ | SELECT ip', { t: [] }, { language: 'hamelin' });
  assert.deepEqual([plan.details['order by'], plan.details['of the first row']], [['timestamp'], ['ip']]);
  assert.equal(readsClock, false);
  assert.equal(engine.explain('FROM t | WITHIN -1h', { t: [] }, { language: 'hamelin' }).readsClock, true);
});

test('a byte-order mark does not shift the texts of a plan', () => {
  const { text } = engine.explain("\uFEFFSELECT n + 1 FROM ticks WHERE symbol > 'é'", { ticks });
  assert.match(text, /- computes: n \+ 1\n.*- where: symbol > 'é'\n/s);
});
