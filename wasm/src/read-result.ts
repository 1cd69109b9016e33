// Copies a result out of the module's memory. wasm/export.cpp is the other half, and lists the parts in this order.
import type { ExportedColumn, ExportedResult, MatchLog, Module, NamedColumn } from './module.js';

// By default, a decoder would drop a leading byte-order mark.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** A view of the whole memory for each kind of array, in the order of `ArrayKind`. */
function viewsOf(buffer: ArrayBuffer) {
  const int32s = new Int32Array(buffer);
  const views = [new Uint8Array(buffer), new Uint16Array(buffer), int32s, new Uint32Array(buffer)] as const;
  return [undefined, ...views, new BigInt64Array(buffer), new Float64Array(buffer), int32s] as const;
}

const FLOAT64_OF_INT32 = 7;

export class ResultReader {
  #views = viewsOf(new ArrayBuffer(0));
  #next = 0;
  #names = '';
  #nextName = 0;

  constructor(private readonly module: Module) {}

  read(address: number): ExportedResult {
    // Memory that grows leaves its old views empty.
    if (this.#views[1].length === 0) this.#views = viewsOf(this.module.HEAPU8.buffer);
    try {
      this.#next = address / 4;
      this.#names = this.#text();
      this.#nextName = 0;
      return {
        rows: this.#word(),
        columns: this.#columns(),
        matches: this.#word() ? this.#matches() : undefined,
        warnings: this.#name(),
      };
    } finally {
      this.module.releaseResult();
    }
  }

  #word(): number {
    return this.#views[4][this.#next++] as number;
  }

  #text(): string {
    const address = this.#word();
    return decoder.decode(this.#views[1].subarray(address, address + this.#word()));
  }

  #name(): string {
    const start = this.#nextName;
    this.#nextName += this.#word();
    return this.#names.slice(start, this.#nextName);
  }

  #array<T>(): T {
    const kind = this.#word();
    const view = this.#views[kind];
    if (!view) return undefined as T;
    const start = this.#word() / view.BYTES_PER_ELEMENT;
    const end = start + this.#word();
    return (
      kind === FLOAT64_OF_INT32 ? new Float64Array(this.#views[3].subarray(start, end)) : view.slice(start, end)
    ) as T;
  }

  #values(name: string): NamedColumn {
    const type = this.#name();
    const column: NamedColumn = { name, type, nulls: this.#array(), values: this.#array<ExportedColumn['values']>() };
    if (type === 'timestamp') column.microseconds = this.#array();
    if (type.startsWith('array')) column.elements = this.#values('');
    if (type === 'varchar') {
      column.lengths = this.#array();
      column.chunks = [];
      while (this.#word()) column.chunks.push(this.#text());
    }
    return column;
  }

  #columns(): NamedColumn[] {
    const columns: NamedColumn[] = [];
    for (let left = this.#word(); left > 0; left--) columns.push(this.#values(this.#name()));
    return columns;
  }

  #matches(): MatchLog {
    return {
      overflowed: this.#word() === 1,
      variables: Array.from({ length: this.#word() }, () => this.#name()),
      starts: this.#array(),
      lengths: this.#array(),
      labels: this.#array(),
      firstMatches: this.#array(),
      sourceRows: this.#array(),
      partitionKeys: this.#columns(),
    };
  }
}
