import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as flechette from '@uwdata/flechette';
import * as apache from 'apache-arrow';
import lz4 from 'lz4js';
import { toArrow, toArrowIPC } from 'rowrex/io';
import { arraysOf, columnsOf, refusalOf } from './file-support.mjs';
import { engine, queryFailure, rowsOf, seededRandom } from './support.mjs';

const selectAll = (t, options) => engine.query('SELECT * FROM t', { t }, options);
const ipcOf = (table, options) => flechette.tableToIPC(table, { format: 'stream', ...options });
const f = flechette;
const TIME = new Date('2024-03-10T14:05:06Z');
const EARLY = new Date('1901-01-01T00:00:01Z');
const DAYS = [new Date('2024-03-10'), new Date('1969-12-31')];
const TEXTS = ['', 'é😀', 'a text of more than twelve bytes'];

/** An Arrow type, its SQL type, and values that go in and come out. */
const CASES = [
  ...['int8', 'int16', 'int32'].map((name) => [f[name](), 'bigint', [-128, 127]]),
  [f.uint8(), 'bigint', [255, 0]],
  [f.uint32(), 'bigint', [2 ** 32 - 1, 0]],
  [f.int64(), 'bigint', [-(2n ** 63n), 2n ** 62n + 1n]],
  [f.uint64(), 'bigint', [2n ** 63n - 1n, 2n ** 60n]],
  ...['float16', 'float32', 'float64'].map((name) => [f[name](), 'double', [-1.5, 0.25, Infinity]]),
  [f.decimal(20, 2), 'double', [-0.25, 12345678901.5]],
  [f.bool(), 'boolean', [true, false]],
  [f.utf8(), 'varchar', TEXTS],
  [f.largeUtf8(), 'varchar', TEXTS],
  [f.dictionary(f.utf8(), f.int8()), 'varchar', TEXTS],
  [f.dictionary(f.float64()), 'double', [1.5, 2]],
  [f.dateDay(), 'date', DAYS],
  [f.dateMillisecond(), 'date', DAYS],
  ...[0, 1, 2, 3].map((unit) => [f.timestamp(unit, 'Europe/Paris'), 'timestamp', [TIME, EARLY]]),
  [f.list(f.utf8()), 'array(varchar)', [[], ['a', null], ['b']]],
  [f.list(f.list(f.timestamp())), 'array(array(timestamp))', [[[TIME], null], [[]]]],
  [
    f.fixedSizeList(f.int16(), 2),
    'array(bigint)',
    [
      [1, 2],
      [3, null],
    ],
  ],
];

test('every type comes through from both libraries and from files, with NULLs, chunks and slices', async () => {
  const random = seededRandom(5);
  for (const [type, sqlType, choices] of CASES) {
    const x = Array.from({ length: 70 }, () => random.pick([...choices, null]));
    const built = f.tableFromArrays({ x }, { types: { x: type }, maxBatchRows: 27 });
    const bytes = ipcOf(built);
    const table = apache.tableFromIPC(bytes);
    for (const [t, expected] of [
      [built, x],
      [f.tableFromIPC(bytes, { useDate: true }), x],
      [table, x],
      [table.slice(3, 61).slice(2), x.slice(5, 61)],
      [table.batches[1], x.slice(27, 54)],
      [table.concat(apache.tableFromIPC(bytes).slice(9)), [...x, ...x.slice(9)]],
      [engine.table(table), x],
    ]) {
      const result = selectAll(t);
      assert.deepEqual([result.columns[0].type, arraysOf(result).x], [sqlType, expected]);
    }
    assert.deepEqual(await columnsOf(ipcOf(built, { format: 'file' })), { x });
    assert.deepEqual(selectAll(table.slice(0, 0)).columns, [{ name: 'x', type: sqlType }]);
  }
});

test('views of texts, and runs', () => {
  const x = [...TEXTS, null, ...TEXTS];
  const views = new apache.Table({ x: apache.vectorFromArray(x, new apache.Utf8View()) });
  assert.deepEqual(arraysOf(selectAll(views.slice(1))).x, x.slice(1));
  assert.deepEqual(arraysOf(selectAll(f.tableFromIPC(apache.tableToIPC(views)))).x, x);
  const runs = ['a', 'a', null, null, 'b'];
  const types = { runs: f.runEndEncoded(f.int32(), f.utf8()) };
  assert.deepEqual(arraysOf(selectAll(f.tableFromArrays({ runs }, { types }))), { runs });
});

test('times keep their microseconds in every unit, and times of day are intervals', () => {
  const columnOf = (type, ...values) =>
    apache.makeVector(apache.makeData({ type, data: new type.ArrayType(values), length: values.length }));
  const t = new apache.Table({
    nano: columnOf(new apache.TimestampNanosecond(), -1n),
    micro: columnOf(new apache.TimestampMicrosecond(), 1_000_001n),
    lasting: columnOf(new apache.DurationSecond(), 2n),
    clock: columnOf(new apache.TimeMillisecond(), 5),
    far: columnOf(new apache.TimestampSecond(), 2n ** 60n),
  });
  assert.deepEqual(rowsOf('SELECT micro - nano, lasting, clock FROM t', { t }), [[1000.002, 2000, 5]]);
  assert.match(queryFailure('SELECT far FROM t', { t }).message, /column `far`.*index 0.*out of range/);
});

test('integers of 64 bits come out as their library shows them', async () => {
  const bytes = apache.tableToIPC(apache.tableFromArrays({ x: BigInt64Array.of(5n) }));
  assert.deepEqual(rowsOf('SELECT x FROM t', { t: apache.tableFromIPC(bytes) }), [[5n]]);
  assert.deepEqual(rowsOf('SELECT x FROM t', { t: f.tableFromIPC(bytes, { useBigInt: true }) }), [[5n]]);
  assert.deepEqual(rowsOf('SELECT x FROM t', { t: f.tableFromIPC(bytes) }), [[5]]);
  assert.deepEqual(await columnsOf(bytes), { x: [5] });
});

test('structs are columns, NaN is NULL, and only the texts that rows have say whether they are dates', () => {
  const s = [{ a: 1, b: 'x' }, null, { a: Number.NaN, b: null }];
  const types = { s: f.struct({ a: f.float64(), b: f.utf8() }) };
  const t = apache.tableFromIPC(ipcOf(f.tableFromArrays({ s }, { types })));
  assert.deepEqual(arraysOf(selectAll(t)), { 's.a': [1, null, null], 's.b': ['x', null, null] });
  const days = apache.tableFromArrays({ x: ['no date', 'Mar 10 2024'] }).slice(1);
  assert.deepEqual(arraysOf(selectAll(days)).x, [DAYS[0]]);
  assert.deepEqual(arraysOf(selectAll(days, { types: { x: 'varchar' } })).x, ['Mar 10 2024']);
});

test('what SQL has no place for is refused, but only in a column that is read', () => {
  const t = f.tableFromArrays(
    { n: [1], bytes: [Uint8Array.of(1)], huge: [2n ** 63n] },
    { types: { bytes: f.binary(), huge: f.uint64() } },
  );
  assert.deepEqual(rowsOf('SELECT n FROM t', { t }), [[1]]);
  assert.match(queryFailure('SELECT bytes FROM t', { t }).message, /column `bytes`.*holds bytes/);
  assert.match(queryFailure('SELECT huge FROM t', { t }).message, /9223372036854775808 at index 0/);
  const strayKey = apache.tableFromArrays({ x: ['a'] });
  strayKey.getChild('x').data[0].values[0] = 7;
  assert.match(queryFailure('SELECT x FROM t', { t: strayKey }).message, /outside its dictionary/);
});

test('a compressed file is read, and one that is cut short is refused', async () => {
  const x = Array.from({ length: 1000 }, (_, i) => (i % 3) + 0.5);
  const table = f.tableFromArrays({ x }, { maxBatchRows: 400 });
  f.setCompressionCodec(f.CompressionType.LZ4_FRAME, { encode: (bytes) => lz4.compress(bytes) });
  assert.deepEqual(await columnsOf(ipcOf(table, { codec: f.CompressionType.LZ4_FRAME })), { x });
  for (const format of ['file', 'stream']) {
    const bytes = ipcOf(table, { format });
    for (const length of [20, 2000, bytes.length - 100])
      assert.match(await refusalOf(bytes.slice(0, length)), /cannot be read as Arrow/);
  }
});

test('a result converts to Arrow, and back to the same result', async () => {
  const t = {
    n: Int32Array.of(1, 2, 3),
    big: [2n ** 60n, null, 1n],
    x: [0.5, null, -1],
    s: ['é😀', null, ''],
    ok: [true, false, null],
    day: ['2024-03-10', null, '1969-12-31'],
    at: ['2024-03-10 14:05:00.000123', '1960-01-01 00:00:00.999999', null],
    list: [['a', null], null, []],
  };
  const result = engine.query("SELECT *, at - day AS gap, INTERVAL '2' MONTH AS months, NULL AS nothing FROM t", { t });
  const table = await toArrow(result);
  assert.deepEqual(table.toArray()[0].s, 'é😀');
  const files = await Promise.all(['stream', 'file'].map((format) => toArrowIPC(result, { format })));
  for (const back of [selectAll(table), ...files.map((bytes) => selectAll(f.tableFromIPC(bytes)))]) {
    assert.deepEqual(back.columns, result.columns);
    assert.deepEqual(back.toColumns({ times: 'text' }), result.toColumns({ times: 'text' }));
  }
  const read = apache.tableFromIPC(files[0]);
  assert.deepEqual([...read.getChild('s')], t.s);
  assert.deepEqual([...read.getChild('big')], t.big);
  const empty = apache.tableFromIPC(await toArrowIPC(engine.query('SELECT n, s FROM t WHERE n > 9', { t })));
  assert.deepEqual([empty.numRows, empty.schema.fields.map(String)], [0, ['n: Int64', 's: Utf8']]);
});

test('long dictionaries and runs keep their values, and a pick outside the dictionary is refused', () => {
  const texts = Array.from({ length: 50_000 }, (_, row) => `text ${row < 16_384 ? row >> 12 : (row / 20_001) | 0}`);
  for (const type of [f.dictionary(f.utf8()), f.runEndEncoded(f.int32(), f.utf8())])
    assert.deepEqual(selectAll(f.tableFromArrays({ texts }, { types: { texts: type } })).toColumns(), { texts });
  for (const pick of [-1, 4]) {
    const t = f.tableFromArrays({ texts });
    t.getChildAt(0).data[0].values[40_000] = pick;
    assert.match(queryFailure('SELECT * FROM t', { t }).message, /outside its dictionary/);
  }
});
