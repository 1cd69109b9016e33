import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { comparable, engine, failure } from './support.mjs';

const folder = new URL('../conformance/', import.meta.url);
const read = (name) => readFileSync(new URL(name, folder), 'utf8');
const stored = { ...JSON.parse(read('everyday.tables.json')), ...JSON.parse(read('random.tables.json')) };

const typesOf = (name, { columns }) => columns.map((column) => [`${name}.${column.name}`, column.type]);
const asRows = ({ columns, rows }) =>
  rows.map((row) => Object.fromEntries(columns.map(({ name }, i) => [name, row[i]])));
const asColumns = ({ columns, rows }) =>
  Object.fromEntries(columns.map(({ name }, i) => [name, rows.map((row) => row[i])]));

const ways = {
  'rows with declared types': (entries) => [
    Object.fromEntries(entries.map(([name, table]) => [name, asRows(table)])),
    { types: Object.fromEntries(entries.flatMap(([name, table]) => typesOf(name, table))) },
  ],
  'columns with inferred types and the smallest DFA cache': (entries) => [
    Object.fromEntries(entries.map(([name, table]) => [name, asColumns(table)])),
    { limits: { dfaCacheBytes: 0 } },
  ],
};

function check({ sql, language, tables, expect, ordered, error }, way) {
  const [data, options] = way(Object.entries(tables).map(([name, key]) => [name, stored[key]]));
  const run = () => engine.query(sql, data, { ...options, language });
  if (error) return assert.equal(failure(run).phase, error);
  const result = run();
  assert.deepEqual(
    result.columns.map(({ name }) => name.toLowerCase()),
    expect.columns.map((name) => name.toLowerCase()),
  );
  assert.deepEqual(comparable(result.toArray().map(Object.values), ordered), comparable(expect.rows, ordered));
}

for (const file of readdirSync(folder).filter((name) => name.endsWith('.jsonl'))) {
  for (const [description, way] of Object.entries(ways)) {
    test(`${file} passes from ${description}`, () => {
      const failures = [];
      for (const testCase of read(file).trim().split('\n').map(JSON.parse)) {
        try {
          check(testCase, way);
        } catch (error) {
          failures.push(`${testCase.name}: ${testCase.sql}\n${error.message}`);
        }
      }
      assert.equal(failures.length, 0, `${failures.length} failed, among them:\n${failures.slice(0, 5).join('\n\n')}`);
    });
  }
}
