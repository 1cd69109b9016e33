import { orThrow } from './boundary.js';
import type { CoreDraft, Module } from './module.js';
import type { Pace } from './values.js';

/** Some rows of a column. */
interface Range {
  start: number;
  end: number;
}

/** Stops the running query, if its time is up. */
export const paceOf =
  (module: Module): Pace =>
  () =>
    void orThrow(module, module.checkTime());

export function widen(unsigned: ArrayLike<number>, cells: BigInt64Array): void {
  const halves = new Uint32Array(cells.buffer, cells.byteOffset, cells.length * 2).fill(0);
  for (let index = 0; index < cells.length; index++) halves[index * 2] = unsigned[index] as number;
}

/**
 * A column on its way in, whose buffers are filled in place. A view shows all its rows, or a range of them, and is valid
 * until the next call into the module.
 */
export class Draft {
  readonly core: CoreDraft;
  readonly pace: Pace;

  constructor(private readonly module: Module) {
    this.core = new module.Draft();
    this.pace = paceOf(module);
  }

  int32s(rows: number, range?: Range): Int32Array {
    return this.#view(Int32Array, this.core.narrow(rows), rows, range);
  }

  int64s(rows: number, range?: Range): BigInt64Array {
    return this.#view(BigInt64Array, this.core.wide(rows), rows, range);
  }

  doubles(rows: number, range?: Range): Float64Array {
    return this.#view(Float64Array, this.core.wide(rows), rows, range);
  }

  nulls(rows: number, range?: Range): Uint8Array {
    return this.#view(Uint8Array, this.core.nulls(rows), rows, range);
  }

  textBytes(bytes: number, range?: Range): Uint8Array {
    return this.#view(Uint8Array, this.core.textBytes(bytes), bytes, range);
  }

  textLengths(count: number, range?: Range): Uint32Array {
    return this.#view(Uint32Array, this.core.textLengths(count), count, range);
  }

  addTexts(bytes: number, isAscii: boolean): void {
    orThrow(this.module, this.core.addTexts(bytes, isAscii));
  }

  #view<T>(
    View: { new (buffer: ArrayBuffer, offset: number, length: number): T; BYTES_PER_ELEMENT: number },
    address: number,
    length: number,
    range: Range | undefined,
  ): T {
    const start = range?.start ?? 0;
    const offset = orThrow(this.module, address) + start * View.BYTES_PER_ELEMENT;
    return new View(this.module.HEAPU8.buffer, offset, (range?.end ?? length) - start);
  }
}
