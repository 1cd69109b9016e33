// `rowrex/io`: files in, and Arrow out.
import type { ArrowTable } from '../arrow-table.js';
import { describeValue, inputError } from '../errors.js';
import type { NamedColumn } from '../module.js';
import { checkOptions } from '../options.js';
import { Result } from '../result.js';

export type { FileTable } from '../packed.js';
export { type FileInput, type FileOptions, FORMATS, type Format, type RandomAccess } from './options.js';
export { type PlannedQuery, readBatches, readTable, readTables, readText } from './read.js';

/** The most used part of Flechette's `Table`. */
export interface FlechetteTable extends ArrowTable {
  readonly numCols: number;
  readonly names: string[];
  toArray(): Record<string, unknown>[];
  toColumns(): Record<string, ArrayLike<unknown>>;
}

function columnsOf(result: Result<unknown>): readonly NamedColumn[] {
  if (result instanceof Result) return result.exported.columns;
  throw inputError('invalid_argument', `only a query's result converts to Arrow, not ${describeValue(result)}`);
}

/** A result as a table of Flechette. */
export async function toArrow(result: Result<unknown>): Promise<FlechetteTable> {
  return (await import('./arrow-result.js')).arrowTableOf(columnsOf(result)) as unknown as FlechetteTable;
}

/**
 * A result as the bytes of an Arrow IPC stream or file.
 * @example tableFromIPC(await toArrowIPC(result)) // with apache-arrow
 */
export async function toArrowIPC(
  result: Result<unknown>,
  options: { format?: 'stream' | 'file' } = {},
): Promise<Uint8Array> {
  checkOptions(
    options,
    { format: ["'stream' or 'file'", (value) => value === 'stream' || value === 'file'] },
    'the options',
  );
  return (await import('./arrow-result.js')).ipcOf(columnsOf(result), options.format ?? 'stream');
}
