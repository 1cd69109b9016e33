// A caller's checked options, as the core takes them. wasm/arguments.cpp is the other half.
import type { Exceptions } from './boundary.js';
import type { QueryText, RunOptions } from './module.js';
import type { QueryOptions } from './types.js';

export function queryTextOf(text: string, { language = 'sql', timeColumn = '' }: QueryOptions): QueryText {
  return { text, language, timeColumn };
}

export function runOptionsOf({ limits, timeoutMs, now, onProgress }: QueryOptions, exceptions: Exceptions): RunOptions {
  const report = (rowsDone: number, rowsTotal: number) =>
    exceptions.guard('`onProgress`', () => void onProgress?.({ rowsDone, rowsTotal }));
  return { ...limits, timeoutMs, now: now?.valueOf(), onProgress: onProgress && report };
}
