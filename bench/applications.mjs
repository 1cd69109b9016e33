// The scenarios through every interface of Node. browser.mjs runs them in Chromium.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tableFromArrays } from '@uwdata/flechette';
import { createEngine } from 'rowrex';
import { checksum } from './checksum.mjs';
import { columnsOf, pushesOf, queryMs, residentMs, streamThrough } from './forms.mjs';
import { timeCommand } from './processes.mjs';
import { SCENARIO_SHARE, scenarios } from './scenarios.mjs';
import { count, medianMs, table } from './timing.mjs';

/** No cell of the scenarios needs quotes. @param {object[]} rows @returns {string} */
function toCsv(rows) {
  const cell = (value) => (value instanceof Date ? value.toISOString() : value);
  return `${Object.keys(rows[0])}\n${rows.map((row) => Object.values(row).map(cell)).join('\n')}\n`;
}

/** @param {string} sql @param {object[]} rows @returns {{ ms: number, lines: number }} */
function timeOverCsv(sql, rows) {
  const folder = mkdtempSync(join(tmpdir(), 'rowrex-'));
  try {
    writeFileSync(join(folder, 't.csv'), toCsv(rows));
    return timeCommand(['query', sql, join(folder, 't.csv')]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function applications({ rows }) {
  const engine = await createEngine();
  const size = rows * SCENARIO_SHARE;
  const print = table(`Applications' queries over ${count(size)} rows (ms)`, [
    'Scenario',
    'Result rows',
    'Resident',
    'Arrow',
    'Columns',
    'Row objects',
    'Stream, pushes of 1,000',
    'Command line, CSV to CSV',
  ]);
  for (const [name, { rows: generate, sql, streams = true }] of Object.entries(scenarios)) {
    const objects = generate(size);
    const columns = columnsOf(objects);
    const [arrow, pushes] = [tableFromArrays(columns), pushesOf(columns, 1000)];
    const result = engine.query(sql, { t: columns });
    const expected = checksum(result.toColumns());
    for (const t of [objects, arrow]) assert.equal(checksum(engine.query(sql, { t }).toColumns()), expected, name);
    const stream = () => assert.equal(streamThrough(engine, sql, pushes, 'toColumns'), result.numRows, name);
    const command = timeOverCsv(sql, objects);
    assert.equal(command.lines, result.numRows + 1, name);
    print([
      name,
      count(result.numRows),
      await residentMs(engine, sql, columns),
      await queryMs(engine, sql, arrow),
      await queryMs(engine, sql, columns),
      await medianMs(() => engine.query(sql, { t: objects }).toArray()),
      streams ? await medianMs(stream) : 'cannot stream',
      command.ms,
    ]);
  }
}
