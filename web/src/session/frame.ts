// A table in a form that crosses between threads as a few block copies, however many rows it has.
import type { Partitions, Result, Value } from 'rowrex/worker';

/** Text `i` is `joined.slice(ends[i - 1], ends[i])`. */
export interface Texts {
  joined: string;
  ends: Uint32Array;
}

export interface FrameColumn {
  name: string;
  type: string;
  nulls: Uint8Array;
  /** For a numeric column, with NaN for NULL. */
  numbers?: Float64Array;
  /** Where `numbers` cannot say the values exactly. */
  texts?: Texts;
}

export interface Frame {
  numRows: number;
  columns: FrameColumn[];
}

export function packTexts(texts: string[]): Texts {
  const ends = new Uint32Array(texts.length);
  for (let index = 0, end = 0; index < texts.length; index++) {
    end += (texts[index] as string).length;
    ends[index] = end;
  }
  return { joined: texts.join(''), ends };
}

export const textAt = ({ joined, ends }: Texts, index: number): string =>
  joined.slice(ends[index - 1] ?? 0, ends[index]);

const plainTime = (iso: string): string => iso.replace('T', ' ').replace(/(\.000|\.000000)?Z$/, '');

export function spell(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(spell).join(', ')}]`;
  if (value instanceof Date) return plainTime(value.toISOString()).replace(' 00:00:00', '');
  return value === null ? 'NULL' : String(value);
}

function packColumn(name: string, type: string, values: Float64Array | BigInt64Array | Value[]): FrameColumn {
  const nulls = new Uint8Array(values.length);
  if (values instanceof Float64Array) return { name, type, nulls, numbers: values.slice() };
  const texts = new Array<string>(values.length);
  const numbers = type === 'bigint' || type === 'double' ? new Float64Array(values.length) : undefined;
  for (let row = 0; row < values.length; row++) {
    const value = values[row] as Value;
    if (value === null) nulls[row] = 1;
    texts[row] = value === null ? '' : spell(value);
    if (numbers) numbers[row] = value === null ? Number.NaN : Number(value);
  }
  return { name, type, nulls, numbers, texts: packTexts(texts) };
}

export function packFrame({ numRows, columns, values }: NonNullable<Partitions['input']>): Frame {
  return { numRows, columns: columns.map(({ name, type }) => packColumn(name, type, values[name] ?? [])) };
}

export const frameOf = (result: Result): Frame =>
  packFrame({ numRows: result.numRows, columns: result.columns, values: result.toColumns({ times: 'text' }) });

/** A cell as the page shows it, or null for NULL. */
export function cellAt({ type, nulls, numbers, texts }: FrameColumn, row: number): string | null {
  if (nulls[row]) return null;
  if (!texts) return type.startsWith('interval') ? intervalText(type, numbers?.[row] ?? 0) : String(numbers?.[row]);
  const text = textAt(texts, row);
  if (type.startsWith('interval')) return intervalText(type, Number(text));
  return type === 'timestamp' ? plainTime(text) : text;
}

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

function intervalText(type: string, amount: number): string {
  if (type.endsWith('month')) return `${amount} months`;
  const parts = amount < 0 ? ['-'] : [];
  let rest = Math.abs(amount);
  for (const [unit, length] of UNITS) {
    if (rest >= length) parts.push(`${Math.floor(rest / length)} ${unit}`);
    rest %= length;
  }
  if (rest > 0 || amount === 0) parts.push(`${Number((rest / 1000).toFixed(6))} s`);
  return parts.join(' ');
}
