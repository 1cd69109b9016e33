// Columns that are not arrays of JavaScript values. They are plain data, so that they can be posted to a worker.
import type { Values } from './source.js';

/** Arrow's own numbers for its types, which apache-arrow and Flechette share. */
export const ArrowId = {
  dictionary: -1,
  null: 1,
  int: 2,
  float: 3,
  utf8: 5,
  bool: 6,
  decimal: 7,
  date: 8,
  time: 9,
  timestamp: 10,
  interval: 11,
  list: 12,
  struct: 13,
  fixedSizeList: 16,
  duration: 18,
  largeUtf8: 20,
  largeList: 21,
  runEndEncoded: 22,
  utf8View: 24,
  listView: 25,
  largeListView: 26,
} as const;

export interface ArrowType {
  id: number;
  unit?: number;
  bitWidth?: number;
  scale?: number;
  /** The length of each list, where that is fixed. */
  listSize?: number;
  /** Of a list's elements, or of the values of a dictionary or of runs. */
  inner?: ArrowType;
  /** Of the values of a dictionary, which are unlikely to repeat. */
  isDistinct?: boolean;
  /** Whether the caller's library shows these integers as BigInts. */
  showsBigInts?: boolean;
}

export interface Bits {
  bytes: Uint8Array;
  offset: number;
}

export type Integers = ArrayLike<number> | ArrayLike<bigint>;

/** Some rows of an Arrow column. */
export interface ArrowChunk {
  length: number;
  /** A row has a value if all of these say so: its own, and those of the structs around it. */
  validity: Bits[];
  values?: ArrayBufferView;
  /** Where the first row is in `values`, if those are bits. */
  bitOffset?: number;
  /** Into the bytes of texts or the elements of lists, or the ends of runs. */
  offsets?: Integers;
  sizes?: Integers;
  /** What the views of long texts point into. */
  buffers?: Uint8Array[];
  /** See {@link ArrowType.inner}. */
  inner?: ArrowChunk[];
}

/** Rows of cells in UTF-8. Cell `i`, counted row by row, lies from `starts[i]` to one byte before `starts[i + 1]`. */
export interface CellBlock {
  bytes: Uint8Array;
  starts: Uint16Array | Uint32Array;
  width: number;
  /** Whether the cells still have the quotes or spaces around them. */
  isRaw: boolean;
}

/** Where rows came from, for errors. */
export interface Origin {
  /** How many rows of the stream came before these. */
  rowsBefore: number;
  /** A row and its line, for each row that is not on the line after that of the row before. */
  jumps: [row: number, line: number][];
}

/** See src/exec/cells.h. */
export interface CellStyle {
  decimal?: string;
  likelyDecimal?: string;
  nulls?: readonly string[];
  isBatch?: boolean;
  origin: Origin;
}

export type PackedColumn = { length: number } & (
  | { packing: 'arrow'; type: ArrowType; chunks: ArrowChunk[] }
  | { packing: 'cells'; blocks: CellBlock[]; index: number; style: CellStyle }
  | { packing: 'json'; values: Values; style: CellStyle }
  | { packing: 'unreadable'; reason: string }
);

export type ArrowColumn = PackedColumn & { packing: 'arrow' };

export const isPacked = (values: Values): values is PackedColumn => 'packing' in values;

/** A file's table, as `rowrex/io` gives it. It is plain data, which any engine or worker takes. */
export interface FileTable {
  readonly kind: 'rowrex table';
  readonly numRows: number;
  /** @internal */
  readonly content:
    | { columns: [name: string, values: Values][]; isSparse?: true }
    | { records: unknown[]; style: CellStyle };
}

export const isFileTable = (data: unknown): data is FileTable => (data as FileTable | null)?.kind === 'rowrex table';

/** `name`, or else the first of `name_1`, `name_2`, … that is free. */
function unusedName(name: string, used: Set<string>, counts: Map<string, number>): string {
  let count = counts.get(name) ?? 0;
  while (count > 0 && used.has(`${name}_${count}`)) count++;
  counts.set(name, count + 1);
  return count === 0 ? name : `${name}_${count}`;
}

/**
 * Repeated names become `x`, `x_1`.
 * @internal
 */
export function tableOfColumns(numRows: number, columns: [name: string, values: Values][]): FileTable {
  const used = new Set(columns.map(([name]) => name));
  const counts = new Map<string, number>();
  return {
    kind: 'rowrex table',
    numRows,
    content: { columns: columns.map(([name, values]) => [unusedName(name, used, counts), values]) },
  };
}
