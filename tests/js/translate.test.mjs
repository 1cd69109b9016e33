// What needs no Trino. tests/integration runs the translations.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createEngine } from 'rowrex';
import { listFunctions } from '../../scripts/function-reference.mjs';
import { engine, failure, queryFailure, rowsOf, seededRandom } from './support.mjs';

const translate = (text, options) => engine.translate(text, { to: 'trino', ...options });
const refusal = (text, options) => failure(() => translate(text, options));
const clause = (body) => `SELECT * FROM t MATCH_RECOGNIZE (${body})`;
const measure = (value) => clause(`ORDER BY ts MEASURES ${value} AS m PATTERN (A+)`);

test('every conformance case with a result translates without tables', () => {
  const folder = new URL('../conformance/', import.meta.url);
  const cases = readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readFileSync(new URL(name, folder), 'utf8').trim().split('\n').map(JSON.parse))
    .filter(({ error }) => !error);
  assert.ok(cases.length > 1800);
  for (const { sql, language } of cases) assert.doesNotMatch(translate(sql, { language }), /WITHIN/, sql);
});

test('WITHIN becomes a condition on every variable', () => {
  const text = (order) => clause(`ORDER BY ${order} MEASURES 1 AS m PATTERN (A B) WITHIN 1 + 2 DEFINE B AS x OR y`);
  assert.match(
    translate(text('k')),
    /"A" AS "k" <= FIRST\("k"\) \+ 3,\s+"B" AS "k" <= FIRST\("k"\) \+ 3 AND \("x" OR "y"\)/,
  );
  assert.match(translate(text('k DESC')), /"A" AS "k" >= FIRST\("k"\) - 3,/);
});

test('a mistake is the same error as in a query', () => {
  const bounds = ['0', '-1', 'NULL', 'x', "'a'", "INTERVAL '5' MINUTE - INTERVAL '10' MINUTE"];
  const mistakes = [
    ...bounds.map((bound) => clause(`ORDER BY ts MEASURES 1 AS m PATTERN (A) WITHIN ${bound}`)),
    measure('LAST(PREV(x))'),
    measure('nope(x)'),
    'SELECT :missing',
    'SELECT FROM',
  ];
  for (const text of mistakes) assert.equal(refusal(text).message, queryFailure(text, { t: [] }).message);
  assert.equal(refusal('SELECT y FROM t', { tables: { t: [{ x: 1 }] } }).code, 'unknown_column');
  assert.equal(refusal('SELECT x + 1 FROM t', { types: { x: 'varchar' } }).code, 'type_mismatch');
});

test('what has no equivalent is refused by name', () => {
  const refusals = [
    [
      clause('ORDER BY ts MEASURES 1 AS m ONE ROW PER MATCH SHOW TIMEOUT MATCHES PATTERN (A B) WITHIN 5'),
      'SHOW TIMEOUT',
    ],
    [clause('MEASURES 1 AS m PATTERN (A)'), 'without ORDER BY'],
    ['SELECT lag(x) OVER () FROM t', 'LAG without ORDER BY'],
    [measure('try(1 / x)'), '`try`'],
    [measure('SUM(DISTINCT x)'), 'DISTINCT inside `sum`'],
    [measure('array_agg(x ORDER BY y)'), 'ORDER BY inside `array_agg`'],
    [measure('SUM(MATCH_SEQUENCE_NUMBER())'), 'MATCH_SEQUENCE_NUMBER'],
    [clause('ORDER BY ts MEASURES 1 AS m PATTERN ((A? | B){0,40})'), 'loop whose body can be empty'],
    ["SELECT ts + INTERVAL '1' MICROSECOND FROM t", 'milliseconds'],
    ["SELECT date_diff('us', a, b) FROM t", 'microseconds'],
    ["SELECT to_char(ts, 'YYYY') FROM t", '`to_char`'],
    ['SELECT TRY_CAST(s AS DATE) FROM t', 'TRY_CAST'],
    ['SELECT string_agg(a, b) FROM t', 'separator'],
  ];
  for (const [text, feature] of refusals) {
    const { phase, code, message, line } = refusal(text);
    assert.deepEqual([phase, code, line], ['compile', 'unsupported', 1], text);
    assert.ok(message.includes(feature) && message.includes('Trino'), message);
  }
});

test("a user's function is refused, even under a built-in name", async () => {
  const own = await createEngine();
  own.defineFunction('abs', { args: ['double'], returns: 'double', call: (x) => x });
  own.defineAggregate('product', { args: ['double'], returns: 'double', init: () => 1, step: (p, x) => p * x });
  for (const call of ['abs(1)', 'product(x)', 'product(x) OVER ()']) {
    const { message } = failure(() => own.translate(`SELECT ${call} FROM t`, { to: 'trino' }));
    assert.match(message, new RegExp(`user-defined function \`${call.split('(')[0]}\``));
  }
});

test('a refusal names the option that settles it', () => {
  const tables = { t: [{ id: 1, d: new Date(0) }], u: [{ id: 1 }] };
  for (const text of [
    "SELECT COALESCE(d, '2024-01-01') FROM t",
    'SELECT typeof(d) FROM t',
    'SELECT to_timestamp(d) FROM t',
  ]) {
    assert.match(refusal(text).suggestion, /`types`/);
    assert.match(translate(text, { types: { 't.d': 'timestamp' } }), /^SELECT/);
  }
  for (const text of [
    'SELECT * FROM t JOIN u ON t.id = u.id',
    'SELECT *, id + 1 FROM t',
    'SELECT *, 1 AS a FROM t GROUP BY ALL',
  ]) {
    assert.match(refusal(text).suggestion, /`tables`/);
    assert.doesNotMatch(translate(text, { tables }), /\*/);
  }
});

test('every built-in function has a translation', async () => {
  const special = { date_part: "'hour', a", approx_percentile: 'a, 0.5', typeof: 'a > 1', to_timestamp: 'length(a)' };
  const missing = [];
  for (const { name } of await listFunctions()) {
    const lists = [special[name] ?? '', 'a', 'a, b', 'a, b, c'];
    const calls = lists.map((list) => `SELECT ${name}(${list}) FROM t`);
    if (!calls.some((text) => attempt(() => translate(text)))) missing.push(name);
  }
  assert.deepEqual(missing, []);
});

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

test('a loop whose body can be empty is written as one that prefers the same matches', () => {
  const random = seededRandom(4);
  const pattern = (depth) => {
    const parts = () => [pattern(depth - 1), pattern(depth - 1)];
    const forms = [
      () => random.pick(['A', 'B', 'C', 'A?', 'B??', 'C*', '()', '^', '$']),
      () => parts().join(' '),
      () => parts().join(' | '),
      () => parts().join(' | '),
      () => `PERMUTE(${parts()})`,
      () => `{- ${pattern(depth - 1)} -}`,
    ];
    const quantifier = random.pick(['', '', '*', '+', '?', '{2}', '{0}', '{0,2}', '{1,3}', '{2,}']);
    return `(${forms[depth === 0 ? 0 : random(forms.length)]()})${quantifier}${quantifier && random(3) === 0 ? '?' : ''}`;
  };
  const t = Array.from({ length: 120 }, (_, id) => ({ id, g: random(24), bits: random(8) }));
  const query = (body) =>
    clause(`PARTITION BY g ORDER BY id MEASURES MATCH_NUMBER() AS m, CLASSIFIER() AS c, FINAL COUNT(*) AS n
      ALL ROWS PER MATCH AFTER MATCH SKIP TO NEXT ROW PATTERN ((${body}) (A B C){0} C?)
      DEFINE A AS bits % 2 = 1, B AS bits % 4 > 1, C AS bits > 3`);
  let compared = 0;
  for (let round = 0; round < 400; round++) {
    const text = query(pattern(2));
    const translated = attempt(() => translate(text));
    if (!translated) continue;
    assert.deepEqual(rowsOf(translated, { t }), rowsOf(text, { t }), text);
    compared++;
  }
  assert.ok(compared > 380, `only ${compared} translate`);
});

test('names, strings and parameters stay what they are', () => {
  const hostile = `'; DROP TABLE t; -- "\n) /* @1 #2 \\ 😀`;
  const name = `"${hostile.replaceAll('"', '""')}"`;
  const text = `SELECT ${name} || :p AS ${name}, x - :n, '${hostile.replaceAll("'", "''")}' FROM ${name}`;
  const params = { p: hostile, n: -1 };
  const tables = { [hostile]: [{ [hostile]: 'a', x: 1 }] };
  const expected = [{ [hostile]: `a${hostile}`, _col1: 2, _col2: hostile }];
  assert.deepEqual(engine.query(text, tables, { params }).toArray(), expected);
  assert.deepEqual(engine.query(translate(text, { params, tables }), tables).toArray(), expected);
});

test('a dotted name is a field of a ROW, unless it is quoted or the data has that key', () => {
  assert.match(translate('SELECT a.b FROM t'), /t1\."a"\."b" AS "a\.b"/);
  assert.match(translate('SELECT "a.b" FROM t'), /^SELECT t1\."a\.b"\n/);
  assert.match(
    translate('SELECT * FROM t', { tables: { t: [{ a: { b: 1 }, 'c.d': 2 }] } }),
    /"a"\."b" AS "a\.b", t1\."c\.d"\n/,
  );
  for (const table of ['hive.logs.t', '`hive.logs.t`'])
    assert.match(translate(`TABLE ${table}`), /FROM "hive"\."logs"\."t"/);
});

test("the present is Trino's, unless `now` fixes it", () => {
  assert.match(translate('SELECT now()'), /current_timestamp/);
  assert.equal(translate('SELECT current_date AS d', { now: 86_400_001 }), `SELECT DATE '1970-01-02' AS "d"`);
});

test('options are checked', () => {
  for (const options of [undefined, {}, { to: 'spark' }, { to: 'trino', limits: {} }, { to: 'trino', tables: [] }])
    assert.equal(failure(() => engine.translate('SELECT 1', options)).code, 'invalid_option');
  assert.equal(failure(() => engine.translate(1, { to: 'trino' })).code, 'invalid_argument');
});

test('large queries translate, or end with a limit', () => {
  const numbers = Array.from({ length: 20_000 }, (_, i) => i);
  assert.match(translate(`SELECT ${numbers.map((i) => `c${i}`)} FROM t WHERE x IN (${numbers})`), /"c19999"/);
  assert.match(translate(`SELECT ${Array(990).fill('x').join(' + ')} FROM t`, { types: { x: 'double' } }), /^SELECT/);
  const chain = numbers.slice(1, 190).map((i) => `q${i} AS (SELECT * FROM q${i - 1} WHERE x > ${i})`);
  assert.match(translate(`WITH ${chain} TABLE q189`), /"q0"/);
  const { phase, code } = refusal(`SELECT ${'x / ('.repeat(60)}x${')'.repeat(60)} FROM t`);
  assert.deepEqual([phase, code], ['limit', 'query_too_long']);
});
