// A caller's checked options, as the core takes them. wasm/arguments.cpp is the other half.
import type { Exceptions } from './boundary.js';
import type { QueryText, RunOptions } from './module.js';
import type { QueryOptions } from './types.js';

/** As kMaxQueryBytes in the core. */
const LONGEST_QUERY = 1_000_000;

/** A text that is too long need not be copied in whole to be refused. */
export const clipped = (text: string): string => text.slice(0, LONGEST_QUERY + 1);

export function queryTextOf(text: string, { language = 'sql', timeColumn = '' }: QueryOptions): QueryText {
  return { text: clipped(text), language, timeColumn };
}

export function runOptionsOf({ limits, timeoutMs, now, onProgress }: QueryOptions, exceptions: Exceptions): RunOptions {
  const report = (rowsDone: number, rowsTotal: number) =>
    exceptions.guard('`onProgress`', () => void onProgress?.({ rowsDone, rowsTotal }));
  return { ...limits, timeoutMs, now: now?.valueOf(), onProgress: onProgress && report };
}
