import type { ArrowTable } from './arrow-table.js';
import type { FileTable } from './packed.js';
import type { Table } from './table.js';

export type { ArrowTable, FileTable };

/** A value in a result. NULL is `null`. */
export type Value = null | boolean | number | bigint | string | Date | Value[];

/** A result's row, by column name. */
export type Row = Record<string, Value>;

export type NumberArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

/** Arrays of one length, by column name. */
export type Columns = Readonly<Record<string, readonly unknown[] | NumberArray>>;

/** A table outside the engine: row objects, columns, an Arrow table, or a file that `rowrex/io` has read. */
export type SourceData = readonly object[] | Columns | ArrowTable | FileTable;

/** A table, or what {@link Engine.table} made of one. */
export type Data = SourceData | Table;

/** Data by the names that a query uses for it. A lone table named `*` takes whatever name the query uses. */
export type Tables = Readonly<Record<string, Data>>;

/** Values for a query's `:name` parameters. They are never spliced into its text. */
export type Params = Readonly<Record<string, unknown>>;

/** A SQL type. Aliases such as `integer` and `text` work too. */
export type TypeName =
  'boolean' | 'bigint' | 'double' | 'varchar' | 'date' | 'timestamp' | 'interval' | `array(${string})` | (string & {});

export interface ReadOptions {
  /** Types by `column` or `table.column`, in place of those that the values suggest. */
  types?: Readonly<Record<string, TypeName>>;
  /** How to read dates such as `03/04/2024`, in a column that does not settle it. */
  dateOrder?: 'dmy' | 'mdy' | 'ymd';
}

export interface Limits {
  /** Memory for the matcher's DFA. A smaller cache is slower, never wrong. By default 32 MiB. */
  dfaCacheBytes?: number;
  /** Steps that conditions on the match so far may take. By default this grows with the input. */
  backtrackSteps?: number;
  /** Rows in the result, or in any table on the way to it. By default 100 million. */
  outputRows?: number;
}

export interface EngineOptions {
  /** The most memory that the engine may take, from 16 to 4096, which is the default. */
  memoryMiB?: number;
}

export interface MemoryUsage {
  usedBytes: number;
  /** What it has taken from the system. This never shrinks, but is used again. */
  heapBytes: number;
}

export interface Progress {
  /** How many rows of a MATCH_RECOGNIZE's input the search has passed. */
  rowsDone: number;
  rowsTotal: number;
}

export interface QueryOptions extends ReadOptions {
  /** By default `'sql'`. */
  language?: 'sql' | 'hamelin';
  /** The column that holds an event's time, which Hamelin sorts by and measures WITHIN on. By default `timestamp`. */
  timeColumn?: string;
  /** What `now()`, `today()` and `CURRENT_DATE` go by. By default, when the query starts. */
  now?: Date | number;
  params?: Params;
  limits?: Limits;
  /** Stops the query with an error after this many milliseconds. */
  timeoutMs?: number;
  /** Called about every 50 ms during a search, and at its end. Throw to cancel the query. */
  onProgress?: (progress: Progress) => void;
}

/** Dates and timestamps as `Date`s, or as ISO 8601 text, which keeps microseconds and gives a date no time of day. */
export type TimeForm = 'date' | 'text';

export interface ColumnInfo {
  name: string;
  /** `unknown` for a column that has no values to tell by. */
  type: TypeName;
}

export interface Match {
  /** The PARTITION BY keys, by name. */
  partition: Row;
  /** From 1 in each partition. */
  matchNumber: number;
  /** Indexes into the source table or, after a join, union or grouping, into the clause's input. */
  rows: number[];
  /** The pattern variable of each row. */
  labels: string[];
}

/** What an error or a warning says. The position is set where the query's text is at fault. */
export interface Diagnostic {
  /** Stable from release to release, unlike the message. */
  code: string;
  message: string;
  suggestion?: string;
  /** From 1. */
  line?: number;
  /** From 1, in characters. */
  column?: number;
  /** Such that `text.slice(start, end)` is the part at fault. */
  span?: { start: number; end: number };
  /** The line at fault, with carets under it. */
  excerpt?: string;
}

interface SignatureSpec {
  /** A type for each argument, or `any`. */
  args: readonly TypeName[];
  returns: TypeName;
  /** Pass NULL arguments on as `null`. By default they make a function NULL, and an aggregate skip the row. */
  takesNulls?: boolean;
}

/** A scalar function. It must be pure: the engine may call it more or less often than once a row. */
export interface FunctionSpec extends SignatureSpec {
  // biome-ignore lint/suspicious/noExplicitAny: the argument types are those that `args` names
  call(...args: any[]): unknown;
}

/** An aggregate. When the matcher takes rows back, it starts over from `init`, so `step` may change its state in place. */
export interface AggregateSpec<State = unknown> extends SignatureSpec {
  init(): State;
  /** Returns the next state. */
  // biome-ignore lint/suspicious/noExplicitAny: the argument types are those that `args` names
  step(state: State, ...args: any[]): State;
  /** By default the state itself. More steps may follow. */
  result?(state: State): unknown;
}
