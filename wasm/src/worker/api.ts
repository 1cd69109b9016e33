// What `rowrex/worker` exports in both hosts.

export type * from '../api.js';
export { type Phase, RowrexError } from '../errors.js';
export { Result } from '../result.js';
export type * from './engine.js';
export type { WorkerStream } from './stream.js';
export { WorkerTable } from './table.js';
