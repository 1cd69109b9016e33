// Finds the buffers of a table from apache-arrow or Flechette, without importing either and without copying any.
import {
  type ArrowChunk,
  type ArrowColumn,
  ArrowId,
  type ArrowType,
  type Bits,
  type FileTable,
  type Integers,
  tableOfColumns,
} from './packed.js';

/** A table or record batch of apache-arrow, or a table of Flechette. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChildAt(index: number): unknown;
}

interface LibraryType {
  typeId: number;
  unit?: number;
  bitWidth?: number;
  scale?: number;
  listSize?: number;
  stride?: number;
  dictionary?: LibraryType;
  children?: { name: string; type: LibraryType }[] | null;
}

/** apache-arrow's Data or Flechette's Batch. Where their names differ, apache-arrow's comes first. */
interface LibraryChunk {
  length: number;
  nullCount: number;
  offset?: number;
  nullBitmap?: Uint8Array;
  validity?: Uint8Array;
  values?: ArrayBufferView;
  valueOffsets?: Integers;
  offsets?: Integers;
  sizes?: Integers;
  variadicBuffers?: Uint8Array[];
  data?: Uint8Array[];
  children?: LibraryChunk[];
  dictionary?: LibraryColumn;
  value?(index: number): unknown;
}

interface LibraryColumn {
  type: LibraryType;
  data: LibraryChunk[];
}

export function isArrowTable(data: unknown): data is ArrowTable {
  const table = data as Partial<ArrowTable> | null | undefined;
  return typeof table?.getChildAt === 'function' && Array.isArray(table.schema?.fields);
}

function typeOf(type: LibraryType, showsBigInts: boolean, isDistinct = false): ArrowType {
  const inner = type.typeId === ArrowId.dictionary ? type.dictionary : type.children?.at(-1)?.type;
  const { typeId: id, unit, bitWidth, scale, listSize = type.stride } = type;
  return {
    id,
    unit,
    bitWidth,
    scale,
    listSize,
    inner: inner && typeOf(inner, showsBigInts, id === ArrowId.dictionary),
    isDistinct,
    showsBigInts,
  };
}

function validityOf({ nullCount, nullBitmap, validity, offset = 0 }: LibraryChunk): Bits[] {
  const bytes = nullBitmap ?? validity;
  return nullCount > 0 && bytes?.length ? [{ bytes, offset }] : [];
}

class ArrowUnpacker {
  readonly columns: [name: string, values: ArrowColumn][] = [];
  /** Chunks that share a dictionary still do so afterwards. */
  readonly #dictionaryChunks = new Map<LibraryChunk, ArrowChunk>();

  constructor(
    private readonly rows: number,
    private readonly mayShowBigInts: boolean,
  ) {}

  /** A struct stands for a column `name.field` for each of its fields. `outer` is each chunk's validity so far. */
  add(name: string, type: LibraryType, chunks: LibraryChunk[], outer: Bits[][]): void {
    const validities = chunks.map((chunk, index) => [...(outer[index] ?? []), ...validityOf(chunk)]);
    if (type.typeId === ArrowId.struct) {
      type.children?.forEach((field, place) => {
        const children = chunks.map((chunk) => chunk.children?.[place] as LibraryChunk);
        this.add(`${name}.${field.name}`, field.type, children, validities);
      });
      return;
    }
    const arrowType = typeOf(type, this.mayShowBigInts && showsBigInts(type, chunks[0]));
    const packed = chunks.map((chunk, index) => this.#chunkOf(arrowType, chunk, validities[index]));
    this.columns.push([name, { packing: 'arrow', length: this.rows, type: arrowType, chunks: packed }]);
  }

  #chunkOf(type: ArrowType, chunk: LibraryChunk, validity = validityOf(chunk)): ArrowChunk {
    const runEnds = type.id === ArrowId.runEndEncoded ? (chunk.children?.[0]?.values as Int32Array) : undefined;
    return {
      length: chunk.length,
      validity,
      values: chunk.values,
      bitOffset: chunk.offset,
      offsets: runEnds ?? chunk.valueOffsets ?? chunk.offsets,
      sizes: chunk.sizes,
      buffers: chunk.variadicBuffers ?? chunk.data,
      inner: type.inner && this.#innerChunks(type.inner, chunk),
    };
  }

  #innerChunks(type: ArrowType, { dictionary, children = [] }: LibraryChunk): ArrowChunk[] {
    if (!dictionary) return children.slice(-1).map((child) => this.#chunkOf(type, child));
    return dictionary.data.map((part) => {
      const known = this.#dictionaryChunks.get(part) ?? this.#chunkOf(type, part);
      this.#dictionaryChunks.set(part, known);
      return known;
    });
  }
}

/** apache-arrow always does. Flechette does on request, and otherwise refuses one that a number cannot hold. */
function showsBigInts(type: LibraryType, chunk: LibraryChunk | undefined): boolean {
  if (!chunk?.value) return true;
  try {
    return type.typeId === ArrowId.int && typeof chunk.value(0) === 'bigint';
  } catch {
    return false;
  }
}

/**
 * Integers of 64 bits come out as the library shows them, or with `mayShowBigInts` off as numbers where they fit.
 * @internal
 */
export function unpackArrow(table: ArrowTable, mayShowBigInts = true): FileTable {
  const unpacker = new ArrowUnpacker(table.numRows, mayShowBigInts);
  table.schema.fields.forEach((field, index) => {
    const { type } = field as unknown as { type: LibraryType };
    const chunks = (table.getChildAt(index) as LibraryColumn | null)?.data.filter(({ length }) => length > 0);
    unpacker.add(field.name, type, chunks ?? [], []);
  });
  return tableOfColumns(table.numRows, unpacker.columns);
}
