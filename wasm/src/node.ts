// `rowrex` in Node, unless it is bundled. Reading the binary's own file is quicker than unpacking it from a script.
import { readFile } from 'node:fs/promises';
import { type Entry, entryWith } from './entry.js';
import { failedToLoad } from './instantiate.js';

export * from './api.js';

let compiled: Promise<WebAssembly.Module> | undefined;

export const { createEngine, matchRecognize }: Entry = entryWith(() => {
  compiled ??= readFile(new URL('rowrex.wasm', import.meta.url))
    .then(WebAssembly.compile)
    .catch(failedToLoad);
  return compiled;
});
