import { callable, checkOptions, checkQueryText, limitRules, notNegative, queryRules, type Rules } from './options.js';
import type { Limits, QueryOptions, Row, SourceData } from './types.js';

/** One row, or a table of them. An object whose values are all arrays counts as columns. */
export type StreamData = SourceData | object;

export interface StreamLimits extends Limits {
  /** Rows that the stream may hold for matches that are not complete, and for reordering. By default 20 million. */
  bufferedRows?: number;
}

/** `timeoutMs` and the limits on work and output apply to each step. */
export interface StreamOptions extends Omit<QueryOptions, 'onProgress'> {
  limits?: StreamLimits;
  /** How far a row may lag behind the latest, in the first sort key's own unit or, for a time, in milliseconds. */
  allowedLateness?: number;
  /** Gets each row that is too late, which is otherwise an error. */
  onLate?: (row: Row) => void;
}

const { onProgress: _, ...sharedRules } = queryRules;
const streamRules: Rules = { ...sharedRules, allowedLateness: notNegative, onLate: callable };

/** @internal */
export function checkStream(text: string, options: StreamOptions): void {
  checkQueryText(text);
  checkOptions(options, streamRules, 'the options');
  if (options.limits) checkOptions(options.limits, { ...limitRules, bufferedRows: notNegative }, '`limits`');
}
