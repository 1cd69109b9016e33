// How time and memory grow with the rows.
import { createEngine } from 'rowrex';
import { queryMs } from './forms.mjs';
import { count, ratio, table } from './timing.mjs';
import { tables, workloads, worstCases } from './workloads.mjs';

/** A new engine and its WebAssembly memory, which never shrinks, so its size bounds the peak from above. */
async function engineWithMemory() {
  const { instantiate } = WebAssembly;
  let memory;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    memory = Object.values(instance.exports).find((value) => value instanceof WebAssembly.Memory);
    return instance;
  };
  try {
    return { engine: await createEngine(), memory };
  } finally {
    WebAssembly.instantiate = instantiate;
  }
}

/** As JavaScript holds them, not counting the texts that an array points to. @param {ArrayLike<unknown>[]} columns */
const megabytes = (columns) => columns.reduce((sum, values) => sum + (values.byteLength ?? values.length * 8), 0) / 1e6;

/** @param {string} sql @param {import('./forms.mjs').Columns} t */
async function memoryOf(sql, t) {
  const { engine, memory } = await engineWithMemory();
  const result = megabytes(Object.values(engine.query(sql, { t }).toColumns()));
  const peak = memory.buffer.byteLength / 1e6;
  const read = megabytes(
    engine
      .explain(sql, { t: Object.fromEntries(Object.entries(t).map(([name, values]) => [name, values.slice(0, 1)])) })
      .tables.t.columns.map((name) => t[name]),
  );
  return { engine, read, result, peak };
}

export async function growth({ rows }) {
  const sizes = [rows / 10, rows, rows * 10];
  const print = table('Growth and memory, from plain columns', [
    'Workload',
    ...sizes.map((size) => `${count(size)} rows (ms)`),
    'Growth (target: at most 15x a step)',
    'Columns read (MB)',
    'Result (MB)',
    'Peak memory (MB)',
    'Peak less result, over columns (target: at most 3x)',
  ]);
  const cases = Object.entries({ ...workloads, ...worstCases });
  // Table by table, since the largest take long to make.
  for (const source of new Set(cases.map(([, workload]) => workload.table))) {
    const inputs = sizes.map((size) => tables[source](size));
    for (const [name, { sql }] of cases.filter(([, workload]) => workload.table === source)) {
      const { engine, read, result, peak } = await memoryOf(sql, inputs.at(-1));
      const times = [];
      for (const t of inputs) times.push(await queryMs(engine, sql, t));
      const steps = `${ratio(times[1], times[0])}, ${ratio(times[2], times[1])}`;
      print([name, ...times, steps, read, result, peak, ratio(peak - result, read)]);
    }
  }
}
