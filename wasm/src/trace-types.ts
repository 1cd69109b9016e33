// What `engine.trace` takes and gives. All of it is plain data. docs/automata.md has examples.
import type { AutomataOptions, GraphName, SourceSpan } from './automata-types.js';
import type { QueryOptions, Row, TypeName, Value } from './types.js';

/** The start is named by `partition` and `startRow`, or by `inputRow` alone. */
export interface TraceOptions extends QueryOptions, Pick<AutomataOptions, 'pattern' | 'maxStates'> {
  /**
   * Its keys by name, as `matches()` gives them; or its number, from 0 in order of first appearance; or the value of a
   * lone key that is no number. By default the first.
   */
  partition?: Row | Exclude<Value, Value[]>;
  /** From 0, in the partition's order. By default 0. */
  startRow?: number;
  /** An index into the source table, like the `rows` of `matches()`. */
  inputRow?: number;
  /** Whether the steps leave out paths that the backward pass rules out. By default they do if there is a match. */
  prune?: boolean;
  /** How many steps are listed. By default 5,000, and at most 100,000. */
  maxSteps?: number;
}

export interface TraceValue {
  /** As the query writes it, such as `PREV(price)`. */
  text: string;
  span: SourceSpan | null;
  type: TypeName;
  /** Times, intervals, arrays and numbers that JSON cannot hold come as text. */
  value: null | boolean | number | string;
}

/** One operand of a condition's AND, on one row. */
export interface TraceCheck {
  text: string;
  span: SourceSpan | null;
  /** Null if it is NULL, or cannot be computed. */
  result: boolean | null;
  /** Why it cannot be computed. */
  error?: string;
  /** What it compares, and what those values are computed from. */
  values: TraceValue[];
}

export interface TraceStep {
  /**
   * - `taken`: the row satisfies the variable, and joins the match.
   * - `failed`: it does not.
   * - `pruned`: it does, but the backward pass knows that no match lies this way.
   * - `remembered`: it does, but the search has failed from here before.
   * - `backtrack`: nothing can follow the row, so it is given back.
   * - `within`, `partitionEnd`, `frameEnd`: the pattern would take a further row, but may not or there is none.
   * - `anchor`: `^` or `$` does not hold before the row.
   * - `accept`: the match ends before the row.
   */
  outcome: 'taken' | 'failed' | 'pruned' | 'remembered' | 'backtrack' | StopReason | 'accept';
  /** From 0, in the partition's order. It may be one past the last. */
  row: number;
  /** The same row in the source table, or null past the last. */
  inputRow: number | null;
  /** The NFA state that is tried, given back or accepts, with its variable and its place in the pattern. */
  state: number | null;
  variable: string | null;
  span: SourceSpan | null;
  /** The variable's DEFINE. Null if it has none, or the step tests none. */
  condition: string | null;
  checks: TraceCheck[];
  /** How many rows the attempt holds after the step. */
  depth: number;
  /** Where each graph of `engine.automata` stands at this row. For the NFA, its choices in order of preference. */
  active: Record<GraphName, number[]>;
}

export type StopReason = 'within' | 'partitionEnd' | 'frameEnd' | 'anchor';

/** One thing that keeps the pattern from going on. */
export interface TraceStop {
  reason: 'condition' | StopReason;
  /** The NFA state that wanted the row, and its variable. Null for an anchor. */
  state: number | null;
  variable: string | null;
  /** The first part of the condition that is not true; for WITHIN, its bound and the two values that it measures. */
  check: TraceCheck | null;
  message: string;
}

export interface TraceFailure {
  /** The most preferred of the ways that get furthest: rows of the source table, and their variables. */
  rows: number[];
  labels: string[];
  /** The row that no way gets past, as in a step. */
  row: number;
  inputRow: number | null;
  stops: TraceStop[];
  /** Whether the search for that way was cut short, so that another may get further. */
  truncated: boolean;
}

export interface TraceMatch {
  /** Null for an attempt that timed out, and in a window. */
  matchNumber: number | null;
  /** In the partition's order. */
  startRow: number;
  /** As in `matches()`. */
  rows: number[];
  labels: string[];
}

export interface Trace {
  /**
   * What the query does at this row. `timeout` is an attempt that SHOW TIMEOUT MATCHES reports. `skipped` is a row
   * that AFTER MATCH SKIP passes over; `steps` and `failure` then tell what would have come of trying it.
   */
  outcome: 'match' | 'noMatch' | 'timeout' | 'skipped';
  /** The same in a sentence or two. */
  summary: string;
  partition: Row;
  partitionIndex: number;
  /** How many rows the partition has. */
  partitionSize: number;
  startRow: number;
  inputRow: number;
  /** Set for `match` and `timeout`. */
  match: TraceMatch | null;
  /** Set for `skipped`. */
  skippedBy: TraceMatch | null;
  /** Set unless the pattern matches from this row. */
  failure: TraceFailure | null;
  /** Whether the backward pass alone shows that no match starts here. */
  ruledOut: boolean;
  /** Whether the steps make use of the backward pass. */
  pruned: boolean;
  steps: TraceStep[];
  /** Whether there are more steps than these. */
  truncated: boolean;
}
