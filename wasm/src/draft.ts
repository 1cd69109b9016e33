import { orThrow } from './boundary.js';
import type { CoreDraft, Module } from './module.js';

/** A column on its way in, whose buffers are filled in place. Each view is valid until the next call into the module. */
export class Draft {
  readonly core: CoreDraft;

  constructor(private readonly module: Module) {
    this.core = new module.Draft();
  }

  int32s(rows: number): Int32Array {
    return this.#view(Int32Array, this.core.narrow(rows), rows);
  }

  int64s(rows: number): BigInt64Array {
    return this.#view(BigInt64Array, this.core.wide(rows), rows);
  }

  doubles(rows: number): Float64Array {
    return this.#view(Float64Array, this.core.wide(rows), rows);
  }

  nulls(rows: number): Uint8Array {
    return this.#view(Uint8Array, this.core.nulls(rows), rows);
  }

  textBytes(bytes: number): Uint8Array {
    return this.#view(Uint8Array, this.core.textBytes(bytes), bytes);
  }

  textLengths(count: number): Uint32Array {
    return this.#view(Uint32Array, this.core.textLengths(count), count);
  }

  addTexts(): void {
    orThrow(this.module, this.core.addTexts());
  }

  #view<T>(View: new (buffer: ArrayBuffer, offset: number, length: number) => T, address: number, length: number): T {
    return new View(this.module.HEAPU8.buffer, orThrow(this.module, address), length);
  }
}
