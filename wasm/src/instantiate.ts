import link from 'generated:glue';
import { RowrexError } from './errors.js';
import type { Module } from './module.js';

/** Gives the host's refusal of the module, or its want of memory, as a RowrexError. */
export function failedToLoad(cause: unknown): never {
  throw new RowrexError(
    {
      phase: 'input',
      code: 'load_failed',
      message: `the WebAssembly module did not load: ${cause instanceof Error ? cause.message : cause}`,
    },
    { cause },
  );
}

/** The glue never checks what `malloc` returns, so it gets one that throws. See wasm/heap.cpp. */
const withSafeMalloc = ({ exports }: WebAssembly.Instance): WebAssembly.Instance => ({
  exports: { ...exports, malloc: exports.allocateOrThrow as WebAssembly.ExportValue },
});

/** Starts the core with a memory of its own. */
export function instantiate(compiled: WebAssembly.Module): Promise<Module> {
  return new Promise<Module>((resolve, reject) => {
    link({
      instantiateWasm: (imports, receive) =>
        void WebAssembly.instantiate(compiled, imports).then(withSafeMalloc).then(receive).catch(reject),
    }).then(resolve, reject);
  }).catch(failedToLoad);
}
