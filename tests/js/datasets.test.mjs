// Real files, against what another reader makes of them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { DuckDBInstance } from '@duckdb/node-api';
import { tableFromIPC } from 'apache-arrow';
import { readTables } from 'rowrex/io';
import { root } from '../../scripts/process.mjs';
import { columnsOf } from './file-support.mjs';
import { engine, rowsOf } from './support.mjs';

const folder = join(root, 'node_modules/vega-datasets/data');
const named = (pattern) => readdirSync(folder).filter((name) => pattern.test(name));
const contentOf = (name) => readFileSync(join(folder, name));
const duck = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

const DATE = /^(\d{4}[-/]\d\d[-/]\d\d|\d\d\/\d\d\/\d{4}|[A-Z][a-z]{2} \d\d? \d{4})([ T]\d\d:\d\d(:\d\d)?)?(\.\d+Z)?$/;
const plain = (value) => (typeof value === 'bigint' ? Number(value) : (value ?? null));

/** Where a file has numbers for text, or text for numbers. */
const MEANT = {
  'movies.json': (key, value) => (key === 'Title' ? String(value) : value),
  'budget.json': (key, value) => (/^(\d+|TQ)$/.test(key) ? Number(value.replaceAll(',', '')) : value),
};

function withDates(values) {
  if (!values.every((value) => value === null || DATE.test(value))) return values;
  return values.map((value) => value && new Date(value.endsWith('Z') ? value : `${value.replace('T', ' ')} UTC`));
}

function assertSameColumns(actual, expected, file) {
  assert.deepEqual(Object.keys(actual), Object.keys(expected), file);
  for (const name of Object.keys(expected)) assert.deepEqual(actual[name], expected[name], `${file}: ${name}`);
}

test('the CSV and TSV files of vega-datasets', async () => {
  for (const name of named(/\.[ct]sv$/)) {
    const read = await duck.runAndReadAll(
      `FROM read_csv('${join(folder, name)}', sample_size = -1, auto_type_candidates = ['bigint', 'double'])`,
    );
    const expected = Object.entries(read.getColumnsObject()).map(([key, values]) => [
      key,
      withDates(values.map(plain)),
    ]);
    assertSameColumns(await columnsOf(contentOf(name), { name }), Object.fromEntries(expected), name);
  }
});

test('the JSON files of vega-datasets', async () => {
  const flat = (row, prefix) =>
    Object.entries(row).flatMap(([key, value]) =>
      value?.constructor === Object ? flat(value, `${prefix}${key}.`) : [[prefix + key, value]],
    );
  for (const name of named(/\.json$/)) {
    const document = JSON.parse(contentOf(name));
    const rows = Array.isArray(document) ? document : (document.features ?? document.links);
    if (!rows) continue;
    const expected = {};
    rows.forEach((row, index) => {
      for (const [key, value] of flat(row, '')) {
        expected[key] ??= Array(rows.length).fill(null);
        expected[key][index] = value === null ? null : (MEANT[name]?.(key, value) ?? value);
      }
    });
    const actual = await columnsOf(contentOf(name), { name, path: document.links && 'links' });
    assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), name);
    for (const key of Object.keys(expected)) assert.deepEqual(actual[key], withDates(expected[key]), `${name}: ${key}`);
  }
});

test('the Arrow file of vega-datasets', async () => {
  const bytes = contentOf('flights-200k.arrow');
  const table = tableFromIPC(bytes);
  const expected = table.schema.fields.map(({ name }) => [name, [...table.getChild(name).toArray()]]);
  assertSameColumns(await columnsOf(bytes), Object.fromEntries(expected), 'flights');
});

test('the Parquet file of vega-datasets', async () => {
  const text = `SELECT origin, COUNT(*), SUM(delay), MAX(distance), MIN(destination), MAX(date) FROM flights
    WHERE date < TIMESTAMP '2001-01-20 00:00:00' GROUP BY origin ORDER BY origin`;
  const tables = await readTables({ flights: { input: contentOf('flights-3m.parquet') } }, { engine, text });
  assert.ok(tables.flights.numRows < 1_000_000);
  await duck.run(`CREATE VIEW flights AS FROM '${join(folder, 'flights-3m.parquet')}'`);
  const expected = (await duck.runAndReadAll(text)).getRowsJS().map((row) => row.map(plain));
  assert.deepEqual(rowsOf(text, tables), expected);
});
