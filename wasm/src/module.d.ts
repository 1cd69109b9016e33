// The WebAssembly module. wasm/bindings.cpp is its other half.
import type { ExportedTrace, InspectionRequest } from './inspection.js';
import type { ExportedPartitions } from './partitions.js';

/** `error` is JSON. */
export type Outcome<T> = { value: T; error?: undefined } | { error: string };

/** What a callback returns in place of throwing. */
export interface Thrown {
  thrown: number;
  message: string;
}

export interface ColumnHandle {
  type(): string;
  delete(): void;
}

/** How the values in a draft were found in JavaScript. `integer` is for integer typed arrays. */
export type ValueKind = 'null' | 'boolean' | 'integer' | 'bigint' | 'number' | 'date' | 'string' | 'array';

/** See src/exec/column_request.h. */
export interface ColumnRequest {
  label: string;
  type?: string;
  dateOrder?: string;
  placeOf?: (row: number) => string;
  isTypeAssumed?: boolean;
}

/** Where something is in the module's memory. 0 stands for a failure, which {@link Module.takeFailure} describes. */
export type Address = number;

export interface CoreDraft {
  narrow(rows: number): Address;
  wide(rows: number): Address;
  nulls(rows: number): Address;
  textBytes(bytes: number): Address;
  textLengths(count: number): Address;
  addTexts(bytes: number, isAscii: boolean): Address;
  forgetTexts(): void;
  finish(kind: ValueKind | 'utf8' | 'picks', label: string, elements: ColumnHandle | undefined): Outcome<ColumnHandle>;
  finishTexts(kind: 'string' | 'utf8', request: ColumnRequest): Outcome<ColumnHandle>;
  finishTimes(type: string, factor: number, divisor: number, label: string): Outcome<ColumnHandle>;
  finishCells(request: ColumnRequest, style: object): Outcome<ColumnHandle>;
  delete(): void;
}

/** See src/plan/catalog.h. */
export interface Shape {
  rows: number;
  names: string[];
  isPartial?: boolean;
}

export interface Catalog {
  tableNames(wanted: string): string[] | Thrown;
  shapeOf(table: string, mayBePartial?: boolean): Shape | Thrown;
  load(table: string, column: string): ColumnHandle | Thrown;
  parameterNames(): string[] | Thrown;
  parameter(name: string): ColumnHandle | Thrown;
}

export interface QueryText {
  text: string;
  language: 'sql' | 'hamelin';
  /** Empty for the default. */
  timeColumn: string;
}

export interface RunOptions {
  dfaCacheBytes?: number;
  backtrackSteps?: number;
  outputRows?: number;
  timeoutMs?: number;
  /** In milliseconds since 1970. */
  now?: number;
  onProgress?: (rowsDone: number, rowsTotal: number) => Thrown | undefined;
}

export interface ExportedColumn {
  type: string;
  /** Numbers, with times in milliseconds; or the codes of texts, from 1; or the lengths of arrays. */
  values: Float64Array | BigInt64Array | Int32Array;
  nulls?: Uint8Array;
  /** From 0 to 999, to add to timestamps, if any of them has some. */
  microseconds?: Uint16Array;
  /** The texts, one after the other. None spans two chunks. */
  chunks?: string[];
  lengths?: Uint32Array;
  elements?: ExportedColumn;
}

export interface NamedColumn extends ExportedColumn {
  name: string;
}

/** See src/match/match_log.h. */
export interface MatchLog {
  overflowed: boolean;
  variables: string[];
  starts: Uint32Array;
  lengths: Uint32Array;
  labels: Uint16Array;
  firstMatches: Uint32Array;
  sourceRows?: Uint32Array;
  partitionKeys: NamedColumn[];
}

export interface ExportedResult {
  rows: number;
  columns: NamedColumn[];
  matches?: MatchLog;
  isStreamed?: boolean;
  /** JSON. */
  warnings?: string;
}

export interface StreamSettings {
  allowedLateness?: number;
  bufferedRows?: number;
  dateOrder?: string;
  load(index: number, type: string, isDeclared: boolean): ColumnHandle | Thrown | undefined;
  onLate?(rows: Uint32Array): Thrown | undefined;
}

/** See wasm/js_stream.h. */
export interface CoreStream {
  stage(index: number, draft: CoreDraft, kind: ValueKind): Address;
  push(rows: number, newColumns: string[] | undefined, isSparse: boolean): Address;
  advanceTo(time: ColumnHandle): Address;
  end(): Address;
  delete(): void;
}

export interface CoreEngine {
  compile(query: QueryText): Outcome<boolean>;
  run(query: QueryText, catalog: Catalog, options: RunOptions): Address;
  stream(query: QueryText, declared: Catalog, options: RunOptions, settings: StreamSettings): Outcome<CoreStream>;
  /** Gives JSON. */
  explain(query: QueryText, catalog: Catalog, options: RunOptions): Outcome<string>;
  translate(
    query: QueryText,
    catalog: Catalog,
    options: RunOptions,
    isFlat: (table: string, column: string) => boolean,
  ): Outcome<string>;
  /** Gives JSON. */
  planRefresh(query: QueryText, catalog: Catalog): Outcome<string>;
  /** Gives JSON. */
  automata(query: QueryText, request: InspectionRequest): Outcome<string>;
  trace(query: QueryText, catalog: Catalog, options: RunOptions, request: InspectionRequest): Outcome<ExportedTrace>;
  partitions(
    query: QueryText,
    catalog: Catalog,
    options: RunOptions,
    read: (address: number) => ExportedResult,
  ): Outcome<ExportedPartitions | null>;
  defineFunction(
    name: string,
    args: readonly string[],
    returns: string,
    isAggregate: boolean,
    takesNulls: boolean,
  ): Outcome<undefined>;
  settle(column: ColumnHandle, request: ColumnRequest, resident: boolean): Outcome<ColumnHandle>;
}

/** `callee` is 0 for a built-in function, 1 for a user's function and 2 for a user's aggregate. */
export type HostCall = (callee: number, name: string, args: unknown[]) => unknown;

/** Those from `dnf` on give JSON. */
export type FilterTarget = 'prefix' | 'expression' | 'psql' | 'dnf' | 'superset' | 'placeholders';

export interface Module {
  /** `types` holds each column's name, followed by its type. */
  translateFilter(text: string, target: FilterTarget, types: string[]): Outcome<string>;
  readonly HEAPU8: Uint8Array<ArrayBuffer>;
  takeFailure(): { error: string };
  releaseResult(): void;
  /** Until the running query's timeout; infinite without one. */
  millisecondsLeft(): number;
  limitMemory(mebibytes: number): void;
  usedBytes(): number;
  /** Fails if the running query has run out of time. */
  checkTime(): Address;
  Draft: new () => CoreDraft;
  Engine: new (call: HostCall) => CoreEngine;
}
