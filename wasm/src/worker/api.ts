// What `rowrex/worker` exports in both hosts.
export { type Phase, RowrexError } from '../errors.js';
export { Result } from '../result.js';
export type * from '../types.js';
export type { Abortable, WorkerData, WorkerEngine, WorkerPreparedQuery, WorkerTables } from './engine.js';
export { WorkerTable } from './table.js';
