import assert from 'node:assert/strict';
import { createEngine } from 'rowrex';
import { sequence, vShape } from './by-hand.mjs';
import { residentMs, toRows } from './forms.mjs';
import { count, medianMs, ratio, table } from './timing.mjs';
import { tables, workloads } from './workloads.mjs';

const engine = await createEngine();

/** @param {string} sql @param {import('rowrex').Data} t */
const toColumns = (sql, t) => engine.query(sql, { t }).toColumns();

export async function interfaces({ rows }) {
  const print = table('Workloads', [
    'Workload',
    'Result rows',
    'Resident (ms)',
    'Columns (ms)',
    'Row objects (ms)',
    'Over columns (target: at most 3x)',
    '100 rows, prepared (µs; target: under 50)',
  ]);
  for (const [name, { table: source, sql }] of Object.entries(workloads)) {
    const columns = tables[source](rows);
    const resident = await residentMs(engine, sql, columns);
    const plain = await medianMs(() => toColumns(sql, columns));
    const t = toRows(columns);
    const objects = await medianMs(() => engine.query(sql, { t }).toArray());
    const [prepared, few] = [engine.prepare(sql), { t: tables[source](100) }];
    const small = await medianMs(() => {
      for (let run = 0; run < 1000; run++) prepared.run(few).toColumns();
    });
    print([
      name,
      count(engine.query(sql, { t: columns }).numRows),
      resident,
      plain,
      objects,
      ratio(objects, plain),
      small,
    ]);
  }
}

export async function byHand({ rows }) {
  const print = table('Against hand-written JavaScript', [
    'Workload',
    'By hand (ms)',
    'rowrex (ms)',
    'Speed-up',
    'Target',
  ]);
  for (const [name, loop, resident, target] of [
    ['sequence', sequence, true, '1x'],
    ['v-shape', vShape, false, '3x'],
  ]) {
    const { table: source, sql } = workloads[name];
    const columns = tables[source](rows);
    const ours = Object.entries(toColumns(sql, columns)).map(([column, values]) => [column, Array.from(values)]);
    assert.deepEqual(Object.fromEntries(ours), loop(columns));
    const theirs = await medianMs(() => loop(columns));
    const ms = resident ? await residentMs(engine, sql, columns) : await medianMs(() => toColumns(sql, columns));
    print([`${name}, ${resident ? 'resident' : 'from columns'}`, theirs, ms, ratio(theirs, ms), target]);
  }
}

export async function largePatterns({ rows }) {
  const print = table('Large patterns', ['Pattern', 'Compile (ms; target 100)', 'Run from columns (ms)']);
  const variables = (length) => Array.from({ length }, (_, index) => `V${index}`);
  const columns = tables.ticks(rows);
  const patterns = ['((A+ B*)+ C?)+', '(A | B)* A (A | B){20}', '(A | B){20} A (A | B)*', 'A{1,10000}'].map((text) => [
    `\`${text.replaceAll('|', '\\|')}\``,
    text,
  ]);
  for (const [name, pattern] of [
    ...patterns,
    ['PERMUTE of 10 variables', `PERMUTE(${variables(10)})`],
    ['100 variables in a row', variables(100).join(' ')],
  ]) {
    const names = [...new Set(pattern.match(/\b([A-C]|V\d+)\b/g))];
    const condition = (variable, index) =>
      ({ A: 'qty > 100', B: 'qty <= 100', C: 'qty = 1' })[variable] ??
      (names.length > 10 ? `qty <> ${index}` : `qty % 10 <> ${index}`);
    const sql = `SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES COUNT(*) AS n PATTERN (${pattern}) DEFINE ${names.map((variable, index) => `${variable} AS ${condition(variable, index)}`)})`;
    // The first query of a new engine, so the time includes the parser's own start.
    const fresh = await createEngine();
    const start = performance.now();
    fresh.query(sql, { t: [] });
    print([name, performance.now() - start, await medianMs(() => toColumns(sql, columns))]);
  }
}

export async function windowPatterns({ rows }) {
  const print = table('Patterns in windows', [
    'Frame and search',
    `${count(rows / 10)} rows (ms)`,
    `${count(rows)} rows (ms)`,
    'Growth',
  ]);
  const inputs = [tables.ticks(rows / 10), tables.ticks(rows)];
  for (const [following, search] of [
    ['UNBOUNDED', 'INITIAL'],
    ['UNBOUNDED', 'SEEK'],
    ['10', 'SEEK'],
  ]) {
    const sql = `SELECT bottom OVER w, COUNT(*) OVER w FROM t WINDOW w AS (
      PARTITION BY symbol ORDER BY ts MEASURES LAST(D.price) AS bottom
      ROWS BETWEEN CURRENT ROW AND ${following} FOLLOWING ${search}
      PATTERN (S D+ U+) DEFINE D AS price < PREV(price), U AS price > PREV(price))`;
    const times = [];
    for (const columns of inputs) times.push(await residentMs(engine, sql, columns));
    print([`${following} FOLLOWING, ${search}`, ...times, ratio(times[1], times[0])]);
  }
}
