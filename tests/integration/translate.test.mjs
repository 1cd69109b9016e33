// Runs translated queries on Trino: the conformance cases, and those of translate-cases.mjs.
// ROWREX_EVERY=10 takes only every tenth generated case.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { engine, failure } from '../js/support.mjs';
import { hamelinCases, tables as ownTables, sqlCases } from './translate-cases.mjs';
import { assertOnTrino, checkAll, dataOf, resultOf, runOnTrino } from './translated.mjs';

const every = Number(process.env.ROWREX_EVERY ?? 1);
const folder = new URL('../conformance/', import.meta.url);
const read = (name) => readFileSync(new URL(name, folder), 'utf8');
const stored = { ...JSON.parse(read('everyday.tables.json')), ...JSON.parse(read('random.tables.json')) };

async function checkConformance({ sql, language, tables: keys, expect, ordered, error }, withTables) {
  const tables = Object.fromEntries(Object.entries(keys).map(([name, key]) => [name, stored[key]]));
  const translate = () => engine.translate(sql, { to: 'trino', language, ...(withTables && dataOf(tables)) });
  if (!error) return assertOnTrino(translate(), tables, expect, ordered, (name) => name.toLowerCase());
  if (error === 'compile' && withTables) return assert.equal(failure(translate).phase, error);
  // Without tables, only Trino can find a mistake in a column's name or type.
  const answer = await Promise.resolve()
    .then(translate)
    .then(
      (translated) => runOnTrino(translated, tables),
      (refusal) => assert.equal(refusal.phase, error),
    );
  assert.equal(answer?.rows, undefined);
}

for (const file of readdirSync(folder).filter((name) => name.endsWith('.jsonl'))) {
  const all = read(file).trim().split('\n').map(JSON.parse);
  const isGenerated = all.length > 100;
  const describe = ({ name, sql }) => `${name}: ${sql}`;
  const sample = (step) => all.filter((_, i) => !isGenerated || i % (step * every) === 0);
  test(`${file} passes on Trino, translated without tables`, () =>
    checkAll(sample(1), (each) => checkConformance(each, false), describe));
  test(`${file} passes on Trino, translated with tables`, () =>
    checkAll(sample(20), (each) => checkConformance(each, true), describe));
}

async function checkOwnCase(written) {
  const { text, ordered, needs, ...options } = typeof written === 'string' ? { text: written } : written;
  const expected = resultOf(text, ownTables, options);
  assert.notEqual(expected.rows.length, 0);
  const { tables, types } = dataOf(ownTables);
  const ways = [
    [{}, needs !== undefined],
    [{ types }, needs === 'tables'],
    [{ tables, types }, false],
  ];
  const translations = new Set();
  for (const [known, isRefused] of ways) {
    const translate = () => engine.translate(text, { to: 'trino', ...options, ...known });
    if (isRefused) assert.match(failure(translate).suggestion, new RegExp(`\`${needs}\``));
    else translations.add(translate());
  }
  for (const sql of translations) await assertOnTrino(sql, ownTables, expected, ordered);
}

for (const [name, cases] of Object.entries({ ...sqlCases, ...hamelinCases })) {
  test(`translations agree on ${name}`, () => checkAll(cases, checkOwnCase, (each) => each.text ?? each));
}
