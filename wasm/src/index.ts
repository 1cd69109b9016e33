export { createEngine, Engine, matchRecognize, type PreparedQuery } from './engine.js';
export { type Phase, RowrexError } from './errors.js';
export { Result } from './result.js';
export { Table } from './table.js';
export type * from './types.js';
