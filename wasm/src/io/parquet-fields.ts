// The columns of a Parquet file, and their values in Arrow's layout.
import type { SchemaElement, SchemaTree } from 'hyparquet';
import { type ArrowChunk, ArrowId, type ArrowType, type PackedColumn } from '../packed.js';
import type { Values } from '../source.js';
import { bitsOf } from './bytes.js';

export interface Field {
  /** With dots, for a field of a struct. */
  name: string;
  path: string[];
  element: SchemaElement;
  /** `text` and `nested` stay JavaScript values. */
  type: ArrowType | 'text' | 'nested' | 'unreadable';
}

const UNITS = ['SECONDS', 'MILLIS', 'MICROS', 'NANOS'];

function leafType(element: SchemaElement): Field['type'] {
  const { type, converted_type: converted = '', logical_type: logical } = element;
  const meaning = logical?.type ?? converted.replace(/_(MILLIS|MICROS)$/, '');
  const unit = UNITS.indexOf(logical && 'unit' in logical ? logical.unit : converted.slice(-6));
  const bitWidth = type === 'INT32' ? 32 : 64;
  if (meaning === 'DECIMAL') {
    const scale = logical?.type === 'DECIMAL' ? logical.scale : element.scale;
    return { id: ArrowId.decimal, scale, bitWidth: type?.startsWith('INT') ? bitWidth : 256 };
  }
  if (meaning === 'DATE') return { id: ArrowId.date, unit: 0 };
  if (meaning === 'TIME') return { id: ArrowId.time, unit, bitWidth };
  if (meaning === 'TIMESTAMP') return { id: ArrowId.timestamp, unit };
  if (type === 'INT96') return { id: ArrowId.timestamp, unit: UNITS.indexOf('MICROS') };
  if (type === 'BOOLEAN') return { id: ArrowId.bool };
  if (type === 'FLOAT' || type === 'DOUBLE' || meaning === 'FLOAT16') return { id: ArrowId.float };
  if (type === 'INT32' || type === 'INT64')
    return meaning === 'NULL' ? { id: ArrowId.null } : { id: ArrowId.int, bitWidth };
  if (/^(JSON|GEOMETRY|GEOGRAPHY)$/.test(meaning)) return 'nested';
  return meaning === 'UUID' || (type === 'BYTE_ARRAY' && meaning !== 'BSON') ? 'text' : 'unreadable';
}

export function fieldsOf({ children, element, path }: SchemaTree): Field[] {
  const isPlain = element.repetition_type !== 'REPEATED' || path.length === 0;
  const isStruct = children.length > 0 && !element.converted_type && !element.logical_type;
  if (path.length === 0 || (isPlain && isStruct)) return children.flatMap(fieldsOf);
  const type = isPlain && children.length === 0 ? leafType(element) : 'nested';
  return [{ name: path.join('.'), path, element, type }];
}

const idOf = ({ type }: Field): number | undefined => (typeof type === 'object' ? type.id : undefined);

/** hyparquet would round these to milliseconds and doubles, so it is left to think that they are plain integers. */
export function askForExactValues(field: Field): void {
  const exact: (number | undefined)[] = [ArrowId.decimal, ArrowId.date, ArrowId.timestamp];
  if (!exact.includes(idOf(field))) return;
  field.element.converted_type = undefined;
  field.element.logical_type = undefined;
}

/** From big-endian bytes of any length to little-endian ones of 32. */
function wideDecimals(values: Values): Uint8Array {
  const cells = new Uint8Array(values.length * 32);
  for (let row = 0; row < values.length; row++) {
    const bytes = (values[row] as Uint8Array | null) ?? [];
    const sign = (bytes[0] ?? 0) > 127 ? 255 : 0;
    for (let place = 0; place < 32; place++)
      cells[row * 32 + place] = place < bytes.length ? (bytes[bytes.length - 1 - place] as number) : sign;
  }
  return cells;
}

function bufferOf(field: Field, values: Values): ArrayBufferView {
  const { type, converted_type: converted, logical_type: logical } = field.element;
  if (idOf(field) === ArrowId.bool) return bitsOf(values.length, (row) => values[row] === true);
  if (idOf(field) === ArrowId.decimal && !type?.startsWith('INT')) return wideDecimals(values);
  const isUnsigned = converted?.startsWith('UINT') || (logical?.type === 'INTEGER' && !logical.isSigned);
  if (type === 'INT64' || type === 'INT96') {
    const Integers = isUnsigned ? BigUint64Array : BigInt64Array;
    // Taking them out one by one would make an object of each.
    if (values instanceof Integers) return values;
    const cells = new Integers(values.length);
    for (let row = 0; row < cells.length; row++) cells[row] = (values[row] as bigint | null) ?? 0n;
    return cells;
  }
  const Cells = type === 'INT32' ? (isUnsigned ? Uint32Array : Int32Array) : Float64Array;
  return new Cells(values as ArrayLike<number>);
}

export function chunkOf(field: Field, values: Values): ArrowChunk {
  const hasNulls = Array.isArray(values) && (values.includes(null) || values.includes(undefined));
  const validity = hasNulls
    ? [{ bytes: bitsOf(values.length, (row) => (values[row] ?? null) !== null), offset: 0 }]
    : [];
  return { length: values.length, validity, values: bufferOf(field, values) };
}

/** `parts` are chunks for a field that has an Arrow type, and otherwise arrays of values. */
export function columnOf({ type }: Field, parts: (ArrowChunk | Values)[], length: number): Values {
  if (typeof type === 'object') return { packing: 'arrow', length, type, chunks: parts } as PackedColumn;
  if (type === 'unreadable')
    return { packing: 'unreadable', length, reason: 'holds bytes, which are no SQL values' } as PackedColumn;
  const values = new Array<unknown>(length);
  let row = 0;
  for (const part of parts as Values[]) for (let index = 0; index < part.length; index++) values[row++] = part[index];
  if (type === 'text') return values;
  return { packing: 'json', length, values, style: { origin: { rowsBefore: 0, jumps: [] } } } as PackedColumn;
}
