// What `rowrex` and `rowrex/slim` both export.

export type * from './automata-types.js';
export { Engine, type PreparedQuery } from './engine.js';
export { type Phase, RowrexError } from './errors.js';
export type * from './explanation.js';
export type * from './filter.js';
export type { Partitions } from './partitions.js';
export type { RefreshOptions, RefreshPlan, TimeRange } from './refresh.js';
export { Result } from './result.js';
export { Stream } from './stream.js';
export type { StreamData, StreamLimits, StreamOptions } from './stream-options.js';
export { Table } from './table.js';
export type * from './trace-types.js';
export type { TranslateOptions } from './translate.js';
export type * from './types.js';
