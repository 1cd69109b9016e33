// Mostly what Trino lacks. tests/integration/functions.test.mjs compares the rest with it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { listFunctions, page, renderReference } from '../../scripts/function-reference.mjs';
import { engine, evaluate, queryFailure, rowsOf } from './support.mjs';

const at = (text) => new Date(text.length > 10 ? `${text}Z` : text);
const SUNDAY = "TIMESTAMP '2024-03-10 14:05:06.789'";

const values = {
  numbers: [
    ['round(2.5)', 3],
    ['round(-1250, -2)', -1300],
    ['round(1.5, 400)', 1.5],
    ['round(1.5, -400)', 0],
    ['round(4000000000000000000, -19)', 0],
    ['trunc(1.15, 2)', 1.15],
    ['trunc(-1.159, 2)', -1.15],
    ['trunc(1299, -2)', 1200],
    ['trunc(-9223372036854775808, -9223372036854775808)', 0],
    ['div0(1, 0)', 0],
    ['div0(1, 4)', 0.25],
    ['safe_divide(1, 0)', null],
    ['safe_divide(1, 4)', 0.25],
    ['zeroifnull(NULL)', 0],
    ['zeroifnull(2.5)', 2.5],
    ['nullifzero(0)', null],
    ["abs(INTERVAL '-2' SECOND)", 2000],
    ['bitand(6, 3)', 2],
    ['greatest(1, nan(), 2)', 2],
  ],
  texts: [
    ["len('😀é')", 2],
    ["octet_length('😀é')", 6],
    ["left('😀ab', 2)", '😀a'],
    ["right('a😀b', 2)", '😀b'],
    ["right('ab', 9223372036854775807)", 'ab'],
    ["substr('abc', -9223372036854775808)", ''],
    ["instr('😀ab', 'b')", 3],
    ["ends_with('abc', 'bc')", true],
    ["contains('abc', 'x')", false],
    ["lpad('a', 3)", '  a'],
    ["upper('straße')", 'STRAßE'],
    ["lower('ΟΔΟΣ')", 'οδοσ'],
    ["'É' ILIKE 'é'", true],
    ["concat_ws('-', 'a', NULL, 'b')", 'a-b'],
    ["TRIM(LEADING 'x' FROM 'xax')", 'ax'],
    ["length(DATE '2024-03-10')", 10],
    ["CAST('😀ab' AS VARCHAR(2))", '😀a'],
  ],
  'regular expressions': [
    ["regexp_contains('ABC', '(?i)b')", true],
    ["regexp_like('ABC', '^(?i)abc$')", true],
    ["regexp_substr('a12b', '[[:digit:]]+')", '12'],
    ["regexp_extract('ab', '(?P<last>b)', 1)", 'b'],
    ["regexp_replace('a-b', '(\\w)\\-(\\w)', '$2$1')", 'ba'],
    ["regexp_split('😀', '\\B')", ['', '😀', '']],
  ],
  times: [
    ['INTERVAL 1.001 SECOND', 1001],
    ["INTERVAL '33' MILLISECOND / 1.1", 30],
    ["CAST(INTERVAL '1' MONTH * 1.9 AS VARCHAR)", '0-1'],
    [`CAST(${SUNDAY} AS TIMESTAMP(0))`, at('2024-03-10T14:05:07')],
    [`CAST(${SUNDAY} AS TIMESTAMP(6))`, at('2024-03-10T14:05:06.789')],
    ["CAST('1969-12-31 23:59:58.25' AS TIMESTAMP(1))", at('1969-12-31T23:59:58.300')],
    [`EXTRACT(EPOCH FROM ${SUNDAY})`, 1710079506.789],
    ["EXTRACT(EPOCH FROM INTERVAL '90' MINUTE)", 5400],
    [`EXTRACT(MILLISECOND FROM ${SUNDAY})`, 789],
    [`date_part(mi, ${SUNDAY})`, 5],
    [`date_part('dayofyear', ${SUNDAY})`, 70],
    [`date_part('isodow', ${SUNDAY})`, 7],
    [`DATEADD(mm, 1, ${SUNDAY})`, at('2024-04-10T14:05:06.789')],
    [`DATEADD(d, -1, ${SUNDAY})`, at('2024-03-09T14:05:06.789')],
    ["DATEADD(hh, 1, DATE '2024-03-10')", at('2024-03-10T01:00')],
    [`DATEDIFF(yy, DATE '2023-12-31', ${SUNDAY})`, 1],
    [`date_diff('years', DATE '2023-12-31', ${SUNDAY})`, 0],
    [`date_trunc('wk', ${SUNDAY})`, at('2024-03-04')],
    ["date_add('day', 1, '2024-02-28')", at('2024-02-29')],
    ["add_months(DATE '2023-02-28', 1)", at('2023-03-31')],
    ["add_months(DATE '2024-02-28', 1)", at('2024-03-28')],
    ["add_months(TIMESTAMP '2024-04-30 06:00', -1)", at('2024-03-31T06:00')],
    [`last_day(${SUNDAY})`, at('2024-03-31')],
    ['make_date(2024, 2, 29)', at('2024-02-29')],
    ['timestamp_seconds(-1)', at('1969-12-31T23:59:59')],
    ['unix_micros(timestamp_millis(2))', 2000],
    ['unix_seconds(timestamp_micros(-1))', -1],
    ['unix_millis(timestamp_micros(1999))', 1],
  ],
  'times as text': [
    ["to_date('2024-03-10 14:05')", at('2024-03-10')],
    ["to_date('01-APR-11', 'DD-MON-YY')", at('2011-04-01')],
    ["to_timestamp('2024-03-10')", at('2024-03-10')],
    ['to_timestamp(1.5)', at('1970-01-01T00:00:01.500')],
    ["to_timestamp('10.03.2024 02:05 pm', 'dd.mm.yyyy hh12:mi am')", at('2024-03-10T14:05')],
    [`to_char(${SUNDAY}, 'DY, YYYY-MM-DD"T"HH24:MI:SS.FF3')`, 'Sun, 2024-03-10T14:05:06.789'],
    ['to_char(12)', '12'],
    ["date_parse('1 Jan 2020 Wed', '%e %b %Y %a')", at('2020-01-01')],
    ["parse_datetime('20240310140506789', 'yyyyMMddHHmmssSSS')", at('2024-03-10T14:05:06.789')],
  ],
  arrays: [
    ['ARRAY[]', []],
    ['ARRAY[1, 2.5, NULL]', [1, 2.5, null]],
    ['ARRAY[] || 1', [1]],
    ['ARRAY[ARRAY[1]] || ARRAY[2]', [[1], [2]]],
    ['ARRAY[1] || ARRAY[2.5]', [1, 2.5]],
    ['ARRAY[ARRAY[1, 2]][1][2]', 2],
    ['array_size(ARRAY[1, NULL])', 2],
    ["array_to_string(array_cat(ARRAY[1], ARRAY[2]), '+')", '1+2'],
    ['flatten(ARRAY[])', []],
    ['element_at(ARRAY[1], -9223372036854775808)', null],
    ['cardinality(sequence(9223372036854775806, 9223372036854775807))', 2],
    ['array_sort(ARRAY[ARRAY[2], NULL, ARRAY[1, 3]])', [[1, 3], [2], null]],
  ],
};

for (const [family, cases] of Object.entries(values)) {
  test(`functions of ${family} give their values`, () => {
    for (const [expression, expected] of cases) assert.deepEqual(evaluate(expression), expected, expression);
  });
}

test('a bad argument is an error with a code and a reason', () => {
  const cases = [
    ['CAST(ARRAY[1.26] AS ARRAY(DECIMAL(3, 1)))', 'unsupported', /rounding an array's elements/],
    ["CAST('abc' AS VARCHAR(1.5))", 'unknown_type', /whole number/],
    [
      "CASE WHEN false THEN ARRAY[] WHEN true THEN ARRAY[1] ELSE ARRAY['a'] END",
      'type_mismatch',
      /array\(bigint\) and array\(varchar\)/,
    ],
    ['abs(-9223372036854775808)', 'overflow', /too large/],
    ['round(9223372036854775807, -1)', 'overflow', /too large/],
    ['round(5000000000000000000, -19)', 'overflow', /too large/],
    [`date_add('year', 9223372036854775807, ${SUNDAY})`, 'overflow', /too large/],
    ['from_unixtime(1e300)', 'overflow', /too large/],
    ['timestamp_seconds(9223372036854775807)', 'overflow', /too large/],
    ["left('a', -1)", 'invalid_argument', /negative/],
    ["substr('a', 1.5)", 'invalid_argument', /whole/],
    ["normalize('a', 'NFX')", 'invalid_argument', /NFKD/],
    ['make_date(2023, 2, 29)', 'invalid_argument', /no such day/],
    ["regexp_like('a', '(a')", 'invalid_argument', /^cannot read the regular expression '\(a'/],
    ["regexp_extract('a', 'a', 9223372036854775807)", 'invalid_argument', /no group/],
    [`date_trunc('fortnight', ${SUNDAY})`, 'invalid_argument', /no unit/],
    [`EXTRACT(huor FROM ${SUNDAY})`, 'invalid_argument', /did you mean `hour`/],
    [`EXTRACT(abs FROM ${SUNDAY})`, 'invalid_argument', /no field/],
    [`to_char(${SUNDAY}, 'DD HH:MI')`, 'invalid_argument', /at 'HH:MI'/],
    ["to_date('2024 14', 'YYYY HH24')", 'invalid_argument', /to_timestamp/],
    ['ARRAY[1][2]', 'invalid_argument', /element_at/],
    ["levenshtein(lpad('', 9999), lpad('', 9999))", 'invalid_argument', /lengths/],
    ["lpad('', 9223372036854775807, '😀')", 'value_too_large', /MiB/],
    ['repeat(repeat(repeat(1, 9999), 999), 999)', 'value_too_large', /MiB/],
  ];
  for (const [expression, code, reason] of cases) {
    const error = queryFailure(`SELECT ${expression}`, {});
    assert.equal(error.code, code, expression);
    assert.match(error.message, reason, expression);
  }
});

test('a row that fails does so only where its value is needed', () => {
  const t = { pattern: ['a', '(', 'b'], n: [1, -1, 2] };
  assert.deepEqual(rowsOf("SELECT try(regexp_like('a', pattern)), IF(n > 0, left('xyz', n)) FROM t", { t }), [
    [true, 'x'],
    [null, null],
    [false, 'xy'],
  ]);
});

test('more patterns than the cache holds each match as themselves', () => {
  const n = Array.from({ length: 1200 }, (_, i) => i % 600);
  const sql =
    "SELECT count_if(regexp_like('x' || to_char(n), '^x' || to_char(n) || '$')), count_if(regexp_like('7', '^' || to_char(n) || '$')) FROM t";
  assert.deepEqual(rowsOf(sql, { t: { n } }), [[1200, 2]]);
});

test('a query sees one instant, and the next query a later one', () => {
  const sql = 'SELECT now(), CURRENT_TIMESTAMP, (SELECT getdate()), current_date';
  for (let run = 0; run < 2; run++) {
    const before = Date.now();
    const [[now, ...others]] = rowsOf(sql, {});
    assert.ok(before <= now && now <= Date.now());
    assert.deepEqual(others, [now, now, at(now.toISOString().slice(0, 10))]);
    while (Date.now() <= now);
  }
});

test('a format reads a column whether or not it was loaded as times', () => {
  const sql = "SELECT date_parse(text, '%Y-%m-%d %H:%i') FROM t";
  const t = { text: ['2024-03-10 14:05'] };
  for (const types of [{}, { text: 'varchar' }])
    assert.deepEqual(rowsOf(sql, { t }, { types }), [[at('2024-03-10T14:05')]]);
});

test('NaN is in no list, however long, and in no subquery', () => {
  const long = Array.from({ length: 30 }, (_, i) => i);
  const lists = ['nan()', `nan(), ${long}`, 'SELECT nan()', `nan(), NULL, ${long}`];
  assert.deepEqual(
    lists.map((list) => evaluate(`nan() IN (${list})`)),
    [false, false, false, null],
  );
  assert.equal(evaluate('NULL IN (SELECT nan())'), null);
  assert.equal(evaluate('ARRAY[nan()] = ARRAY[nan()]'), false);
  assert.equal(evaluate('ARRAY[nan()] IN (SELECT ARRAY[nan()])'), false);
});

test('IN finds the integers of a subquery, whether they lie close together or far apart', () => {
  const [least, most] = [-(2n ** 63n), 2n ** 63n - 1n];
  const x = [least, least + 1n, -65n, -64n, -1n, 0n, 1n, 63n, 64n, 127n, 128n, most - 1n, most];
  const far = Array.from({ length: 300 }, (_, i) => BigInt(i % 200) ** 6n);
  const sets = [
    [0n],
    [-64n, 0n, 63n],
    [0n, 127n],
    [0n, 128n],
    [least, most],
    [least],
    [most],
    [1n, null, 64n],
    [null],
    far,
  ];
  for (const y of sets) {
    assert.deepEqual(
      rowsOf('SELECT x IN (SELECT y FROM u) FROM t', { t: { x }, u: { y } }).flat(),
      x.map((value) => y.includes(value) || (y.includes(null) ? null : false)),
      String(y),
    );
  }
});

test('expressions that differ in the sign of a zero are not taken for each other', () => {
  const sql = 'SELECT atan2(x * 0.0, -1), atan2(x * -0.0, -1) FROM t GROUP BY 1, 2';
  assert.deepEqual(rowsOf(sql, { t: { x: [1] } }), [[Math.PI, -Math.PI]]);
});

test('an aggregate of a match can be an argument that its function reads several times', () => {
  const t = { unit: ['day', 'day'], time: [at('2024-03-10T23:00'), at('2024-03-12T01:00')] };
  const sql = 'SELECT * FROM t MATCH_RECOGNIZE (MEASURES datediff(MAX(unit), FIRST(time), time) AS n PATTERN (A+))';
  assert.deepEqual(rowsOf(sql, { t }), [[2]]);
});

test('a call can be a key of GROUP BY', () => {
  const t = { time: [at('2024-03-10T14:05'), at('2024-03-10T15:05')] };
  const keys = "date_trunc('day', time), date_format(time, '%Y')";
  assert.deepEqual(rowsOf(`SELECT ${keys}, count(*) FROM t GROUP BY ${keys}`, { t }), [[at('2024-03-10'), '2024', 2]]);
});

test('every overload takes a table without rows, whose columns have no types', async () => {
  for (const { name, signatures } of await listFunctions()) {
    for (const signature of signatures) {
      const args = (signature.match(/\w+(?=\??:)/g) ?? []).map((parameter) => (parameter === 'field' ? "'day'" : 'x'));
      assert.equal(engine.query(`SELECT ${name}(${args}) FROM t GROUP BY x`, { t: [] }).numRows, 0, signature);
    }
  }
});

test('docs/functions.md is current, and describes every function', async () => {
  for (const { name, descriptions } of await listFunctions()) assert.notEqual(descriptions.length, 0, name);
  assert.ok(readFileSync(page, 'utf8') === (await renderReference()), 'run `node scripts/function-reference.mjs`');
});
