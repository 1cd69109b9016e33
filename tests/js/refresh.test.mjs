import assert from 'node:assert/strict';
import { test } from 'node:test';
import { comparable, engine, failure, seededRandom } from './support.mjs';

const changed = { from: '2024-05-01 10:00', to: '2024-05-01 11:00' };
const plan = (text, options) => engine.planRefresh(text, { changed, ...options });
const hamelin = { language: 'hamelin' };
const ranges = (text, options) => {
  const { queryRange, replaceRange } = plan(text, options);
  return [queryRange.from, queryRange.to, replaceRange.from, replaceRange.to];
};
const at = (time) => new Date(`2024-05-01T${time}Z`);

function sql({
  from = 't',
  order = 'ts',
  measures = 'FIRST(ts) AS began',
  rows = '',
  skip = 'AFTER MATCH SKIP TO NEXT ROW',
  pattern = 'A B+',
  within = "WITHIN INTERVAL '5' MINUTE",
  define = "A AS kind = 'a', B AS kind <> 'a'",
} = {}) {
  return `SELECT * FROM ${from} MATCH_RECOGNIZE (PARTITION BY g ORDER BY ${order}
    MEASURES ${measures} ${rows} ${skip} PATTERN (${pattern}) ${within} DEFINE ${define})`;
}
const kinds = "DEF a = FROM t | WHERE kind == 'a'; DEF b = FROM t | WHERE kind == 'b';";

test('both ranges are widened by the bound', () => {
  const expected = {
    queryRange: { from: at('09:55'), to: at('11:05') },
    replaceRange: { from: at('09:55'), to: at('11:00') },
  };
  assert.deepEqual(plan(sql()), { ...expected, timeColumns: { t: 'ts' }, startColumn: 'began' });
  assert.deepEqual(plan('MATCH t u+ WITHIN :w * 1m', { ...hamelin, params: { w: 5 } }), {
    ...expected,
    timeColumns: { t: 'timestamp', u: 'timestamp' },
    startColumn: 'timestamp',
  });
  assert.deepEqual(ranges(sql({ order: 'ts DESC' })), ['09:55', '11:05', '10:00', '11:05'].map(at));
});

test('the ends can be written in any way, and come back in the type of the key', () => {
  for (const spell of [(time) => time, Number, (time) => time.toISOString()])
    assert.deepEqual(plan(sql(), { changed: { from: spell(at('10:00')), to: spell(at('11:00')) } }), plan(sql()));
  const numeric = (from, to, types) => ranges(sql({ within: 'WITHIN 5' }), { changed: { from, to }, types });
  assert.deepEqual(numeric(100, 110), [95, 115, 95, 110]);
  assert.deepEqual(numeric(5, 5, { ts: 'bigint' }), [0, 10, 0, 5]);
  assert.deepEqual(numeric(100, Infinity), [95, Infinity, 95, Infinity]);
  assert.deepEqual(numeric(7n, 2n ** 63n - 2n), [2n, 2n ** 63n - 1n, 2n, 2n ** 63n - 2n]);
  const micros = { from: '2024-05-01 10:00:00.000500', to: '2024-05-01 10:00:00.000600' };
  assert.deepEqual(ranges(sql(), { changed: micros }), ['09:55', '10:05:00.001', '09:55', '10:00:00.001'].map(at));
});

test('the ranges take in starts and rows that a plain sum or difference would miss', () => {
  for (const [order, bound, start, last] of [
    ['ts', '0.3', 0.1, 0.4],
    ['ts DESC', "INTERVAL '1' MONTH", new Date('2023-03-31T11:00Z'), new Date('2023-02-28T12:00Z')],
    ['ts DESC', "INTERVAL '1' MONTH", new Date('2023-02-28T23:00Z'), new Date('2023-01-30T12:00Z')],
  ]) {
    const text = sql({ order, within: `WITHIN ${bound}` });
    assert.equal(engine.query(text, { t: { g: [1, 1], ts: [start, last], kind: ['a', 'b'] } }).numRows, 1);
    const { from, to } = plan(text, { changed: { from: last, to: last } }).replaceRange;
    assert.ok(from <= start && start <= to, text);
  }
  const endOfJanuary = { from: '2023-01-30 23:00', to: '2023-01-31 01:00' };
  const { queryRange } = plan(sql({ within: "WITHIN INTERVAL '1' MONTH" }), { changed: endOfJanuary });
  assert.ok(queryRange.to >= new Date('2023-02-28T23:00Z'));
});

test('a bad change is an error', () => {
  for (const bad of [
    undefined,
    {},
    { from: changed.from },
    { ...changed, until: 1 },
    { from: new Date(Number.NaN), to: 1 },
    { from: null, to: 1 },
    { from: '', to: changed.to },
    { from: 'soon', to: changed.to },
    { from: changed.to, to: changed.from },
  ])
    assert.equal(failure(() => plan(sql(), { changed: bad })).phase, 'input', JSON.stringify(bad));
  assert.match(failure(() => plan(sql({ within: 'WITHIN 5' }))).message, /does not suit `changed`/);
  assert.equal(failure(() => plan(sql(), { tables: { t: [{ ts: at('10:00') }] } })).code, 'unknown_column');
});

test('what cannot be patched is refused with its reason, and still runs', () => {
  const t = [{ g: 1, ts: at('10:00'), timestamp: at('10:00'), other: at('10:00'), kind: 'a', n: 1 }];
  const match = (rest) => [`${kinds} MATCH a b ${rest}`, hamelin];
  const define = (condition) => sql({ define: `B AS ${condition}` });
  const measure = (value) => sql({ measures: `FIRST(ts) AS began, ${value} AS m` });
  const start = (value, more) => sql({ measures: `${value} AS began`, ...more });
  const cases = {
    'no bound': [sql({ within: '' }), match(''), 'SELECT ts FROM t', `${sql()} UNION ALL SELECT g, ts FROM t`],
    'not the time column': [[sql({ order: 'other, ts' }), { timeColumn: 'ts' }], match('SORT other WITHIN 5m')],
    "not a table's time column": [
      sql({ order: "date_trunc('hour', ts)" }),
      ['DEF a = FROM t | SET timestamp = timestamp + 1h; MATCH a WITHIN 5m', hamelin],
      sql({ from: `(${sql({ measures: "LAST(ts) AS ts, 'a' AS kind" })})` }),
    ],
    'the present time': [
      define('ts < now()'),
      `${sql()} WHERE began > CURRENT_DATE`,
      sql({ from: '(SELECT * FROM t WHERE ts < sysdate)' }),
      match('WITHIN 5m | WHERE timestamp > today()'),
      match('WITHIN 5m | WITHIN -1h'),
    ],
    'skip mode': ['', 'AFTER MATCH SKIP PAST LAST ROW', 'AFTER MATCH SKIP TO LAST B'].map((skip) => sql({ skip })),
    'no column with the time': [
      ...['LAST(ts)', 'B.ts', 'FIRST(B.ts)', 'FIRST(ts, 1)', 'MAX(ts)', 'FIRST(other)'].map((each) => start(each)),
      ...["FIRST(ts) + INTERVAL '1' DAY", 'MIN(ts) FILTER (WHERE n > 1)', 'MIN(B.ts)'].map((each) => start(each)),
      start('A.ts', { pattern: 'A+ B' }),
      start('A.ts', { pattern: 'A B A' }),
      start('FIRST(A.ts)', { pattern: 'A? B' }),
      start('MIN(ts)', { order: 'ts DESC' }),
      start('COUNT(*)', { rows: 'ALL ROWS PER MATCH' }),
      `SELECT g FROM (${sql()})`,
      match('WITHIN 5m | DROP timestamp'),
      match('AGG timestamp = last(timestamp) WITHIN 5m'),
      match('WITHIN 5m | SET timestamp = timestamp@1h'),
    ],
    'empty match': [sql({ pattern: 'A? B*' }), sql({ pattern: 'A? B*', rows: 'ALL ROWS PER MATCH' })],
    UNMATCHED: [sql({ rows: 'ALL ROWS PER MATCH WITH UNMATCHED ROWS' })],
    TIMEOUT: [sql({ rows: 'ONE ROW PER MATCH SHOW TIMEOUT MATCHES' })],
    PREV: [define('n > PREV(n)'), measure('PREV(FIRST(n))'), measure('LAG(n)'), match('AGG m = prev(n) WITHIN 5m')],
    NEXT: [define('n > NEXT(n)'), measure('NEXT(n, 2)')],
    anchor: ['^ A B', 'A B $', '(^ | A) B', 'A ($ | B)'].map((pattern) => sql({ pattern })),
    MATCH_NUMBER: [measure('MATCH_NUMBER()'), measure('SUM(MATCH_NUMBER())'), define('MATCH_NUMBER() < 3')],
    'an aggregate': [
      `SELECT began, COUNT(*) FROM (${sql()}) GROUP BY began`,
      match('WITHIN 5m | AGG count()'),
      sql({ from: '(SELECT g, ts, MAX(kind) AS kind FROM t GROUP BY g, ts)' }),
    ],
    LIMIT: [`${sql()} LIMIT 3`, `${sql()} OFFSET 3`, sql({ from: '(TABLE t LIMIT 9)' }), match('WITHIN 5m | LIMIT 3')],
    JOIN: [`SELECT began FROM (${sql()}) AS m JOIN t ON m.g = t.g`],
    'a window': [`SELECT began, rank() OVER (ORDER BY began) FROM (${sql()})`],
    'a subquery': [define('n > (SELECT AVG(n) FROM t)')],
    VALUES: [`${sql()} UNION ALL VALUES (1, TIMESTAMP '2024-05-01')`],
    'both `ts` and `other`': [`${sql()} UNION ALL ${start('FIRST(other)', { order: 'other' })}`],
  };
  for (const [reason, queries] of Object.entries(cases)) {
    for (const [text, options] of queries.map((each) => [each].flat())) {
      for (const tables of [undefined, { t }]) {
        const { code, message } = failure(() => plan(text, { ...options, tables }));
        assert.ok(code === 'not_refreshable' && message.split('\n')[0].includes(reason), `${text}\n${message}`);
      }
      assert.ok(engine.query(text, { t }, options).columns.length > 0);
    }
  }
  const text = define('n > PREV(n)');
  const { start: from, end } = failure(() => plan(text)).span;
  assert.equal(text.slice(from, end), 'PREV(n)');
});

test('what depends on unknown columns is refused until `tables` tells them', () => {
  const tables = { t: [{ g: 1, ts: at('10:00'), kind: 'a' }], u: [{ g: 1, ts: at('10:00'), kind: 'a' }] };
  for (const [text, options, expected] of [
    [sql({ from: '(TABLE t UNION ALL TABLE u)' }), {}, { t: 'ts', u: 'ts' }],
    ['MATCH t t SORT ts WITHIN 5m', hamelin, { t: 'ts' }],
  ]) {
    assert.equal(failure(() => plan(text, options)).code, 'not_refreshable');
    assert.deepEqual(plan(text, { ...options, tables }).timeColumns, expected);
  }
});

const DAY = 86_400_000;
/** Each has a key for every whole number, and bounds that span a few of them. */
const timelines = {
  minutes: { type: 'timestamp', key: (i) => new Date(i * 60_000), sql: "INTERVAL '5' MINUTE", hamelin: '5m' },
  integers: { type: 'bigint', key: (i) => i - 30, sql: '4', hamelin: '4.5' },
  fractions: { type: 'double', key: (i) => (i - 20) / 10, sql: '0.3', hamelin: '0.7' },
  'ends of months': {
    type: 'timestamp',
    key: (i) => new Date(Date.UTC(2023, Math.floor(i / 12), 27) + (i % 12) * 0.43 * DAY),
    sql: "INTERVAL '1' MONTH",
    hamelin: '1mon',
  },
};

function queriesOver({ sql: bound, hamelin: short }, order) {
  const clause = (parts) =>
    sql({ order: `timestamp ${order}`, within: `WITHIN ${bound}`, measures: values(), ...parts });
  const values = (start = 'FIRST(timestamp)') => `${start} AS began, array_agg(id) AS ids`;
  const tail = `AGG n = count(), total = sum(id) BY g SORT timestamp ${order} WITHIN ${short}`;
  const inner = clause({
    order: 'timestamp',
    measures: 'A.timestamp AS timestamp, LAST(id) AS id, LAST(kind) AS kind',
  });
  const anything = 'A AS id > 0, B AS id > 0';
  return [
    ...[
      clause(),
      clause({ pattern: 'A B*', define: anything, measures: values('A.timestamp') }),
      clause({ pattern: '(A | B)+? B{2}', measures: values(`${order ? 'MAX' : 'MIN'}(timestamp)`) }),
      clause({
        pattern: 'A+ B',
        define: 'B AS id > LAST(id, 1) AND SUM(id) % 3 > 0',
        measures: values('FIRST(A.timestamp)'),
      }),
      clause({ pattern: '{- A? -} B*', rows: 'ALL ROWS PER MATCH OMIT EMPTY MATCHES' }),
      clause({ from: `(${inner})`, pattern: 'A B*', define: anything }),
      clause({ from: '(SELECT g, id, kind, timestamp FROM t UNION ALL SELECT g, id, kind, timestamp FROM u)' }),
      `SELECT DISTINCT g, began AS since FROM (${clause({ from: '(SELECT * FROM t WHERE id % 5 > 0)' })}) ORDER BY g`,
      `${clause()} UNION ALL ${clause({ from: 'u', order: 'timestamp DESC' })}`,
    ].map((text) => [text, {}]),
    ...[
      `${kinds} MATCH a+ b? ${tail} | WHERE n > 1 | SORT n`,
      `${kinds} MATCH (a b?)* ${tail}`,
      `${kinds} DEF c = FROM t | SET id = -id | WHERE kind == 'c'; MATCH c? a* u+ ${tail} | SELECT total, t0 = timestamp`,
      `${kinds} DEF runs = MATCH a+ b? ${tail}; MATCH runs+ b? ${tail} | SELECT timestamp, total`,
      `DEF x = FROM t | SET g = id % 2; MATCH x+ t ${tail}`,
    ].map((text) => [text, hamelin]),
  ];
}

for (const [name, timeline] of Object.entries(timelines)) {
  test(`a refreshed result equals a full recomputation, over ${name}`, () => {
    const random = seededRandom(name.length);
    const types = { timestamp: timeline.type, g: 'double', id: 'double', kind: 'varchar' };
    let lastId = 0;
    const rowAt = (timestamp) => ({ timestamp, g: random(2), id: ++lastId, kind: random.pick('aabbc') });
    const within = (value, { from, to }) => value !== null && value >= from && value <= to;
    const mapTables = (tables, change) => ({ t: change(tables.t), u: change(tables.u) });

    for (const [text, language] of ['', 'DESC'].flatMap((order) => queriesOver(timeline, order))) {
      const options = { ...language, types };
      const prepared = engine.prepare(text, options);
      const fill = () => [rowAt(null), ...Array.from({ length: 70 }, () => rowAt(timeline.key(random(72))))];
      let tables = { t: fill(), u: fill() };
      let stored = prepared.run(tables).toArray();
      let kept = 0;
      for (let round = 0; round < 12; round++) {
        const first = random(72);
        const keys = Array.from({ length: 1 + random(3) }, (_, i) => timeline.key(first + i)).sort((a, b) => a - b);
        const change = { from: keys[0], to: keys.at(-1) };
        const edit = (row) => random.pick([[], [rowAt(row.timestamp)], [{ ...row, timestamp: random.pick(keys) }]]);
        tables = mapTables(tables, (rows) => [
          ...rows.flatMap((row) => (within(row.timestamp, change) ? edit(row) : [row])),
          rowAt(random.pick(keys)),
        ]);

        const { queryRange, replaceRange, startColumn } = engine.planRefresh(text, { ...options, changed: change });
        const input = mapTables(tables, (rows) => rows.filter((row) => within(row.timestamp, queryRange)));
        const isReplaced = (row) => within(row[startColumn], replaceRange);
        const fresh = prepared.run(input).toArray().filter(isReplaced);
        stored = stored.filter((row) => !isReplaced(row));
        kept += stored.length;
        stored.push(...fresh);
        const full = prepared.run(tables).toArray();
        assert.deepEqual(comparable(stored), comparable(full), `${text}\n${JSON.stringify(change)}`);
      }
      assert.ok(kept > 0, text);
    }
  });
}
