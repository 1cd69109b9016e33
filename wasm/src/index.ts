// `rowrex`: the API with the binary inside. Classes and types are exported from api.ts.
import { compileEmbedded } from './embedded.js';
import { type Entry, entryWith } from './entry.js';

export * from './api.js';

const entry = entryWith(compileEmbedded);

/** Loads the WebAssembly core. Each engine has its own memory, query cache and functions. */
export const createEngine: Entry['createEngine'] = entry.createEngine;

/**
 * Runs a query over one table, under whatever name the query uses for it, and gives its rows.
 * @example await matchRecognize('SELECT * FROM prices MATCH_RECOGNIZE (…)', rows)
 * @throws {RowrexError}
 */
export const matchRecognize: Entry['matchRecognize'] = entry.matchRecognize;
