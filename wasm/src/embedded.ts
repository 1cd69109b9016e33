// The binary that travels inside the JavaScript, so that bundlers have no second file to find.
import { binary } from 'generated:binary';
import { failedToLoad, instantiate } from './instantiate.js';
import type { Module } from './module.js';

let compiled: Promise<WebAssembly.Module> | undefined;

/** All engines share the compiled code. */
export function compileEmbedded(): Promise<WebAssembly.Module> {
  compiled ??= WebAssembly.compile(binary()).catch(failedToLoad);
  return compiled;
}

export default async function createModule(): Promise<Module> {
  return instantiate(await compileEmbedded());
}
