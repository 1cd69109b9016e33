// Copies one Arrow column into the module, a buffer at a time.
import { type ColumnHandle, type Draft, ValueKind, widen } from './draft.js';
import { encodeColumn, withDraft } from './encode.js';
import { inputError } from './errors.js';
import type { ColumnRequest, Module } from './module.js';
import { type ArrowChunk, ArrowId, type ArrowType, type Bits, type Integers } from './packed.js';
import { COPIED_AT_ONCE, inBlocks } from './values.js';

const DAY = 86_400_000_000;
/** Microseconds as a factor and a divisor, by Arrow's numbers for seconds, milli-, micro- and nanoseconds. */
const TIME_UNITS: [factor: number, divisor: number][] = [
  [1e6, 1],
  [1e3, 1],
  [1, 1],
  [1, 1e3],
];
const UNREADABLE: Record<number, string> = { 11: 'mixed intervals', 13: 'lists of structs', 14: 'unions', 17: 'maps' };

const bitAt = ({ bytes, offset }: Bits, index: number): number =>
  ((bytes[(offset + index) >> 3] as number) >> ((offset + index) & 7)) & 1;
const hasValue = (chunk: ArrowChunk, row: number): boolean => chunk.validity.every((bits) => bitAt(bits, row) === 1);
const numberAt = (integers: Integers | undefined, index: number): number => Number(integers?.[index]);
const rowsIn = (chunks: readonly ArrowChunk[]): number => chunks.reduce((sum, chunk) => sum + chunk.length, 0);

/** Some of the integers, as numbers. Those of 64 bits keep their lower half. */
function narrowed(integers: Int32Array, start: number, end: number): Int32Array {
  const part = integers.subarray(start, end);
  if (part.BYTES_PER_ELEMENT < 8) return part;
  const halves = new Int32Array(part.buffer, part.byteOffset, part.length * 2);
  const lower = new Int32Array(part.length);
  for (let index = 0; index < lower.length; index++) lower[index] = halves[index * 2] as number;
  return lower;
}

function writeDifferences(offsets: Int32Array, lengths: Uint32Array): void {
  for (let row = 0, end = lengths.length; row < end; row++)
    lengths[row] = (offsets[row + 1] as number) - (offsets[row] as number);
}

function viewOf<View>(
  Type: new (buffer: ArrayBuffer, byteOffset: number, length: number) => View,
  { values }: ArrowChunk,
  length: number,
): View {
  const { buffer, byteOffset } = values as ArrayBufferView;
  return new Type(buffer as ArrayBuffer, byteOffset, length);
}

function halfFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  if (exponent === 31 && fraction > 0) return Number.NaN;
  return (bits >> 15 ? -1 : 1) * (exponent === 31 ? Number.POSITIVE_INFINITY : size);
}

/** The nearest double. */
function scaled(unscaled: bigint, scale: number): number {
  const number = Number(unscaled);
  const isExact = Number.isSafeInteger(number) && scale >= 0 && scale <= 22;
  return isExact ? number / 10 ** scale : Number(`${unscaled}e${-scale}`);
}

class ArrowEncoder {
  readonly #rows: number;

  constructor(
    private readonly module: Module,
    private readonly draft: Draft,
    private readonly type: ArrowType,
    private readonly chunks: readonly ArrowChunk[],
    private readonly label: string,
    private readonly request?: ColumnRequest,
  ) {
    this.#rows = rowsIn(chunks);
  }

  encode(): ColumnHandle {
    const { id, unit = 0, bitWidth } = this.type;
    const timeUnit = TIME_UNITS[unit] ?? [1, 1];
    switch (id) {
      case ArrowId.null:
        this.draft.int32s(this.#rows);
        return this.#finish(ValueKind.null);
      case ArrowId.bool:
        return this.#booleans();
      case ArrowId.int:
        return this.#integers();
      case ArrowId.float:
        return this.#floats();
      case ArrowId.decimal:
        return this.#decimals();
      case ArrowId.date:
        return this.#times('date', unit === 0 ? 32 : 64, [unit === 0 ? DAY : 1e3, 1]);
      case ArrowId.timestamp:
        return this.#times('timestamp', 64, timeUnit);
      case ArrowId.time:
      case ArrowId.duration:
        return this.#times('interval', bitWidth ?? 64, timeUnit);
      case ArrowId.interval:
        return unit === 0 ? this.#times('interval year to month', 32, [1, 1]) : this.#refuse();
      case ArrowId.utf8:
      case ArrowId.largeUtf8:
        return this.#texts();
      case ArrowId.utf8View:
        return this.#textViews();
      case ArrowId.dictionary:
        return this.#dictionary();
      case ArrowId.runEndEncoded:
        return this.#runs();
      case ArrowId.list:
      case ArrowId.largeList:
      case ArrowId.fixedSizeList:
      case ArrowId.listView:
      case ArrowId.largeListView:
        return this.#lists();
      default:
        return this.#refuse();
    }
  }

  #refuse(): never {
    throw inputError(
      'invalid_type',
      `${this.label} holds ${UNREADABLE[this.type.id] ?? 'bytes'}, which are no SQL values`,
    );
  }

  #eachChunk(action: (chunk: ArrowChunk, firstRow: number) => void): void {
    let firstRow = 0;
    for (const chunk of this.chunks) {
      if (chunk.length > 0) action(chunk, firstRow);
      firstRow += chunk.length;
    }
  }

  /** The rows from `start` to `end` of a chunk, a few at a time. */
  #eachBlock(action: (chunk: ArrowChunk, firstRow: number, start: number, end: number) => void, size?: number): void {
    this.#eachChunk((chunk, firstRow) => {
      if (firstRow > 0) this.draft.pace();
      inBlocks(chunk.length, this.draft.pace, (start, end) => action(chunk, firstRow, start, end), size);
    });
  }

  #writeNulls(): void {
    if (this.chunks.every(({ validity }) => validity.length === 0)) return;
    const nulls = this.draft.nulls(this.#rows);
    this.#eachBlock(({ validity }, firstRow, start, end) => {
      const own = nulls.subarray(firstRow + start, firstRow + end).fill(0);
      for (const bits of validity)
        for (let row = 0; row < own.length; row++) (own[row] as number) |= bitAt(bits, start + row) ^ 1;
    });
  }

  #finish(kind: ValueKind, elements?: ColumnHandle): ColumnHandle {
    try {
      this.#writeNulls();
      return this.draft.finish(kind, elements);
    } finally {
      elements?.delete();
    }
  }

  /** With a kind, the numbers are final. */
  #copyNumbers(cells: Int32Array | Float64Array, kind?: ValueKind): void {
    this.#eachBlock(({ values }, firstRow, start, end) => {
      cells.set((values as Int32Array).subarray(start, end), firstRow + start);
      if (kind !== undefined) this.draft.survey(kind, firstRow + end);
    }, COPIED_AT_ONCE);
  }

  #copyInt64s(): BigInt64Array {
    const cells = this.draft.int64s(this.#rows);
    this.#eachBlock(
      (chunk, firstRow, start, end) => cells.set(viewOf(BigInt64Array, chunk, end).subarray(start), firstRow + start),
      COPIED_AT_ONCE,
    );
    return cells;
  }

  #holds(arrayName: string): boolean {
    return (this.chunks[0]?.values as Int32Array | undefined)?.[Symbol.toStringTag] === arrayName;
  }

  #booleans(): ColumnHandle {
    const cells = this.draft.int32s(this.#rows);
    this.#eachBlock(({ values, bitOffset = 0 }, firstRow, start, end) => {
      const bits = { bytes: values as Uint8Array, offset: bitOffset };
      for (let row = start; row < end; row++) cells[firstRow + row] = bitAt(bits, row);
    });
    return this.#finish(ValueKind.boolean);
  }

  #integers(): ColumnHandle {
    if (this.type.bitWidth === 64) {
      const cells = this.#copyInt64s();
      if (this.#holds('BigUint64Array')) this.#refuseNegatives(cells);
      return this.#finish(this.type.showsBigInts ? ValueKind.bigint : ValueKind.integer);
    }
    if (this.#holds('Uint32Array')) {
      const cells = this.draft.int64s(this.#rows);
      this.#eachBlock(({ values }, firstRow, start, end) =>
        widen((values as Uint32Array).subarray(start), cells.subarray(firstRow + start, firstRow + end)),
      );
    } else {
      this.#copyNumbers(this.draft.int32s(this.#rows), ValueKind.integer);
    }
    return this.#finish(ValueKind.integer);
  }

  #refuseNegatives(cells: BigInt64Array): void {
    this.#eachBlock((chunk, firstRow, start, end) => {
      for (let row = start; row < end; row++) {
        const cell = cells[firstRow + row] as bigint;
        if (cell >= 0n || !hasValue(chunk, row)) continue;
        throw inputError(
          'invalid_value',
          `${this.label} has ${BigInt.asUintN(64, cell)} at index ${firstRow + row}, which is too large for a bigint`,
        );
      }
    });
  }

  #floats(): ColumnHandle {
    const cells = this.draft.doubles(this.#rows);
    const areHalves = this.#holds('Uint16Array');
    this.#copyNumbers(cells, areHalves ? undefined : ValueKind.number);
    if (areHalves)
      inBlocks(cells.length, this.draft.pace, (start, end) =>
        cells.set(cells.subarray(start, end).map(halfFloat), start),
      );
    return this.#finish(ValueKind.number);
  }

  /** Whole ones are often ids, so they are bigints, or text if one is too long for that. */
  #decimals(): ColumnHandle {
    const { bitWidth = 128, scale = 0 } = this.type;
    const words = bitWidth / 32;
    const unscaled = new Array<bigint | null>(this.#rows);
    this.#eachBlock((chunk, firstRow, start, end) => {
      const parts = viewOf(Int32Array, chunk, chunk.length * words);
      for (let row = start; row < end; row++) {
        let word = (row + 1) * words - 1;
        // Words that only repeat the sign are skipped.
        while (word > row * words && parts[word] === (parts[word - 1] as number) >> 31) word--;
        let value = BigInt(parts[word] as number);
        while (word-- > row * words) value = (value << 32n) | BigInt((parts[word] as number) >>> 0);
        unscaled[firstRow + row] = hasValue(chunk, row) ? value : null;
      }
    });
    if (scale !== 0) {
      const cells = this.draft.doubles(this.#rows);
      inBlocks(cells.length, this.draft.pace, (start, end) => {
        for (let row = start; row < end; row++) cells[row] = scaled(unscaled[row] ?? 0n, scale);
      });
      return this.#finish(ValueKind.number);
    }
    if (unscaled.some((value) => value !== null && BigInt.asIntN(64, value) !== value))
      return encodeColumn(
        this.module,
        unscaled.map((value) => value?.toString()),
        this.label,
      );
    this.draft.int64s(this.#rows).set(unscaled.map((value) => value ?? 0n));
    return this.#finish(ValueKind.integer);
  }

  #times(type: string, bitWidth: number, [factor, divisor]: [number, number]): ColumnHandle {
    if (bitWidth === 64) this.#copyInt64s();
    else this.#copyNumbers(this.draft.int32s(this.#rows));
    this.#writeNulls();
    return this.draft.finishTimes(type, factor, divisor, this.label);
  }

  #finishTexts(parts: Uint8Array[]): ColumnHandle {
    const bytes = this.draft.textBytes(parts.reduce((sum, part) => sum + part.length, 0));
    let next = 0;
    for (const part of parts) {
      if (next >> 20 !== (next + part.length) >> 20) this.draft.pace();
      bytes.set(part, next);
      next += part.length;
    }
    if (!this.request) return this.#finish(this.type.isDistinct ? ValueKind.distinctUtf8 : ValueKind.utf8);
    this.#writeNulls();
    return this.draft.finishTexts(ValueKind.utf8, this.request);
  }

  #texts(): ColumnHandle {
    const lengths = this.draft.textLengths(this.#rows);
    const parts: Uint8Array[] = [];
    this.#eachBlock((chunk, firstRow, start, end) => {
      const offsets = narrowed(chunk.offsets as Int32Array, start, end + 1);
      writeDifferences(offsets, lengths.subarray(firstRow + start, firstRow + end));
      parts.push((chunk.values as Uint8Array).subarray(numberAt(chunk.offsets, start), numberAt(chunk.offsets, end)));
    });
    return this.#finishTexts(parts);
  }

  /** A view is a length, and then either up to 12 bytes, or 4 of them with the buffer and offset of all. */
  #textViews(): ColumnHandle {
    const lengths = this.draft.textLengths(this.#rows).fill(0);
    const parts: Uint8Array[] = [];
    this.#eachBlock((chunk, firstRow, from, end) => {
      const views = viewOf(Int32Array, chunk, chunk.length * 4);
      for (let row = from; row < end; row++) {
        if (!hasValue(chunk, row)) continue;
        const length = views[row * 4] as number;
        const buffer = (length <= 12 ? chunk.values : chunk.buffers?.[views[row * 4 + 2] as number]) as Uint8Array;
        const start = length <= 12 ? row * 16 + 4 : (views[row * 4 + 3] as number);
        lengths[firstRow + row] = length;
        parts.push(buffer.subarray(start, start + length));
      }
    });
    return this.#finishTexts(parts);
  }

  /** The inner values of all chunks as one column, and where those of each chunk start in it. */
  #inner(): [ColumnHandle, (chunk: ArrowChunk) => number] {
    // A dictionary grows by further parts, so the last chunk that starts with some part has all that follow it.
    const partsByFirst = new Map(this.chunks.map(({ inner = [] }) => [inner[0], inner]));
    const starts = new Map<ArrowChunk | undefined, number>();
    let rows = 0;
    for (const [first, parts] of partsByFirst) {
      starts.set(first, rows);
      rows += rowsIn(parts);
    }
    const inner = encodeArrow(this.module, this.type.inner as ArrowType, [...partsByFirst.values()].flat(), this.label);
    return [inner, (chunk) => starts.get(chunk.inner?.[0]) as number];
  }

  /** `write` gives the picks of a chunk's rows from `start` on, and is called in their order. */
  #picks(write: (picks: Int32Array, chunk: ArrowChunk, start: number) => void): ColumnHandle {
    const [choices, startOf] = this.#inner();
    try {
      const picks = this.draft.int32s(this.#rows);
      this.#eachBlock((chunk, firstRow, start, end) => {
        const own = picks.subarray(firstRow + start, firstRow + end);
        write(own, chunk, start);
        const first = startOf(chunk);
        if (first > 0) for (let row = 0; row < own.length; row++) own[row] = (own[row] as number) + first;
        this.draft.survey(ValueKind.picks, firstRow + end);
      }, COPIED_AT_ONCE);
      this.#writeNulls();
      return this.draft.finish(ValueKind.picks, choices);
    } finally {
      choices.delete();
    }
  }

  #dictionary(): ColumnHandle {
    return this.#picks((picks, { values }, start) =>
      picks.set(narrowed(values as Int32Array, start, start + picks.length)),
    );
  }

  #runs(): ColumnHandle {
    let run = 0;
    return this.#picks((picks, { offsets: ends = [] }, start) => {
      if (start === 0) run = 0;
      for (let row = 0; row < picks.length; ) {
        const end = run < ends.length ? numberAt(ends, run) - start : picks.length;
        picks.fill(run, row, Math.max(end, row));
        row = Math.max(end, row);
        if (end <= picks.length) run++;
      }
    });
  }

  #lists(): ColumnHandle {
    const { id, listSize = 0 } = this.type;
    const lengths = new Int32Array(this.#rows);
    const elements: ArrowChunk[] = [];
    this.#eachBlock((chunk, firstRow, from, end) => {
      const keys: number[] = [];
      for (let row = from; row < end; row++) {
        if (!hasValue(chunk, row)) continue;
        const isFixed = id === ArrowId.fixedSizeList;
        const start = isFixed ? row * listSize : numberAt(chunk.offsets, row);
        const size = isFixed ? listSize : Number(chunk.sizes?.[row] ?? numberAt(chunk.offsets, row + 1) - start);
        if (!(start + size <= rowsIn(chunk.inner ?? []))) throw damaged(this.label);
        lengths[firstRow + row] = Math.max(size, 0);
        for (let key = start; key < start + size; key++) keys.push(key);
      }
      elements.push({ length: keys.length, validity: [], values: Int32Array.from(keys), inner: chunk.inner });
    });
    this.draft.int32s(this.#rows).set(lengths);
    const asDictionary = { id: ArrowId.dictionary, inner: this.type.inner };
    return this.#finish(ValueKind.array, encodeArrow(this.module, asDictionary, elements, this.label));
  }
}

const damaged = (label: string): Error => inputError('invalid_data', `${label} has buffers that do not fit its rows`);

/** As {@link encodeColumn}. */
export function encodeArrow(
  module: Module,
  type: ArrowType,
  chunks: readonly ArrowChunk[],
  label: string,
  request?: ColumnRequest,
): ColumnHandle {
  try {
    return withDraft(module, (draft) => new ArrowEncoder(module, draft, type, chunks, label, request).encode());
  } catch (error) {
    throw error instanceof RangeError ? damaged(label) : error;
  }
}
