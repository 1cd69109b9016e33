// DuckDB writes the files.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { DuckDBInstance } from '@duckdb/node-api';
import { readTable, readTables } from 'rowrex/io';
import { arraysOf, columnsOf, refusalOf } from './file-support.mjs';
import { engine, queryFailure, rowsOf } from './support.mjs';

const folder = mkdtempSync(join(tmpdir(), 'rowrex-'));
const duck = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
after(() => rmSync(folder, { recursive: true }));

async function parquetOf(select, options = '') {
  const path = join(folder, 'file.parquet');
  await duck.run(`COPY (${select}) TO '${path}' (FORMAT parquet${options})`);
  return readFileSync(path);
}

const GROUP = 2048;
const ticks = await parquetOf(
  `SELECT range AS n, range / 2 AS half, 'k' || range // ${GROUP} AS key, md5(range::VARCHAR) AS note,
     TIMESTAMP '2024-01-01' + INTERVAL (range) MINUTE + INTERVAL 500 MICROSECONDS AS seen, seen::DATE AS day,
     strftime(seen, '%b %d %Y') AS spelled, nullif(range // ${GROUP}, 3) AS gappy, {n: range} AS s
   FROM range(${10 * GROUP})`,
  `, ROW_GROUP_SIZE ${GROUP}`,
);

test('every type, with NULLs, under every compression', async () => {
  const cases = [
    ['true', true],
    ['-5::TINYINT', -5],
    ['4294967295::UINTEGER', 4294967295],
    ['5::BIGINT', 5],
    ['9223372036854775807', 2n ** 63n - 1n],
    ['1.5::FLOAT', 1.5],
    ['-12.34::DECIMAL(4, 2)', -12.34],
    ['0.3::DECIMAL(18, 1)', 0.3],
    ['-1234567.891::DECIMAL(38, 20)', -1234567.891],
    ['1234567890123456789::DECIMAL(30, 0)', 1234567890123456789n],
    ['123456789012345678901::DECIMAL(30, 0)', '123456789012345678901'],
    ["'007é'", '007é'],
    ["'6ba7b810-9dad-11d1-80b4-00c04fd430c8'::UUID", '6ba7b810-9dad-11d1-80b4-00c04fd430c8'],
    ["DATE '1969-12-31'", new Date('1969-12-31')],
    ...['_S', '_MS', '', '_NS', 'TZ'].map((unit) => [
      `'2024-03-10 14:05:00Z'::TIMESTAMP${unit}`,
      new Date('2024-03-10T14:05Z'),
    ]),
    ["TIME '00:00:02'", 2000],
    ['[1, NULL]', [1, null]],
    ["[TIMESTAMP '2024-03-10']", [new Date('2024-03-10')]],
    ['[{a: 1}]', '[{"a":1}]'],
    ["MAP {'a': 1}", '{"a":1}'],
  ];
  const select = `SELECT ${cases.map(([sql], i) => `CASE WHEN range = 0 THEN ${sql} END AS c${i}`)} FROM range(2)`;
  const expected = Object.fromEntries(cases.map(([, value], i) => [`c${i}`, [value, null]]));
  for (const codec of ['uncompressed', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4_raw'])
    assert.deepEqual(await columnsOf(await parquetOf(select, `, COMPRESSION ${codec}`)), expected, codec);
  assert.deepEqual(await columnsOf(await parquetOf(select, ', PARQUET_VERSION v2')), expected);
});

test('structs are columns, and times keep their microseconds', async () => {
  const t = await readTable(
    await parquetOf("SELECT unnest([{a: {b: 1.25}, seen: TIMESTAMP '2024-03-10 00:00:00.000007'}, NULL]) AS s"),
  );
  assert.deepEqual(rowsOf("SELECT s.a.b, s.seen - DATE '2024-03-10' FROM t", { t }), [
    [1.25, 0.007],
    [null, null],
  ]);
});

test('a file without rows has its types, and a damaged one is refused', async () => {
  const empty = await readTable(await parquetOf('SELECT 1 AS n WHERE false'));
  assert.deepEqual(engine.table(empty).columns, [{ name: 'n', type: 'bigint' }]);
  const bytes = await parquetOf('SELECT range FROM range(1000)');
  assert.match(await refusalOf(bytes.subarray(0, -9), { name: 'a.parquet' }), /`a.parquet` cannot be read as Parquet/);
  assert.match(await refusalOf(Buffer.from(bytes).fill(255, 5, 300)), /cannot be read as Parquet/);
  assert.match(await refusalOf('', { name: 'a.parquet' }), /is empty/);
  assert.deepEqual(await columnsOf('PAR1,PAR2\n1,2\n'), { PAR1: [1], PAR2: [2] });
});

test('a query reads only the row groups that can hold its rows, and gets all of those', async () => {
  const whole = await readTable(ticks);
  for (const [where, groups, options] of [
    ['n < 2048', 1],
    ['n <= 2048', 2],
    ['n > 99999', 0],
    ['n = 5 OR half > 10000.25', 2],
    ['s.n BETWEEN 4096 AND 5000', 1],
    ["key IN ('k2', 'k7') AND n % 2 = 0", 2],
    ["seen > TIMESTAMP '2024-01-13 19:11:00'", 2],
    ["day = '2024-01-01'", 1],
    ['n < :most', 1, { params: { most: 9 } }],
    ['seen > now()', 10],
    ["n < IF(now() < DATE '3000-01-01', 9, 99999)", 10],
    ['seen < now()', 1, { now: new Date('2024-01-01T01:00Z') }],
    ['gappy = 2', 2],
    ['gappy IS NULL', 10],
    ['gappy <> 2', 10],
    ["spelled >= '2024-01-14'", 10],
    ["spelled LIKE '2024-01-1%'", 10],
    ["n < '2'", 10, { types: { n: 'varchar' } }],
  ]) {
    const text = `SELECT n FROM ticks WHERE ${where}`;
    const tables = await readTables({ ticks: { input: ticks } }, { engine, text, options });
    assert.equal(tables.ticks.numRows, groups * GROUP, where);
    assert.deepEqual(
      arraysOf(engine.query(text, tables, options)),
      arraysOf(engine.query(text, { ticks: whole }, options)),
    );
  }
});

test('a query reads only the bytes of its columns, also beside another file or under any name', async () => {
  let bytesRead = 0;
  const input = {
    byteLength: ticks.length,
    slice(start, end) {
      bytesRead += end - start;
      return ticks.subarray(start, end);
    },
  };
  for (const [text, files, expected] of [
    ['SELECT COUNT(*) FROM anything', { '*': { input } }, [[10 * GROUP]]],
    ["SELECT MAX(n) FROM anything WHERE key = 'k0'", { '*': { input } }, [[GROUP - 1]]],
    [
      'SELECT COUNT(*) FROM t JOIN u ON t.key = u.key',
      { t: { input }, u: { input: Buffer.from('key\nk1\n') } },
      [[GROUP]],
    ],
  ]) {
    bytesRead = 0;
    const tables = await readTables(files, { engine: Promise.resolve(engine), text });
    assert.deepEqual(rowsOf(text, tables), expected);
    assert.ok(bytesRead < ticks.length / 20, `${bytesRead} of ${ticks.length} bytes`);
    assert.match(queryFailure('SELECT note FROM t', tables).message, /column `note`.*another query/);
  }
});
