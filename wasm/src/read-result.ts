// Copies a result out of the module's memory. wasm/export.cpp is the other half, and lists the parts in this order.
import { textAt } from './memory.js';
import type {
  Address,
  ExportedColumn,
  ExportedResult,
  ExportedTexts,
  MatchLog,
  Module,
  NamedColumn,
} from './module.js';

/** In the order of `ArrayKind`. */
const KINDS = [undefined, Uint8Array, Uint16Array, Int32Array, Uint32Array, BigInt64Array, Float64Array, Int32Array];
/** Arrays of the kinds before this never reach the caller. */
const FIRST_PUBLIC = 5;
const FLOAT64_OF_INT32 = 7;

/** V8 gives a longer typed array a buffer outside its heap, which takes ten times as long. */
const MOST_INLINE_BYTES = 64;
const MOST_POOLED_BYTES = 2048;
const POOL_BYTES = 16_384;

/** A view of the whole memory for each kind. */
const viewsOf = (buffer: ArrayBuffer) => KINDS.map((Kind) => Kind && new (Kind as Int32ArrayConstructor)(buffer));

function doublesOf(integers: Int32Array, start: number, length: number): Float64Array {
  if (length * 8 > MOST_INLINE_BYTES) return new Float64Array(integers.subarray(start, start + length));
  const doubles = new Float64Array(length);
  for (let index = 0; index < length; index++) doubles[index] = integers[start + index] as number;
  return doubles;
}

export class ResultReader {
  #views: ReturnType<typeof viewsOf> = [];
  #words = new Uint32Array();
  #next = 0;
  #sentTexts: ExportedTexts[] = [];
  /** Small arrays that we keep to ourselves share a buffer. */
  #pool = new ArrayBuffer(0);
  #pooledBytes = POOL_BYTES;

  constructor(private readonly module: Module) {}

  read(address: Address): ExportedResult {
    // Memory that grows leaves its old views empty.
    if (this.#words.length === 0) {
      this.#views = viewsOf(this.module.HEAPU8.buffer);
      this.#words = new Uint32Array(this.module.HEAPU8.buffer);
    }
    try {
      this.#next = address / 4;
      return {
        rows: this.#word(),
        columns: this.#columns(),
        matches: this.#word() ? this.#matches() : undefined,
        warnings: this.#name(),
      };
    } finally {
      if (this.#sentTexts.length > 0) this.#sentTexts = [];
      this.module._releaseResult();
    }
  }

  #word(): number {
    return this.#words[this.#next++] as number;
  }

  #name(): string {
    const length = this.#word();
    const address = this.#next * 4;
    this.#next += (length + 3) >>> 2;
    return textAt(this.module, address, length);
  }

  #array<T>(): T {
    const kind = this.#word();
    return (kind === 0 ? undefined : this.#copy(kind, this.#word(), this.#word())) as T;
  }

  #copy(kind: number, address: Address, length: number): ArrayBufferView {
    const Kind = KINDS[kind] as Int32ArrayConstructor;
    const view = this.#views[kind] as Int32Array;
    const start = address / Kind.BYTES_PER_ELEMENT;
    const bytes = length * Kind.BYTES_PER_ELEMENT;
    if (kind === FLOAT64_OF_INT32) return doublesOf(view, start, length);
    if (bytes <= MOST_INLINE_BYTES) return view.slice(start, start + length);
    const part = view.subarray(start, start + length);
    if (kind >= FIRST_PUBLIC || bytes > MOST_POOLED_BYTES) return new Kind(part);
    if (this.#pooledBytes + bytes > POOL_BYTES) {
      this.#pool = new ArrayBuffer(POOL_BYTES);
      this.#pooledBytes = 0;
    }
    const copy = new Kind(this.#pool, this.#pooledBytes, length);
    copy.set(part);
    this.#pooledBytes += (bytes + 3) & ~3;
    return copy;
  }

  #names(): string[] {
    const names: string[] = [];
    for (let left = this.#word(); left > 0; left--) names.push(this.#name());
    return names;
  }

  #values(name: string): NamedColumn {
    const type = this.#name();
    const nulls = this.#array<Uint8Array>();
    const values = this.#array<ExportedColumn['values']>();
    const microseconds = type === 'timestamp' ? this.#array<Uint16Array>() : undefined;
    const elements = type.startsWith('array') ? this.#values('') : undefined;
    const texts = type === 'varchar' ? this.#texts() : undefined;
    return { name, type, nulls, values, microseconds, elements, texts };
  }

  #texts(): ExportedTexts {
    const earlier = this.#sentTexts[this.#word()];
    if (earlier) return earlier;
    const texts: ExportedTexts = { lengths: this.#array(), chunks: [] };
    while (this.#word()) texts.chunks.push(textAt(this.module, this.#word(), this.#word()));
    this.#sentTexts.push(texts);
    return texts;
  }

  #columns(): NamedColumn[] {
    const columns: NamedColumn[] = [];
    for (let left = this.#word(); left > 0; left--) columns.push(this.#values(this.#name()));
    return columns;
  }

  #matches(): MatchLog {
    return {
      overflowed: this.#word() === 1,
      variables: this.#names(),
      sourceRows: this.#array(),
      starts: this.#array(),
      lengths: this.#array(),
      labels: this.#array(),
      firstMatches: this.#array(),
      partitionKeys: this.#columns(),
    };
  }
}
