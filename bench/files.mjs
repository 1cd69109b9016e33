// Files against DuckDB on one thread, and Arrow tables against resident ones.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import * as flechette from '@uwdata/flechette';
import * as apache from 'apache-arrow';
import { createEngine } from 'rowrex';
import { readTables } from 'rowrex/io';
import { timeCommand } from './processes.mjs';
import { medianMs, table } from './timing.mjs';
import { tables } from './workloads.mjs';

const ROWS = 1_000_000;
/** It reads all four columns. */
const QUERY = `SELECT COUNT(*) AS dips, SUM(volume) AS volume FROM t MATCH_RECOGNIZE (
  PARTITION BY symbol ORDER BY ts MEASURES SUM(qty) AS volume PATTERN (S D+ U+)
  DEFINE D AS price < PREV(price), U AS price > PREV(price))`;
const WITH_TIMES = "SELECT * REPLACE (TIMESTAMP '2024-01-01' + to_seconds(ts) AS ts) FROM ticks";

/** Each is a file's name, what it is, and how DuckDB writes it. */
const FILES = [
  ['numbers.csv', 'CSV', 'FROM ticks', 'FORMAT csv'],
  ['times.csv', 'CSV with timestamps', WITH_TIMES, 'FORMAT csv'],
  ['quoted.csv', 'CSV with quoted text', 'FROM ticks', 'FORMAT csv, FORCE_QUOTE (symbol)'],
  ['ticks.jsonl', 'JSON Lines', 'FROM ticks', 'FORMAT json'],
  ['ticks.parquet', 'Parquet', WITH_TIMES, 'FORMAT parquet'],
];

export async function files() {
  const print = table('Files of 1M rows (ms)', [
    'File',
    'MB',
    'DuckDB loads it',
    '`rowrex query`, whole process',
    'Ratio',
    'Read and query in a running process',
  ]);
  const folder = mkdtempSync(join(tmpdir(), 'rowrex-'));
  const duck = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  const engine = await createEngine();
  try {
    const { symbol, ts, price, qty } = tables.ticks(ROWS);
    const lines = symbol.map((name, row) => `${name},${ts[row]},${price[row]},${qty[row]}\n`);
    writeFileSync(join(folder, 'source.csv'), `symbol,ts,price,qty\n${lines.splice(0).join('')}`);
    await duck.run(`CREATE TABLE ticks AS FROM '${join(folder, 'source.csv')}'`);
    for (const [name, title, select, options] of FILES) {
      const path = join(folder, name);
      await duck.run(`COPY (${select}) TO '${path}' (${options})`);
      const duckMs = await medianMs(() => duck.run(`CREATE OR REPLACE TABLE loaded AS FROM '${path}'`));
      const processMs = timeCommand(['query', QUERY, path]).ms;
      const runningMs = await medianMs(async () =>
        engine.query(QUERY, await readTables({ t: { input: readFileSync(path) } }, { engine, text: QUERY })),
      );
      print([title, statSync(path).size / 1e6, duckMs, processMs, processMs / duckMs, runningMs]);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function arrowInput() {
  const print = table('A query over 1M rows, by the form of its table (ms)', ['Table', 'Time', 'Over resident']);
  const engine = await createEngine();
  const columns = tables.ticks(ROWS);
  const withDictionary = flechette.tableFromArrays(columns);
  const forms = {
    'Resident `Table`': engine.table(columns),
    'Flechette, text in a dictionary': withDictionary,
    'apache-arrow, text in a dictionary': apache.tableFromIPC(flechette.tableToIPC(withDictionary, {})),
    'Flechette, plain text': flechette.tableFromArrays(columns, { types: { symbol: flechette.utf8() } }),
    'Object of arrays': columns,
  };
  let residentMs;
  for (const [title, t] of Object.entries(forms)) {
    const ms = await medianMs(() => engine.query(QUERY, { t }));
    residentMs ??= ms;
    print([title, ms, ms / residentMs]);
  }
}
