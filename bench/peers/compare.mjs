// The workloads beside the other engines that have MATCH_RECOGNIZE, one engine after another on the same data.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromArrays } from '@uwdata/flechette';
import { createEngine } from 'rowrex';
import { root } from '../../scripts/process.mjs';
import { checksum } from '../checksum.mjs';
import { queryMs } from '../forms.mjs';
import { FULL_SIZE, machine } from '../setting.mjs';
import { count, figure, table } from '../timing.mjs';
import { tables, workloads } from '../workloads.mjs';
import { CAP_SECONDS, ENOUGH_SECONDS, MOST_RUNS } from './method.mjs';
import { runOnPandas } from './pandas.mjs';
import { runOnTrino } from './trino.mjs';

/** The speed-up over the faster peer that each form of input aims for. */
const TARGETS = {
  Columns: { least: 5, mean: 30 },
  Resident: { least: 15, mean: 75 },
  Arrow: { least: 15, mean: 75 },
};
const FORMS = Object.keys(TARGETS);

/** @param {Record<string, import('./method.mjs').Columns>} inputs */
async function runOnRowrex(inputs) {
  const engine = await createEngine();
  const runs = [];
  for (const [name, { table: source, sql }] of Object.entries(workloads)) {
    const t = inputs[source];
    const [resident, arrow] = [engine.table(t), tableFromArrays(t)];
    const result = engine.query(sql, { t });
    const expected = checksum(result.toColumns());
    const ms = {};
    for (const [form, data] of Object.entries({ Columns: t, Resident: resident, Arrow: arrow })) {
      assert.equal(checksum(engine.query(sql, { t: data }).toColumns()), expected, `${name} from ${form}`);
      ms[form] = await queryMs(engine, sql, data);
    }
    resident.dispose();
    const task = { name, sql, table: source, columns: result.columns.map((column) => column.name) };
    runs.push({ task, numRows: result.numRows, expected, ms });
  }
  return runs;
}

/**
 * A peer's time, or why it has none. Other rows fail the run, but only once its long work has been written down.
 * @param {import('./method.mjs').Outcome} outcome @param {string} workload @param {string} expected
 * @returns {number | string}
 */
function timeOf({ name, answers }, workload, expected) {
  const { ms, result } = answers[workload];
  if (ms === null) return `no answer in ${CAP_SECONDS} s`;
  const found = checksum(result);
  if (found === expected) return ms;
  console.error(`For ${workload}, ${name} gives ${found}, and rowrex ${expected}.`);
  process.exitCode = 1;
  return 'other rows';
}

/** @param {string} section */
function document(section) {
  const path = join(root, 'docs/benchmarks.md');
  const parts = readFileSync(path, 'utf8').split(/(?<=<!-- peers: begin.*-->\n)[\s\S]*(?=<!-- peers: end -->)/);
  assert.equal(parts.length, 2, `${path} lacks the comments that mark the table's place`);
  writeFileSync(path, parts.join(`\n${section}\n\n`));
}

/** @param {number} rows @param {import('./method.mjs').Outcome[]} outcomes @returns {string} */
const method = (
  rows,
  [trino, pandas],
) => `${trino.name} and ${pandas.name}, over ${count(rows)} rows. Hardware: ${machine}.

- A time is shown only if the count of rows and a checksum over all columns equal rowrex's. A speed-up is over
  the faster peer.
- rowrex runs \`query(…).toColumns()\` on one thread, and its time is the median of warm runs. Its Arrow tables hold text in
  dictionaries.
- A peer's time is its best of ${MOST_RUNS} runs, or of fewer once they have taken ${ENOUGH_SECONDS} s. It is stopped after ${CAP_SECONDS} s.
- Trino has all cores and the tables in memory. After a run to warm up, it counts each result column on the server.
- The pandas engine has its data frames ready and its queries parsed, in the
  [spellings](../bench/peers/pandas.mjs) that reach its fast paths.`;

export async function peers({ rows }) {
  const sources = new Set(Object.values(workloads).map((workload) => workload.table));
  const inputs = Object.fromEntries([...sources].map((source) => [source, tables[source](rows)]));
  const runs = await runOnRowrex(inputs);
  const tasks = runs.map((run) => run.task);
  const outcomes = [await runOnTrino(inputs, tasks), await runOnPandas(inputs, tasks)];

  const lines = [];
  const print = table(
    'Beside other engines',
    ['Workload', 'Result rows', 'Trino (ms)', 'pandas (ms)', ...FORMS.flatMap((form) => [`${form} (ms)`, 'Speed-up'])],
    (line) => lines.push(line),
  );
  const speedUps = runs.map(({ task: { name }, numRows, expected, ms }) => {
    const times = outcomes.map((outcome) => timeOf(outcome, name, expected));
    const fastest = Math.min(CAP_SECONDS * 1000, ...times.filter((time) => typeof time === 'number'));
    print([name, count(numRows), ...times, ...FORMS.flatMap((form) => [ms[form], `${figure(fastest / ms[form])}x`])]);
    return Object.fromEntries(FORMS.map((form) => [form, fastest / ms[form]]));
  });
  for (const [title, target, summarise] of [
    ['Least', 'least', (values) => Math.min(...values)],
    ['Geometric mean', 'mean', (values) => values.reduce((product, value) => product * value) ** (1 / values.length)],
  ]) {
    const cell = (form) =>
      `**${figure(summarise(speedUps.map((each) => each[form])))}x** (target ${TARGETS[form][target]}x)`;
    print([`**${title}**`, '', '', '', ...FORMS.flatMap((form) => ['', cell(form)])]);
  }

  const section = `${lines.join('\n')}\n\n${method(rows, outcomes)}`;
  console.log(section);
  if (rows === FULL_SIZE) document(section);
}
