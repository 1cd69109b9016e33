// Results as files.
import { toArrowIPC } from 'rowrex/io';
import type { Result, Value } from 'rowrex/worker';
import { csvOf } from '../work/csv.js';

export type ExportFormat = 'csv' | 'json' | 'arrow';

/** What a spreadsheet would run, also after trimming it or in full-width letters. */
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r])/;

/** JSON has no BigInt, NaN or infinity. Integers keep their digits, and the others become text. */
function jsonOf(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(jsonOf).join(',')}]`;
  if (typeof value === 'bigint') return String(value);
  return JSON.stringify(typeof value === 'number' && !Number.isFinite(value) ? String(value) : value);
}

function rowsOf(result: Result): Value[][] {
  const values = result.toColumns({ times: 'text' });
  const columns = result.columns.map(({ name }) => values[name] as ArrayLike<Value>);
  return Array.from({ length: result.numRows }, (_, row) => columns.map((column) => column[row] as Value));
}

export async function exportResult(result: Result, format: ExportFormat): Promise<Blob> {
  if (format === 'arrow') return new Blob([(await toArrowIPC(result, { format: 'file' })) as Uint8Array<ArrayBuffer>]);
  const names = result.columns.map(({ name }) => name);
  if (format === 'json') {
    const object = (row: Value[]): string =>
      row.map((value, at) => `${JSON.stringify(names[at])}:${jsonOf(value)}`).join();
    return new Blob([`[${rowsOf(result).map((row) => `\n{${object(row)}}`)}\n]\n`], { type: 'application/json' });
  }
  const rows = rowsOf(result).map((row) => row.map((value) => (Array.isArray(value) ? jsonOf(value) : value)));
  return new Blob([csvOf([names, ...rows], FORMULA)], { type: 'text/csv' });
}
