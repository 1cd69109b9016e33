// The WebAssembly module. Its other half is wasm/bindings.cpp and the files beside it.
import type { ExportedTrace, InspectionRequest } from './inspection.js';
import type { ExportedPartitions } from './partitions.js';

/** `error` is JSON. */
export type Outcome<T> = { value: T; error?: undefined } | { error: string };

/** What a callback returns in place of throwing. */
export interface Thrown {
  thrown: number;
  message: string;
}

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

/** The address of what `send` has written. */
export type Message = Address;

export interface RunOptions {
  dfaCacheBytes?: number;
  backtrackSteps?: number;
  outputRows?: number;
  timeoutMs?: number;
  /** In milliseconds since 1970. */
  now?: number;
  onProgress?: (rowsDone: number, rowsTotal: number) => Thrown | undefined;
}

/** Columns may share these. */
export interface ExportedTexts {
  /** The texts, one after the other. None spans two chunks. */
  chunks: string[];
  lengths: Uint32Array;
}

export interface ExportedColumn {
  type: string;
  /** Numbers, with times in milliseconds; or the codes of texts, from 1; or the lengths of arrays. */
  values: Float64Array | BigInt64Array | Int32Array | Uint16Array;
  nulls?: Uint8Array;
  /** From 0 to 999, to add to timestamps, if any of them has some. */
  microseconds?: Uint16Array;
  texts?: ExportedTexts;
  elements?: ExportedColumn;
}

export interface NamedColumn extends ExportedColumn {
  name: string;
}

/** See src/match/match_log.h. */
export interface MatchLog {
  overflowed: boolean;
  variables: string[];
  /** In `sourceRows`, if there are any. */
  starts: Uint32Array;
  lengths: Uint32Array | Uint8Array;
  labels: Uint16Array | Uint8Array;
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
  load(index: number, type: string, isDeclared: boolean): Address | Thrown | undefined;
  onLate?(rows: Uint32Array): Thrown | undefined;
}

export interface CoreEngine {
  compile(query: Message): Outcome<boolean>;
  run(query: Message, options: RunOptions | undefined): Address;
  stream(query: Message, options: RunOptions | undefined, settings: StreamSettings): Address;
  /** Gives JSON. */
  explain(query: Message, options: RunOptions | undefined): Outcome<string>;
  translate(
    query: Message,
    options: RunOptions | undefined,
    isFlat: (table: string, column: string) => boolean,
  ): Outcome<string>;
  /** Gives JSON. */
  planRefresh(query: Message): Outcome<string>;
  /** Gives JSON. */
  automata(query: Message, request: InspectionRequest): Outcome<string>;
  trace(query: Message, options: RunOptions | undefined, request: InspectionRequest): Outcome<ExportedTrace>;
  partitions(
    query: Message,
    options: RunOptions | undefined,
    read: (address: number) => ExportedResult,
  ): Outcome<ExportedPartitions | null>;
  defineFunction(
    name: string,
    args: readonly string[],
    returns: string,
    isAggregate: boolean,
    takesNulls: boolean,
  ): Outcome<undefined>;
  settle(column: Address, request: ColumnRequest, resident: boolean): Address;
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
  /** Until the running query's timeout; infinite without one. */
  millisecondsLeft(): number;
  limitMemory(mebibytes: number): void;
  usedBytes(): number;
  Engine: new (call: HostCall) => CoreEngine;
  _newMessage(bytes: number): Address;
  _releaseResult(): void;

  /** For wasm/js_catalog.cpp, which passes two names. 0 says that `thrown` holds a failure. */
  answer(question: number, name: Address, length: number, other: Address, otherLength: number): Address;
  thrown?: Thrown;

  // See wasm/import_bindings.cpp.
  /** Fails if the running query has run out of time. */
  _checkTime(): Address;
  _newDraft(): Address;
  _resizeDraft(draft: Address, part: number, size: number): Address;
  _addTexts(draft: Address, bytes: number, isAscii: number): Address;
  _surveyDraft(draft: Address, kind: number, end: number): void;
  _forgetTexts(draft: Address): void;
  _finishDraft(draft: Address, kind: number, elements: Address): Address;
  finishDates(draft: Address, label: string): Address;
  finishTexts(draft: Address, kind: number, request: ColumnRequest): Address;
  finishTimes(draft: Address, type: string, factor: number, divisor: number, label: string): Address;
  finishCells(draft: Address, request: ColumnRequest, style: object): Address;
  _dropDraft(draft: Address): void;
  typeOfColumn(column: Address): string;
  _dropColumn(column: Address): void;

  // See wasm/js_stream.h.
  _stageDraft(stream: Address, index: number, draft: Address, kind: number): Address;
  _stageValue(stream: Address, index: number, draft: Address, kind: number, value: number): Address;
  _pushRows(stream: Address, rows: number, newColumns: Message, isSparse: number): Address;
  _advanceStream(stream: Address, time: Address): Address;
  _endStream(stream: Address): Address;
  _dropStream(stream: Address): void;
}
