// `rowrex/slim`: the API without the binary, for hosts that serve it as a file or compile it ahead of time.
import { Engine } from './engine.js';
import { failedToLoad, instantiate } from './instantiate.js';
import { checkOptions, engineRules } from './options.js';
import type { EngineOptions } from './types.js';

export * from './api.js';

export interface SlimOptions extends EngineOptions {
  /** `rowrex/rowrex.wasm` of the same version: compiled, as bytes, as a response, or as the URL to fetch it from. */
  wasm: object | string;
}

async function compile(wasm: unknown): Promise<WebAssembly.Module> {
  if (wasm instanceof WebAssembly.Module) return wasm;
  if (wasm instanceof ArrayBuffer || ArrayBuffer.isView(wasm)) return WebAssembly.compile(wasm as BufferSource);
  if (typeof wasm === 'string' || wasm instanceof URL) return compile(await fetch(wasm));
  if (!(wasm instanceof Response))
    throw new TypeError('`wasm` must be a WebAssembly.Module, bytes, a Response or a URL');
  if (!wasm.ok) throw new Error(`${wasm.url} answered with status ${wasm.status}`);
  // Compiling during the download, and the browser's cache of compiled code, need this type.
  return wasm.headers.get('Content-Type') === 'application/wasm'
    ? WebAssembly.compileStreaming(wasm)
    : compile(await wasm.arrayBuffer());
}

/**
 * Starts an engine from a binary that you supply.
 * @example await createEngine({ wasm: '/assets/rowrex.wasm' })
 */
export async function createEngine(options: SlimOptions): Promise<Engine> {
  checkOptions(options, { ...engineRules, wasm: ['given', (value) => value !== undefined] }, 'the options', ['wasm']);
  return new Engine(await instantiate(await Promise.resolve(options.wasm).then(compile).catch(failedToLoad)), options);
}
