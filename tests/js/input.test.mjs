import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { engine, queryFailure, rowsOf } from './support.mjs';

/** What comes out when one column goes through unchanged. */
function roundTrip(values, options) {
  const result = engine.query('SELECT x FROM t', { t: { x: values } }, options);
  return [result.columns[0].type, result.toArray().map((row) => row.x)];
}
const refusal = (values, options) => queryFailure('SELECT x FROM t', { t: { x: values } }, options);
const day = (text) => new Date(text);

test('each kind of value keeps its value', () => {
  for (const [type, values] of [
    ['double', [1.5, null, -0, Number.POSITIVE_INFINITY, 2 ** 53]],
    ['bigint', [1n, null, -(2n ** 63n), 2n ** 63n - 1n]],
    ['boolean', [null, true, false]],
    ['varchar', ['', null, 'é😀', '\uFEFFa', 'a\0b', '007', '']],
    ['timestamp', [day('2024-03-10T14:05:00.123Z'), null, day('1901-01-01T00:00:00.001Z')]],
    ['array(double)', [[1, null], null, []]],
    ['array(array(varchar))', [[['a'], [], null], [['😀', null]]]],
    ['unknown', [null, null]],
  ]) {
    assert.deepEqual(roundTrip(values), [type, values]);
  }
});

test('integer typed arrays are bigints that come out as numbers', () => {
  for (const Type of [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array]) {
    assert.deepEqual(roundTrip(Type.of(9, 100, 7).subarray(1)), ['bigint', [100, 7]]);
  }
  assert.deepEqual(roundTrip(Uint32Array.of(2 ** 32 - 1)), ['bigint', [2 ** 32 - 1]]);
  assert.deepEqual(roundTrip(BigInt64Array.of(-5n)), ['bigint', [-5n]]);
  assert.deepEqual(roundTrip(BigUint64Array.of(5n)), ['bigint', [5n]]);
  assert.deepEqual(roundTrip(Float32Array.of(0.5, Number.NaN)), ['double', [0.5, null]]);
});

test('null, undefined, NaN, a hole and a missing key are NULL', () => {
  const values = [null, undefined, Number.NaN, 'a'];
  values.length = 5;
  assert.deepEqual(roundTrip(values), ['varchar', [null, null, null, 'a', null]]);
  assert.deepEqual(rowsOf('SELECT * FROM t', { t: [{ a: 1 }, {}, { b: 2, a: 3 }] }), [
    [1, null],
    [null, null],
    [3, 2],
  ]);
});

test('values from another realm are read like our own', () => {
  const t = runInNewContext('({ at: [new Date(5)], n: new Int32Array([1]), user: [{ id: 2 }] })');
  assert.deepEqual(rowsOf('SELECT at, n, user.id FROM t', { t }), [[new Date(5), 1, 2]]);
});

test('many distinct and repeated texts keep their identity', () => {
  const x = Array.from({ length: 200_000 }, (_, i) => `${i % 90_000}/é/same ending`);
  assert.deepEqual(roundTrip(x)[1], x);
  assert.deepEqual(rowsOf('SELECT COUNT(*) FROM (SELECT DISTINCT x FROM t)', { t: { x } }), [[90_000]]);
});

test('texts longer than a chunk keep their bounds', () => {
  const x = ['a', 'é'.repeat(9_000_000), '', 'b'.repeat(17_000_000), '', 'c'];
  assert.ok(roundTrip(x)[1].every((text, index) => text === x[index]));
});

test('text that spells dates is read as dates, however it spells them', () => {
  const dates = [day('2024-03-10'), null, day('2023-12-25')];
  for (const spelled of [
    ['2024-03-10', null, '2023-12-25'],
    ['2024/3/10', '', ' 2023/12/25 '],
    ['Mar 10 2024', null, 'December 25, 2023'],
    ['10-MAR-2024', null, '25 dec 2023'],
    ['10.03.2024', null, '25.12.2023'],
    ['10/03/2024', null, '25/12/2023'],
    ['3/10/2024', null, '12/25/2023'],
  ]) {
    assert.deepEqual(roundTrip(spelled), ['date', dates], spelled[0]);
  }
});

test('times are UTC, and an offset is converted', () => {
  const spelled = [
    '2024-03-10 14:05',
    '2024-03-10T16:05:00+02:00',
    '2024-03-10T14:05:00.000Z',
    '3/10/2024 2:05 PM',
    '2024-03-10 09:05:00 -0500',
  ];
  assert.deepEqual(roundTrip(spelled, { dateOrder: 'mdy' }), [
    'timestamp',
    spelled.map(() => day('2024-03-10T14:05Z')),
  ]);
  assert.deepEqual(
    rowsOf('SELECT MAX(x) - MIN(x) FROM t', { t: { x: ['2024-01-01 00:00:00.000001', '2024-01-01'] } }),
    [[0.001]],
  );
});

test('dates that could be day-first or month-first are not guessed', () => {
  const x = ['01/01/2024', '03/04/2024'];
  assert.match(refusal(x).message, /column `x`.*'03\/04\/2024' at index 1.*dateOrder/);
  assert.deepEqual(roundTrip(x, { dateOrder: 'dmy' })[1][1], day('2024-04-03'));
  assert.deepEqual(roundTrip(x, { dateOrder: 'mdy' })[1][1], day('2024-03-04'));
});

test('dates but for a stray cell are not silently ordered as text', () => {
  const x = ['Mar 10 2024', 'Apr 1 2024', 'n/a', 'Jan 5 2025', 'Feb 2 2025', 'Mar 1 2025'];
  assert.match(refusal(x).message, /column `x`.*'n\/a' at index 2.*`types`/);
  assert.match(refusal(['25/12/2023', '12/25/2023', '13/12/2023']).message, /'12\/25\/2023' at index 1/);
  assert.deepEqual(roundTrip(x, { types: { x: 'varchar' } }), ['varchar', x]);
  const notes = ['2024-01-01', 'call back', 'done', 'none'];
  assert.deepEqual(roundTrip(notes), ['varchar', notes]);
});

test('text functions see a column of dates as ISO 8601', () => {
  assert.deepEqual(
    rowsOf("SELECT x || '!' FROM t WHERE x LIKE '2024-03%'", { t: { x: ['Mar 10 2024', 'Apr 1 2024'] } }),
    [['2024-03-10!']],
  );
});

test('mixed types are an error that names column and index, but only in a column that is read', () => {
  const t = [
    { a: 1, b: 1, c: () => 0 },
    { a: 2, b: 'two' },
  ];
  for (const data of [t, engine.table(t)]) {
    const error = queryFailure('SELECT b FROM t', { t: data });
    assert.deepEqual([error.phase, error.code], ['input', 'mixed_types']);
    assert.match(error.message, /column `b`.* a string at index 1, but a number at index 0/);
    assert.match(queryFailure('SELECT c FROM t', { t: data }).message, /column `c`.* a function at index 0/);
    assert.deepEqual(rowsOf('SELECT a FROM (SELECT * FROM t)', { t: data }), [[1], [2]]);
    assert.deepEqual(rowsOf('SELECT a FROM t MATCH_RECOGNIZE (ALL ROWS PER MATCH PATTERN (X))', { t: data }), [
      [1],
      [2],
    ]);
  }
});

test('values that SQL has no place for are refused', () => {
  for (const [values, message] of [
    [[day('2024-01-01'), day('nonsense')], /invalid Date at index 1/],
    [[1n, 2n ** 63n], /at index 1, which is too large/],
    [BigUint64Array.of(2n ** 63n), /too large/],
    [['😀', '\uD83D', '\uDE00'], /surrogate pair at index 1/],
    [[[1], [2, 'a']], /a string at index 1/],
    [[new Date(8e15)], /out of range/],
    [[new Map()], /a Map at index 0/],
  ]) {
    assert.match(refusal(values).message, message);
  }
  const cycle = [];
  cycle.push(cycle);
  assert.match(refusal([cycle]).message, /nested more than/);
});

test('`types` sets a type by column or by table and column', () => {
  for (const [type, values, expected] of [
    ['bigint', [1, null], [1, null]],
    ['integer', ['9007199254740993', ' '], [9007199254740993n, null]],
    ['double', [1, '2.5', 3n], [1, 2.5, 3]],
    ['varchar', ['2024/03/10'], ['2024/03/10']],
    ['text', [1, 'a', true, day('2024-03-10')], ['1', 'a', 'true', '2024-03-10T00:00:00.000Z']],
    ['timestamp', [1_700_000_000_000], [new Date(1_700_000_000_000)]],
    ['timestamp', [5, '2024-03-10', new Date(7)], [new Date(5), day('2024-03-10'), new Date(7)]],
    ['date', [day('2024-03-10T14:00Z')], [day('2024-03-10')]],
    ['boolean', ['true', 'FALSE'], [true, false]],
    ['double', [null], [null]],
  ]) {
    for (const key of ['x', 't.x', 'X'])
      assert.deepEqual(roundTrip(values, { types: { [key]: type } })[1], expected, type);
  }
  assert.equal(roundTrip([1], { types: { x: 'varchar', 't.x': 'bigint' } })[0], 'bigint');
});

test('`types` neither rounds, drops nor ignores', () => {
  for (const [value, x] of [
    [2n ** 53n + 1n, 'double'],
    [[1.5], 'array(bigint)'],
    [2, 'boolean'],
  ]) {
    assert.equal(refusal([value], { types: { x } }).code, 'invalid_value');
  }
  assert.match(
    queryFailure('SELECT x FROM t', { t: engine.table({ x: [1, 'a'] }) }).message,
    /index 0; give .* `engine.table\(\)`$/,
  );
  assert.match(refusal([1, 2.5], { types: { x: 'bigint' } }).message, /'2.5' at index 1, which is no bigint/);
  assert.match(refusal(['1', 'many'], { types: { x: 'double' } }).message, /'many' at index 1/);
  assert.match(refusal(['2024-02-30'], { types: { x: 'date' } }).message, /'2024-02-30' at index 0/);
  assert.match(refusal([1], { types: { x: 'dobule' } }).message, /did you mean `double`/);
  assert.match(refusal([1], { types: { y: 'double' } }).message, /`y`, but there is no such column/);
});

test('the fields of nested objects are columns', () => {
  const t = [
    { user: { name: 'a', home: { city: 'x' } } },
    { user: null },
    { user: { name: 'b', age: 3 } },
    { 'user.name': 'c' },
  ];
  assert.deepEqual(engine.query('SELECT * FROM t', { t }).toColumns(), {
    'user.name': ['a', null, 'b', 'c'],
    'user.home.city': ['x', null, null, null],
    'user.age': [null, null, 3, null],
  });
  const row = { id: 1 };
  row.self = { id: 2, parent: row };
  assert.deepEqual(rowsOf('SELECT id, self.id FROM t', { t: [row] }), [[1, 2]]);
});

test('names from Object.prototype are ordinary names', () => {
  const t = JSON.parse('[{ "__proto__": 1, "constructor": 2 }, {}]');
  const result = engine.query('SELECT * FROM t', { t });
  assert.equal(
    JSON.stringify(result.toArray()),
    '[{"__proto__":1,"constructor":2},{"__proto__":null,"constructor":null}]',
  );
  assert.deepEqual(Object.keys(result.toColumns()), ['__proto__', 'constructor']);
  assert.equal(queryFailure('SELECT * FROM constructor', { t }).code, 'unknown_table');
  assert.equal(queryFailure('SELECT :toString').code, 'unknown_parameter');
});

test('data of the wrong shape is refused with its place', () => {
  for (const [t, message] of [
    [[{ x: 1 }, null], /null at index 1/],
    [[[1, 2]], /an array at index 0/],
    [[Promise.resolve({ x: 1 })], /a Promise at index 0/],
    [[{ u: { a: 1 } }, { u: new Map([['a', 2]]) }], /column `u`/],
    [Array.from({ length: 2000 }, (_, i) => ({ u: { [`k${i}`]: 1 } })), /column `u`/],
    [{ x: [1, 2], y: [1] }, /`y`.* has 1 values, but `x` has 2/],
    [{ x: 1 }, /column `x`.* is a number/],
    ['x\n1', /is a string/],
    [undefined, /is undefined/],
  ]) {
    assert.match(queryFailure('SELECT * FROM t', { t }).message, message);
  }
  assert.match(queryFailure('SELECT * FROM t', [{ x: 1 }]).message, /by name/);
});

test('an exception from a getter arrives as the cause', () => {
  const cause = new Error('no');
  const t = [Object.defineProperty({}, 'x', { enumerable: true, get: () => assert.fail(cause) })];
  assert.equal(queryFailure('SELECT x FROM t', { t }).cause, cause);
});

test('what is no row is refused wherever it stands, even if it has the property', () => {
  class Sized {
    get size() {
      return 2;
    }
  }
  class Item {
    size = 1;
  }
  for (const stray of [new Map(), new Sized()]) {
    for (const place of [3, 1500]) {
      const t = Array.from({ length: 2000 }, (_, row) => (row === place ? stray : { size: 1 }));
      assert.match(
        queryFailure('SELECT SUM(size) FROM t', { t }).message,
        new RegExp(`at index ${place}, where a row`),
      );
    }
  }
  const kinds = [() => new Item(), () => ({ size: 1 }), () => Object.assign(Object.create(null), { size: 1 })];
  for (const first of kinds.keys()) {
    const t = Array.from({ length: 2000 }, (_, row) => kinds[(first + row) % 3]());
    assert.deepEqual(rowsOf('SELECT SUM(size) FROM t', { t }), [[2000]]);
  }
});

test('a column whose name has half of a surrogate pair is refused if it is read', () => {
  const t = { 'a\uD800': [1, 2], b: [3, 4] };
  assert.match(queryFailure('SELECT * FROM t', { t }).message, /name of column .* half of a surrogate pair/);
  assert.deepEqual(rowsOf('SELECT b FROM t', { t }), [[3], [4]]);
});

test('one value out of order or NaN is noticed, wherever it is in a long column', () => {
  for (const place of [1, 4095, 4096, 16_383, 16_384, 16_385, 19_999]) {
    for (const Kind of [Int32Array, Float64Array, Array]) {
      const x = Kind.from({ length: 20_000 }, (_, row) => (row === place ? -1 : row));
      assert.deepEqual(rowsOf('SELECT x FROM t ORDER BY x LIMIT 2', { t: { x } }), [[-1], [0]]);
      if (Kind === Int32Array) continue;
      x[place] = Number.NaN;
      assert.deepEqual(rowsOf('SELECT COUNT(x) FROM t', { t: { x } }), [[19_999]]);
    }
  }
});
