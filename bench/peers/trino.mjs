// The workloads on a Trino that holds their tables in memory.
import { startTrino } from '../../scripts/trino.mjs';
import { askTrino } from '../../scripts/trino-client.mjs';
import { CAP_SECONDS, ENOUGH_SECONDS, MOST_RUNS } from './method.mjs';

const ROWS_PER_INSERT = 250_000;
const CAPPED = { 'X-Trino-Session': `query_max_execution_time=${CAP_SECONDS}s` };
const SQL_TYPES = { Array: 'varchar', Int32Array: 'integer', Float64Array: 'double' };

/** As a server is run: with the optimising compiler, and memory to spare. */
const TUNING = {
  jvm: ['-server', '-Xmx8G', '-XX:+UseG1GC', '-XX:ReservedCodeCacheSize=512M'],
  config: ['query.max-memory-per-node=4GB', 'query.max-length=50000000'],
  memory: ['memory.max-data-per-node=2GB'],
};

/** @param {string} url @param {string} sql @param {Record<string, string>} [headers] */
async function ask(url, sql, headers) {
  const { error, ...answer } = await askTrino(url, sql, headers);
  if (error) throw Object.assign(new Error(`Trino: ${error.message}`), { code: error.errorName });
  return answer;
}

/** Sends each column as one text, since Trino plans a long VALUES slowly. */
async function load(url, name, table) {
  const columns = Object.entries(table).map(([column, values]) => ({
    column,
    values,
    type: SQL_TYPES[values.constructor.name],
  }));
  await ask(url, `CREATE TABLE ${name} (${columns.map(({ column, type }) => `${column} ${type}`)})`);
  const casts = columns.map(({ column, type }) => `CAST(${column} AS ${type})`);
  for (let row = 0; row < columns[0].values.length; row += ROWS_PER_INSERT) {
    const lists = columns.map(({ values }) => `split('${values.slice(row, row + ROWS_PER_INSERT)}', ',')`);
    await ask(url, `INSERT INTO ${name} SELECT ${casts} FROM UNNEST(${lists}) AS cells (${Object.keys(table)})`);
  }
}

/** @param {string} url @param {import('./method.mjs').Task} task @returns {Promise<import('./method.mjs').Answer>} */
async function answer(url, task) {
  const sql = task.sql.replace('FROM t ', `FROM ${task.table} `);
  // Fetching the rows is the warm-up.
  const { columns, rows } = await ask(url, sql, CAPPED);
  const result = Object.fromEntries(columns.map(({ name }, index) => [name, rows.map((row) => row[index])]));
  // Counting each column keeps Trino from leaving any out, and sends only one row.
  const counted = `SELECT ${columns.map(({ name }) => `count(${name})`)} FROM (${sql})`;
  const times = [];
  for (let total = 0; times.length < MOST_RUNS && total < ENOUGH_SECONDS * 1000; total += times.at(-1)) {
    const start = performance.now();
    await ask(url, counted, CAPPED);
    times.push(performance.now() - start);
  }
  return { ms: Math.min(...times), result };
}

/**
 * @param {Record<string, import('./method.mjs').Columns>} tables @param {import('./method.mjs').Task[]} tasks
 * @returns {Promise<import('./method.mjs').Outcome>}
 */
export async function runOnTrino(tables, tasks) {
  const { url, version, stop } = await startTrino(TUNING);
  try {
    for (const [name, table] of Object.entries(tables)) await load(url, name, table);
    // The first queries would else pay for compiling the code that all share.
    await answer(url, tasks[0]).catch(unlessCapped);
    const answers = {};
    for (const task of tasks) {
      console.error(`Trino: ${task.name}`);
      answers[task.name] = await answer(url, task).catch(unlessCapped);
    }
    return { name: `Trino ${version}`, answers };
  } finally {
    stop();
  }
}

/** @param {Error & { code?: string }} error @returns {import('./method.mjs').Answer} */
function unlessCapped(error) {
  if (error.code !== 'EXCEEDED_TIME_LIMIT') throw error;
  return { ms: null };
}
