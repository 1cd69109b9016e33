// Modules that scripts/bundle.mjs makes.

declare module 'generated:glue' {
  /** Emscripten's JavaScript half of the module. */
  export default function link(settings: {
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  }): Promise<import('./module.js').Module>;
}

declare module 'generated:binary' {
  export function binary(): Uint8Array<ArrayBuffer>;
}

declare module 'generated:thread' {
  /** The text of the script that a worker runs. */
  const source: string;
  export default source;
}
