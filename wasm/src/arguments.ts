// A caller's checked options, as the core takes them. wasm/arguments.cpp is the other half.
import type { Exceptions } from './boundary.js';
import { send } from './memory.js';
import type { Message, Module, RunOptions } from './module.js';
import type { QueryOptions } from './types.js';

/** As kMaxQueryBytes in the core. */
const LONGEST_QUERY = 1_000_000;

/** A text that is too long need not be copied in whole to be refused. */
export const clipped = (text: string): string => text.slice(0, LONGEST_QUERY + 1);

export function sendQuery(module: Module, text: string, { language, timeColumn = '' }: QueryOptions): Message {
  return send(module, [clipped(text), timeColumn], 0, language === 'hamelin');
}

export function runOptionsOf(
  { limits, timeoutMs, now, onProgress }: QueryOptions,
  exceptions: Exceptions,
): RunOptions | undefined {
  if ((limits ?? timeoutMs ?? now ?? onProgress) === undefined) return undefined;
  const report = (rowsDone: number, rowsTotal: number) =>
    exceptions.guard('`onProgress`', () => void onProgress?.({ rowsDone, rowsTotal }));
  return { ...limits, timeoutMs, now: now?.valueOf(), onProgress: onProgress && report };
}
