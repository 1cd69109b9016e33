import assert from 'node:assert/strict';
import { test } from 'node:test';
import { byKey, expectedRows, randomClause, randomRows } from './pattern-oracle.mjs';
import { engine, failure, seededRandom } from './support.mjs';

const valuesOf = (result) => result.toArray().map(Object.values);
const asColumns = (rows) => Object.fromEntries(Object.keys(rows[0]).map((key) => [key, rows.map((row) => row[key])]));

function* cut(rows, random, longest) {
  for (let begin = 0, end; begin < rows.length; begin = end) {
    end = begin + 1 + random(longest);
    yield rows.slice(begin, end);
  }
}

function streamed(sql, pushes, options) {
  const stream = engine.stream(sql, options);
  return [...[...pushes].flatMap((push) => stream.push(push).toArray()), ...stream.end()];
}

const batch = (sql, t, options) => engine.query(sql, { t }, options).toArray();
const words = (pattern, rest = '') =>
  `SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES LISTAGG(CLASSIFIER(), '') AS word PATTERN (${pattern}) ${rest}
   DEFINE ${[...new Set(pattern.match(/[A-D]/g))].map((name) => `${name} AS e = '${name}'`).join(', ')})`;
/** What each row of a word settles, and then the end. */
function stepsOf(sql, word) {
  const stream = engine.stream(sql);
  return [...[...word].map((e, ts) => stream.push({ ts, e })), stream.end()].map((result) => valuesOf(result).join());
}

test('each push gives just the rows that no later one could change', () => {
  const random = seededRandom(7);
  let early = 0;
  for (let round = 0; round < 1500; round++) {
    const clause = randomClause(random);
    const rows = randomRows(random, 1 + random(30), 1 + random(3));
    const stream = engine.stream(clause.sql, { limits: round % 5 === 0 ? { dfaCacheBytes: 0 } : {} });
    const seen = [];
    const output = [];
    const check = (growing) => {
      const expected = Object.values(byKey(seen)).flatMap((own) => expectedRows(clause, own, seen.at(-1).ts, growing));
      assert.deepEqual(byKey(output), byKey(expected), `${clause.sql}\n${JSON.stringify(seen)}`);
    };
    for (const push of cut(rows, random, 1 + (round % 6))) {
      seen.push(...push);
      output.push(...stream.push(round % 2 ? push : asColumns(push)));
      check(true);
    }
    early += output.length;
    output.push(...stream.end());
    check(false);
  }
  assert.ok(early > 3000, `${early}`);
});

test('every cut gives the batch result, in all output modes and with NEXT', () => {
  const random = seededRandom(8);
  for (let round = 0; round < 250; round++) {
    const { pattern } = randomClause(random);
    const rows = randomRows(random, 6, 2);
    const sql = `SELECT k, n, x, c, s, n + 1 AS m FROM (SELECT *, v * 2 AS w FROM t WHERE id <> 3) MATCH_RECOGNIZE (
      PARTITION BY k ORDER BY ts, id
      MEASURES MATCH_NUMBER() AS n, ${random.pick(['NEXT(v, 2)', 'PREV(FIRST(w))', 'NEXT(FIRST(v))'])} AS x,
               CLASSIFIER() AS c, FINAL SUM(w) AS s
      ${random.pick(['ONE ROW PER MATCH', ...['SHOW EMPTY MATCHES', 'OMIT EMPTY MATCHES', 'WITH UNMATCHED ROWS'].map((mode) => `ALL ROWS PER MATCH ${mode}`)])}
      AFTER MATCH SKIP ${random.pick(['PAST LAST ROW', 'TO NEXT ROW'])}
      PATTERN (${pattern.text}) ${random.pick(['', 'WITHIN 3'])}
      DEFINE ${pattern.define} ${random.pick(['', 'AND v <= NEXT(v)', 'AND NEXT(FIRST(v), 2) IS DISTINCT FROM 1'])}
    ) WHERE s IS DISTINCT FROM 4`;
    const expected = byKey(batch(sql, rows));
    for (let cuts = 0; cuts < 32; cuts++) {
      const pushes = [[]];
      for (const [index, row] of rows.entries()) {
        pushes.at(-1).push(row);
        if ((cuts >> index) & 1) pushes.push([]);
      }
      assert.deepEqual(byKey(streamed(sql, pushes)), expected, sql);
    }
  }
});

test('long streams with many keys, disorder and refused pushes give the batch result', () => {
  const random = seededRandom(9);
  for (let round = 0; round < 12; round++) {
    const clause = randomClause(random, { bounded: round % 3 > 0 });
    const sql = clause.sql
      .replace(/WITHIN (\d)/, 'WITHIN $100')
      .replace('MATCH_NUMBER()', round % 2 ? 'MATCH_NUMBER()' : '1')
      .replace('MEASURES', 'MEASURES 1 / (LAST(v) + 1) AS ratio, LAST(tags) AS tags,');
    const sorted = randomRows(random, 50_000).map((row) => ({
      ...row,
      k: `k${(row.id >> 4) + random(round * 4 + 1)}`,
    }));
    const allowedLateness = round % 4 === 1 ? 20 : undefined;
    const lags = sorted.map(({ ts }) => ts + random(allowedLateness ?? 1));
    const rows = sorted.toSorted((a, b) => lags[a.id] - lags[b.id]);
    const stream = engine.stream(sql, { allowedLateness });
    const output = [];
    for (const push of cut(rows, random, 400)) {
      if (output.length > 0 && random(10) === 0)
        assert.equal(failure(() => stream.push([...push, { ...push[0], ts: -50 }])).code, 'late_row');
      output.push(...stream.push(push));
    }
    assert.deepEqual(byKey([...output, ...stream.end()]), byKey(batch(sql, rows)), sql);
  }
});

test('a match waits for as long as a preferred one may complete', () => {
  assert.deepEqual(stepsOf(words('A B C D | A B'), 'ABCA'), ['', '', '', 'AB', '']);
  assert.deepEqual(stepsOf(words('A B C D | A B'), 'ABCD'), ['', '', '', 'ABCD', '']);
  assert.deepEqual(stepsOf(words('A B | A B C D'), 'ABC'), ['', 'AB', '', '']);
  assert.deepEqual(stepsOf(words('A+'), 'AA'), ['', '', 'AA']);
  assert.deepEqual(stepsOf(words('A+?'), 'AA'), ['A', 'A', '']);
  assert.deepEqual(stepsOf(words('A B $ C | A'), 'A'), ['A', '']);
  assert.deepEqual(stepsOf(words('A B').replace("e = 'A'", "NEXT(e) = 'B'"), 'AB'), ['', 'AB', '']);
  assert.deepEqual(stepsOf(words('A B').replace("e = 'B'", "NEXT(e) = 'C'"), 'ABC'), ['', '', 'AB', '']);
});

const unpaid = `SELECT * FROM orders MATCH_RECOGNIZE (
  PARTITION BY id ORDER BY at MEASURES MATCH_TIMED_OUT() AS late ONE ROW PER MATCH SHOW TIMEOUT MATCHES
  PATTERN (O P) WITHIN INTERVAL '15' MINUTE DEFINE O AS e = 'order', P AS e = 'pay')`;
const minute = (count) => new Date(count * 60_000);

test('time closes the windows of idle partitions, whether a row or advanceTo brings it', () => {
  const stream = engine.stream(unpaid);
  assert.equal(stream.advanceTo(minute(0)).numRows, 0);
  assert.equal(failure(() => stream.push({ id: 0, at: minute(-1), e: 'order' })).code, 'late_row');
  stream.push([1, 2, 3].map((id) => ({ id, at: minute(id), e: 'order' })));
  assert.deepEqual(valuesOf(stream.advanceTo(minute(16))), []);
  assert.deepEqual(valuesOf(stream.advanceTo(minute(16).getTime() + 1)), [[1, true]]);
  assert.deepEqual(valuesOf(stream.advanceTo('1970-01-01')), []);
  assert.deepEqual(valuesOf(stream.push({ id: 3, at: minute(18), e: 'pay' })), [
    [3, false],
    [2, true],
  ]);
  assert.match(failure(() => stream.advanceTo(null)).message, /needs a time/);
  assert.match(failure(() => stream.advanceTo('soon')).message, /`advanceTo`.*soon/);
  assert.equal(stream.end().numRows, 0);
  assert.equal(failure(() => stream.push([])).code, 'stream_ended');
});

const ids = (order, rest = '') =>
  `SELECT k, id FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ${order} ALL ROWS PER MATCH PATTERN (A) ${rest})`;
const numbered = (values, k = () => 1) => values.map((ts, id) => ({ id, ts, k: k(id) }));

test('allowedLateness reorders rows, and later ones go to onLate', () => {
  const rows = numbered([10, 8, 7, 12, 10, 9, null, 20]);
  const late = [];
  const stream = engine.stream(ids('ts'), { allowedLateness: 2, onLate: (row) => late.push(row) });
  const steps = [...rows.map((row) => stream.push(row)), stream.end()].map((result) => [...result].map(({ id }) => id));
  assert.deepEqual(steps, [[], [1], [], [0], [4], [], [], [3], [7, 6]]);
  assert.deepEqual(late, [rows[2], rows[5]]);

  const fromColumns = [];
  streamed(ids('ts DESC'), [asColumns(numbered([1, 3, 2]))], {
    allowedLateness: 1,
    onLate: (row) => fromColumns.push(row),
  });
  assert.deepEqual(fromColumns, [{ id: 1, ts: 3, k: 1 }]);
  const ties = numbered([1, 1, 1, 2]);
  assert.deepEqual(streamed(ids('ts, id DESC'), ties, { allowedLateness: 0 }), batch(ids('ts, id DESC'), ties));
});

test('without a clock, rows need to be in order only within their partition', () => {
  const rows = numbered([1, 2, 3, 1, 2, null, 3], (id) => (id < 3 ? 'a' : 'b'));
  for (const order of ['ts', 'ts, id', "CAST(ts AS VARCHAR) || ''"])
    assert.deepEqual(byKey(streamed(ids(order), rows)), byKey(batch(ids(order), rows)));
  for (const [order, values] of [
    ['ts', [2, 1]],
    ['ts', ['b', 'a']],
    ['ts NULLS FIRST', [1, null]],
    ['ts, id DESC', [1, 1]],
  ]) {
    assert.match(failure(() => streamed(ids(order), [numbered(values)])).message, /index 1.*is late/);
    assert.match(failure(() => streamed(ids(order), numbered(values))).message, /index 0.*is late/);
  }
  assert.equal(failure(() => streamed(ids('ts', 'WITHIN 9'), rows)).code, 'late_row');
});

test('a late row is still noticed after its key has been released', () => {
  const stream = engine.stream(ids('ts'));
  for (let begin = 0; begin < 600_000; begin += 10_000) {
    const ts = Int32Array.from({ length: 10_000 }, (_, row) => begin + row);
    stream.push({ ts, k: ts, id: ts });
  }
  assert.equal(failure(() => stream.push({ ts: 4, k: 5, id: 0 })).code, 'late_row');
  stream.dispose();
});

test('a refused push leaves the stream as it was', () => {
  const sql = `SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES SUM(6 / v) AS s, MATCH_NUMBER() AS n
    PATTERN (A+ B) WITHIN 100 DEFINE A AS v < 4, B AS v = 6)`;
  const row = (ts, v, more) => ({ k: 'a', ts, v, ...more });
  const onLate = () => {
    throw new Error('no');
  };
  for (const allowedLateness of [undefined, 0]) {
    const stream = engine.stream(sql, { limits: { bufferedRows: 4 }, onLate, allowedLateness });
    stream.push([row(1, 1), row(2, 2)]);
    for (const [code, push] of [
      ['division_by_zero', [row(3, 0), row(4, 6)]],
      ['mixed_types', [row(3, 6), row(4, 'six')]],
      ['mixed_types', row(3, 'six', { extra: 1 })],
      ['invalid_data', [row(3, 6), 5]],
      ['function_failed', [row(500, 6), row(1, 1)]],
      ['stream_buffer_full', [row(3, 1), row(4, 1), row(5, 1)]],
    ]) {
      assert.equal(failure(() => stream.push(push)).code, code);
    }
    assert.deepEqual(valuesOf(stream.push([row(3, 3), row(4, 6)])), [['a', 12, 1]]);
  }
});

test('a condition that fails where no match can be is not raised', () => {
  const sql = words('A B').replace("e = 'A'", '1 / ts > 0');
  assert.deepEqual(stepsOf(sql, 'AAB'), ['', '', 'AB', '']);
  assert.equal(failure(() => stepsOf(sql, 'AB')).code, 'division_by_zero');
});

test('columns and types may show up after the first rows', () => {
  const sql = `SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY user.name ORDER BY at MEASURES COALESCE(amount, 0) AS paid
    ALL ROWS PER MATCH PATTERN (A+ B) WITHIN INTERVAL 9 DAY DEFINE B AS amount > 0)`;
  const rows = [
    { at: null, user: { name: null } },
    { at: '2024-01-01', user: { name: 'ann' }, note: null, list: [] },
    { at: '2024-01-02 10:30', user: { name: 'ann' }, note: 'x', list: [1] },
    { at: '2024-01-03', user: { name: 'ann' }, amount: 2.5 },
  ];
  for (const allowedLateness of [undefined, 1e9])
    assert.deepEqual(streamed(sql, rows, { allowedLateness }), batch(sql, rows));
  assert.equal(batch(sql, rows).length, 3);

  const stream = engine.stream(sql);
  assert.match(stream.push(rows[1]).warnings[0].message, /`amount`/);
  assert.equal(failure(() => stream.end()).code, 'unknown_column');
  assert.deepEqual(streamed(sql, [rows[1]], { types: { amount: 'double' } }), []);
  assert.match(failure(() => engine.stream(sql).push({ ...rows[1], amuont: 1 })).message, /did you mean `amuont`/);
  assert.equal(failure(() => engine.stream(sql).push(asColumns([rows[1]]))).code, 'unknown_column');
});

test('types are fixed by the option or by the first values', () => {
  const all = (pushes, options) => streamed('SELECT x FROM t', pushes, options).map(({ x }) => x);
  assert.deepEqual(all([{ x: 'a' }, { x: '2024-01-01' }, { x: null }, { x: 'a' }, { y: 1 }]), [
    'a',
    '2024-01-01',
    null,
    'a',
    null,
  ]);
  assert.deepEqual(all([{ x: '1' }, { x: 2 }, [{ x: '3' }, { x: 4 }]], { types: { 't.x': 'bigint' } }), [1, 2, 3, 4]);
  assert.deepEqual(all([{ x: 1n }, { x: 2 }, { x: 3n }]), [1n, 2n, 3n]);
  assert.deepEqual(all([{ x: true }, { x: false }, { x: true }]), [true, false, true]);
  assert.match(failure(() => all([{ x: Int32Array.of(1) }, { x: 1.5 }])).message, /`x`.*1\.5/);
  assert.match(failure(() => all([{ x: 'a' }, { x: 'b' }, { x: 1 }])).message, /first values made it varchar/);
  assert.match(failure(() => all([{ x: 'a' }, { x: 'b' }, { x: '\ud800' }])).message, /surrogate/);
  const typed = engine.stream('SELECT x + 1 AS y FROM t', { types: { x: 'double' } });
  assert.deepEqual(typed.push([]).columns, [{ name: 'y', type: 'double' }]);
  assert.equal(failure(() => engine.stream('SELECT x + 1 FROM t', { types: { x: 'boolean' } })).phase, 'compile');
});

test('parameters and functions of the caller work across pushes', () => {
  engine.defineAggregate('product', { args: ['double'], returns: 'double', init: () => 1, step: (p, x) => p * x });
  const sql = `SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY id MEASURES product(v + 1) AS p
    PATTERN (A+) DEFINE A AS product(v + 1) <= :most)`;
  const rows = randomRows(seededRandom(3), 300, 3);
  const options = { params: { most: 1e6 } };
  assert.deepEqual(byKey(streamed(sql, rows, options)), byKey(batch(sql, rows, options)));

  engine.defineFunction('reenter', { args: ['double'], returns: 'double', call: () => stream.end() });
  const stream = engine.stream('SELECT reenter(x) FROM t');
  assert.equal(failure(() => stream.push({ x: 1 })).cause.code, 'stream_busy');
});

test('other operators are refused by name', () => {
  for (const [sql, name] of [
    ['SELECT k, COUNT(*) FROM t GROUP BY k', /GROUP BY/],
    ['SELECT DISTINCT k FROM t', /DISTINCT/],
    ['SELECT LAG(k) OVER () FROM t', /window/],
    ['SELECT a.k FROM t a JOIN t b ON a.k = b.k', /JOIN/],
    ['SELECT k FROM t UNION ALL SELECT k FROM t', /UNION/],
    ['SELECT k FROM t WHERE k IN (SELECT k FROM t)', /subquery/],
    ['SELECT k FROM t, u', /several tables/],
    [`${ids('ts')} ORDER BY k`, /ORDER BY/],
    [`${ids('ts')} LIMIT 1`, /LIMIT/],
    [`${ids('ts')} MATCH_RECOGNIZE (ALL ROWS PER MATCH PATTERN (A))`, /second MATCH_RECOGNIZE/],
  ]) {
    const error = failure(() => engine.stream(sql));
    assert.equal(error.code, 'unsupported', sql);
    assert.match(error.message, name);
  }
  assert.match(failure(() => engine.stream(ids('ts')).push([]).matches()).message, /keeps no list/);
});

test('searches that never succeed stay linear, a row at a time', () => {
  // Quadratic work would be 10^9 steps or more, which the budget and the test's patience both refuse.
  const limits = { backtrackSteps: 5_000_000 };
  for (const [pattern, rest, more] of [
    ['((A+ B*)+ C?)+ D', '', ''],
    ['A+ B', 'WITHIN 20000', ''],
    ['S A+ B', '', 'AND ts > S.ts'],
    ['S A+ B', 'WITHIN 20000', 'AND ts > S.ts'],
  ]) {
    const stream = engine.stream(words(pattern, rest).replace("e = 'A'", `e = 'A' ${more}`), { limits });
    for (let ts = 0; ts < 60_000; ts++) stream.push({ ts, e: 'A' });
    assert.equal(stream.end().numRows, 0);
  }
});

test('a stream is an async iterable and a TransformStream', async () => {
  const rows = [...'ABAAB'].map((e, ts) => ({ ts, e }));
  const expected = [{ word: 'AB' }, { word: 'AAB' }];
  const collect = async (iterable) => {
    const all = [];
    for await (const row of iterable) all.push(row);
    return all;
  };
  const open = () => engine.stream(words('A+ B+'));
  assert.deepEqual(await collect(open().transform(rows)), expected);
  assert.deepEqual(await collect(ReadableStream.from([rows[0], rows.slice(1)]).pipeThrough(open())), expected);

  const pushed = open();
  const iterated = collect(pushed);
  pushed.push(rows);
  pushed.end();
  assert.deepEqual(await iterated, expected);

  await assert.rejects(collect(ReadableStream.from([rows[1], rows[0]]).pipeThrough(open())), { code: 'late_row' });
  const abandoned = open();
  const first = abandoned[Symbol.asyncIterator]();
  abandoned.push(rows);
  await first.next();
  await first.return();
  assert.equal(failure(() => abandoned.push([])).code, 'stream_ended');
});

test('keys whose windows have closed are let go, unless the query numbers their matches', () => {
  const keptFor = (measure) => {
    const stream = engine.stream(
      `SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES ${measure} AS m
       ONE ROW PER MATCH SHOW TIMEOUT MATCHES PATTERN (A B) WITHIN 10)`,
    );
    const before = engine.memoryUsage().usedBytes;
    for (let first = 0; first < 300_000; first += 1000) {
      const ts = Int32Array.from({ length: 1000 }, (_, row) => first + row);
      stream.push({ k: ts, ts });
    }
    const kept = engine.memoryUsage().usedBytes - before;
    stream.dispose();
    return kept;
  };
  for (const measure of ['A.ts', 'MATCH_TIMED_OUT()', 'COUNT_IF(MATCH_TIMED_OUT() AND ts > 0)'])
    assert.ok(keptFor(measure) < 10_000_000, measure);
  assert.ok(keptFor('MATCH_NUMBER()') > 20_000_000);
});
