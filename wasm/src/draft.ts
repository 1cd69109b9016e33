import { orThrow } from './boundary.js';
import type { Address, ColumnRequest, Module } from './module.js';
import type { Pace } from './values.js';

/** What the values in a draft stand for, as in wasm/import.h. `integer` is for integer typed arrays. */
export enum ValueKind {
  null,
  boolean,
  integer,
  bigint,
  number,
  date,
  string,
  array,
  utf8,
  distinctUtf8,
  picks,
}

enum Part {
  narrow,
  wide,
  nulls,
  textBytes,
  textLengths,
}

/** A column in the module's memory. It must be deleted, once. */
export class ColumnHandle {
  readonly address: Address;

  constructor(
    private readonly module: Module,
    address: Address,
  ) {
    this.address = orThrow(module, address);
  }

  type(): string {
    return this.module.typeOfColumn(this.address);
  }

  delete(): void {
    this.module._dropColumn(this.address);
  }
}

/** Some rows of a column. */
interface Range {
  start: number;
  end: number;
}

/** Stops the running query, if its time is up. */
export const paceOf =
  (module: Module): Pace =>
  () =>
    void orThrow(module, module._checkTime());

export function widen(unsigned: ArrayLike<number>, cells: BigInt64Array): void {
  const halves = new Uint32Array(cells.buffer, cells.byteOffset, cells.length * 2).fill(0);
  for (let index = 0; index < cells.length; index++) halves[index * 2] = unsigned[index] as number;
}

/**
 * A column on its way in, whose buffers are filled in place. A view shows all its rows, or a range of them, and is valid
 * until the next call into the module.
 */
export class Draft {
  readonly address: Address;
  readonly pace: Pace;

  constructor(private readonly module: Module) {
    this.address = orThrow(module, module._newDraft());
    this.pace = paceOf(module);
  }

  int32s(rows: number, range?: Range): Int32Array {
    return this.#view(Int32Array, Part.narrow, rows, range);
  }

  int64s(rows: number, range?: Range): BigInt64Array {
    return this.#view(BigInt64Array, Part.wide, rows, range);
  }

  doubles(rows: number, range?: Range): Float64Array {
    return this.#view(Float64Array, Part.wide, rows, range);
  }

  nulls(rows: number, range?: Range): Uint8Array {
    return this.#view(Uint8Array, Part.nulls, rows, range);
  }

  textBytes(bytes: number, range?: Range): Uint8Array {
    return this.#view(Uint8Array, Part.textBytes, bytes, range);
  }

  textLengths(count: number, range?: Range): Uint32Array {
    return this.#view(Uint32Array, Part.textLengths, count, range);
  }

  /** Lets the core look at the rows before `end`, which are final, while they are in the cache. Views stay valid. */
  survey(kind: ValueKind, end: number): void {
    this.module._surveyDraft(this.address, kind, end);
  }

  addTexts(bytes: number, isAscii: boolean): void {
    orThrow(this.module, this.module._addTexts(this.address, bytes, isAscii ? 1 : 0));
  }

  /** `elements` are what arrays hold or picks pick. */
  finish(kind: ValueKind, elements?: ColumnHandle): ColumnHandle {
    return new ColumnHandle(this.module, this.module._finishDraft(this.address, kind, elements?.address ?? 0));
  }

  finishDates(label: string): ColumnHandle {
    return new ColumnHandle(this.module, this.module.finishDates(this.address, label));
  }

  /** Texts that spell times become those. */
  finishTexts(kind: ValueKind.string | ValueKind.utf8, request: ColumnRequest): ColumnHandle {
    return new ColumnHandle(this.module, this.module.finishTexts(this.address, kind, request));
  }

  finishTimes(type: string, factor: number, divisor: number, label: string): ColumnHandle {
    return new ColumnHandle(this.module, this.module.finishTimes(this.address, type, factor, divisor, label));
  }

  finishCells(request: ColumnRequest, style: object): ColumnHandle {
    return new ColumnHandle(this.module, this.module.finishCells(this.address, request, style));
  }

  delete(): void {
    this.module._dropDraft(this.address);
  }

  #view<T>(
    View: { new (buffer: ArrayBuffer, offset: number, length: number): T; BYTES_PER_ELEMENT: number },
    part: Part,
    length: number,
    range: Range | undefined,
  ): T {
    const start = range?.start ?? 0;
    const offset =
      orThrow(this.module, this.module._resizeDraft(this.address, part, length)) + start * View.BYTES_PER_ELEMENT;
    return new View(this.module.HEAPU8.buffer, offset, (range?.end ?? length) - start);
  }
}
