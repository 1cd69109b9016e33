// What the two threads say to each other. One request is under way at a time, so none needs a number.
import { RowrexError } from '../errors.js';
import type { ExportedResult } from '../module.js';
import { Result } from '../result.js';
import type { ColumnInfo } from '../types.js';

/** The number of an object that lives in the worker. The engine is 0. */
export type Handle = number;

/** The keys that lead from a request's `args` to a value. */
export type Place = (number | string)[];

export interface Request {
  target: Handle;
  /** As in `filter.toPsql`. `start` makes the engine, and `release` forgets the target. */
  method: string;
  args: unknown[];
  /** Places that the worker fills with a resident table. */
  tables?: { place: Place; handle: Handle }[];
  /** Options that the worker fills with a function that calls back under the option's name. */
  callbacks?: Place[];
  /** Keep what the method returns under this number. */
  keepAs?: Handle;
}

export interface TableShape {
  numRows: number;
  columns: readonly ColumnInfo[];
}

type ErrorFields = ConstructorParameters<typeof RowrexError>[0];

/** A value in a form that a structured clone leaves whole. */
export type Packed = { plain: unknown } | { result: ExportedResult } | { error: ErrorFields; cause?: unknown };

export type Reply =
  { kind: 'ready' } | { kind: 'done'; value: Packed } | { kind: 'callback'; name: string; args: Packed[] };

export function pack(value: unknown): Packed {
  if (value instanceof Result) return { result: value.exported };
  if (value instanceof RowrexError) return { error: { ...value, message: value.message }, cause: value.cause };
  return { plain: value };
}

export function unpack(packed: Packed): unknown {
  if ('plain' in packed) return packed.plain;
  if ('result' in packed) return new Result(packed.result);
  // The message already has the suggestion and the excerpt in it.
  const { phase, code, message } = packed.error;
  const options = packed.cause === undefined ? undefined : { cause: packed.cause };
  const { message: _, ...fields } = packed.error;
  return Object.assign(new RowrexError({ phase, code, message }, options), fields);
}

export function workerFailed(cause: unknown): RowrexError {
  const message = `the worker failed: ${cause instanceof Error ? cause.message : cause}`;
  return new RowrexError({ phase: 'runtime', code: 'worker_failed', message }, { cause });
}

/** Runs what clones a request. */
export function cloning<T>(action: () => T): T {
  try {
    return action();
  } catch (cause) {
    const message = `the arguments cannot be copied to the worker: ${cause instanceof Error ? cause.message : cause}`;
    throw new RowrexError({ phase: 'input', code: 'invalid_data', message }, { cause });
  }
}
