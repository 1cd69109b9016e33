// Small changes to a workload's data or text, which should cost what their extra work costs and no more.
import assert from 'node:assert/strict';
import { createEngine } from 'rowrex';
import { checksum } from './checksum.mjs';
import { queryMs, residentMs, toRows } from './forms.mjs';
import { count, medianMs, ratio, table } from './timing.mjs';
import { names, tables, workloads } from './workloads.mjs';

/** @param {string} sql @param {string | RegExp} from @param {string} to @returns {string} */
function respell(sql, from, to) {
  const changed = sql.replaceAll(from, to);
  assert.notEqual(changed, sql, `no ${from} in the query`);
  return changed;
}

const dateAt = (seconds) => new Date(Date.UTC(2024, 0, 1) + seconds * 1000);
const withNulls = (values) => Array.from(values, (value, row) => (row % 97 === 13 ? null : value));
const unusedColumns = (values) => Object.fromEntries(names('unused', 50).map((name) => [name, values]));
const asDates = ({ ts }) => ({ ts: Array.from(ts, dateAt) });

/** By workload: a name, the columns that change, and what changes in the text. */
const otherData = {
  'v-shape': [
    ['times as `Date`', asDates],
    ['times as ISO 8601 text', ({ ts }) => ({ ts: Array.from(ts, (seconds) => dateAt(seconds).toISOString()) })],
    ['times as `BigInt64Array`', ({ ts }) => ({ ts: BigInt64Array.from(ts, (seconds) => BigInt(+dateAt(seconds))) })],
    ['numbers in plain arrays', ({ ts, price }) => ({ ts: Array.from(ts), price: Array.from(price) })],
    ['1% of prices NULL', ({ price }) => ({ price: withNulls(price) })],
    ['1% of keys and times NULL', ({ symbol, ts }) => ({ symbol: withNulls(symbol), ts: withNulls(ts) })],
    [
      'three partition keys',
      ({ symbol }) => ({
        venue: symbol.map((name) => name.at(-1)),
        desk: Int32Array.from(symbol, (name) => name.length),
      }),
      ['BY symbol', 'BY venue, desk, symbol'],
    ],
    ['two sort keys', ({ ts }) => ({ day: ts.map((seconds) => seconds / 86_400) }), ['BY ts', 'BY day, ts']],
    [
      'newest row first',
      (t) => Object.fromEntries(Object.entries(t).map(([name, values]) => [name, values.toReversed()])),
    ],
    ['a partition a row, by number', ({ ts }) => ({ symbol: ts.map((row) => Math.imul(row, 0x9e3779b1)) })],
    ['a partition a row, by text', ({ ts }) => ({ symbol: names('SYM', ts.length) })],
    ['50 unused columns', ({ symbol }) => unusedColumns(symbol)],
  ],
  sequence: [['1% of categories NULL', ({ category }) => ({ category: withNulls(category) })]],
  funnel: [['times as `Date`', asDates, ['1800', "INTERVAL '30' MINUTE"]]],
  'running-sum': [['1% of quantities NULL', ({ qty }) => ({ qty: withNulls(qty) })]],
};

const vShapeAsWindow = `SELECT symbol, started, top, bottom, recovered FROM (
  SELECT symbol, started OVER w AS started, top OVER w AS top, bottom OVER w AS bottom, recovered OVER w AS recovered
  FROM t WINDOW w AS (
    PARTITION BY symbol ORDER BY ts
    MEASURES FIRST(S.ts) AS started, FIRST(S.price) AS top, LAST(D.price) AS bottom, LAST(U.price) AS recovered
    ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING
    PATTERN (S D+ U+) DEFINE D AS price < PREV(price), U AS price > PREV(price)))
  WHERE started IS NOT NULL`;
const step = /([DU]) AS price ([<>]) PREV\(price\)/g;
const category = /category = ('\w')/g;

/** By workload: a name, and what to replace with what. Each must give the same rows. */
const otherSpellings = {
  'v-shape': [
    ['flipped comparison', 'price < PREV(price)', 'PREV(price) > price'],
    ['qualified names', step, '$1 AS $1.price $2 PREV($1.price, 1)'],
    ['`LAST(price)`', step, '$1 AS LAST(price) $2 PREV(LAST($1.price))'],
    ['`LAST(price, 1)` for `PREV(price)`', 'PREV(price)', 'LAST(price, 1)'],
    ['a difference', step, '$1 AS price - PREV(price) $2 0'],
    ['`SIGN`', step, '$1 AS SIGN(price - PREV(price)) $2 0'],
    ['`NOT`', 'price < PREV(price)', 'NOT (price >= PREV(price))'],
    ['`CASE`', step, '$1 AS CASE WHEN price $2 PREV(price) THEN 1 ELSE 0 END = 1'],
    ['`CASE` of texts', step, "$1 AS CASE WHEN price $2 PREV(price) THEN 'yes' ELSE 'no' END = 'yes'"],
    ['`IS TRUE`', step, '$1 AS (price $2 PREV(price)) IS TRUE'],
    ['`D D*` for `D+`', 'D+ U+', 'D D* U{1,}'],
    ['a subquery', 'FROM t', 'FROM (SELECT symbol, ts, price FROM t WHERE qty > 0)'],
    ['`WITH`', 'SELECT * FROM t', 'WITH ticks AS (SELECT * FROM t) SELECT * FROM ticks'],
    [
      '`LAG` in a subquery',
      /FROM t(.*)PREV\(price\)(.*)PREV\(price\)/gs,
      'FROM (SELECT *, LAG(price) OVER (PARTITION BY symbol ORDER BY ts) AS was FROM t)$1was$2was',
    ],
    ['`WINDOW` form', /^.+$/gs, vShapeAsWindow],
  ],
  sequence: [
    ['`IN`', category, "category IN ($1, 'Z')"],
    ['`BETWEEN`', category, 'category BETWEEN $1 AND $1'],
    ['`LIKE`', category, 'category LIKE $1'],
    ['`UPPER`', category, 'UPPER(category) = $1'],
    ['`IS NOT DISTINCT FROM`', category, 'category IS NOT DISTINCT FROM $1'],
    ['`COUNT(A.*)`, `MIN(A.ts)`', /FIRST\(A.ts\)(.*)COUNT\(A.ts\)/g, 'MIN(A.ts)$1COUNT(A.*)'],
    ['`A A*` for `A+`', 'A+ B+', 'A A* (B | B B)+'],
  ],
  sessions: [
    ['`BETWEEN`', 'ts - PREV(ts) <= 300', 'ts BETWEEN PREV(ts) AND PREV(ts) + 300'],
    ['`COALESCE`', 'PREV(ts)', 'COALESCE(PREV(ts), ts)'],
  ],
  funnel: [
    ['a sum for the difference', 'ts - V.ts <= 1800', 'ts <= FIRST(ts) + 1800'],
    ['`WITHIN`', /\s+DEFINE.*/gs, " WITHIN 1800 DEFINE V AS event = 'view', C AS event = 'cart', B AS event = 'buy')"],
  ],
  'running-sum': [['unqualified, flipped', 'SUM(A.qty) <= 1000', '1000 >= SUM(qty)']],
  rebound: [['`FIRST(price)`', 'S.price', 'FIRST(price)']],
};

export async function dataCliffs({ rows }) {
  const engine = await createEngine();
  const print = table('Other data', [
    'Workload',
    'Change',
    'Result rows',
    'Columns (ms)',
    'Over unchanged',
    'Resident (ms)',
    'Over unchanged',
  ]);
  for (const [name, changes] of Object.entries(otherData)) {
    const columns = tables[workloads[name].table](rows);
    let unchanged;
    for (const [title, change, respelling] of [['none', () => ({})], ...changes]) {
      const sql = respelling ? respell(workloads[name].sql, ...respelling) : workloads[name].sql;
      const t = { ...columns, ...change(columns) };
      const times = [await queryMs(engine, sql, t), await residentMs(engine, sql, t)];
      unchanged ??= times;
      const cells = times.flatMap((ms, form) => [ms, ratio(ms, unchanged[form])]);
      print([name, title, count(engine.query(sql, { t }).numRows), ...cells]);
    }
  }
}

export async function wideRows({ rows }) {
  const engine = await createEngine();
  const print = table(`The V-shape over ${count(rows / 10)} row objects`, ['Unused columns', 'Time (ms)']);
  const columns = tables.ticks(rows / 10);
  for (const unused of [{}, unusedColumns(columns.qty)]) {
    const t = toRows({ ...columns, ...unused });
    const ms = await medianMs(() => engine.query(workloads['v-shape'].sql, { t }).toArray());
    print([count(Object.keys(unused).length), ms]);
  }
}

export async function spellings({ rows }) {
  const engine = await createEngine();
  const print = table('Other spellings, over a resident table', [
    'Workload',
    'Spelling',
    'Time (ms)',
    'Over the first',
  ]);
  for (const [name, changes] of Object.entries(otherSpellings)) {
    const { table: source, sql: original } = workloads[name];
    const t = engine.table(tables[source](rows));
    const rowsOf = (sql) => checksum(engine.query(sql, { t }).toColumns());
    const [expected, originalMs] = [rowsOf(original), await queryMs(engine, original, t)];
    print([name, 'as in the workloads', originalMs, '']);
    for (const [title, from, to] of changes) {
      const sql = respell(original, from, to);
      assert.equal(rowsOf(sql), expected, `${name} with ${title}`);
      const ms = await queryMs(engine, sql, t);
      print([name, title, ms, ratio(ms, originalMs)]);
    }
    t.dispose();
  }
}
