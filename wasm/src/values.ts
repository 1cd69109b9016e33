// A column of JavaScript values, and how it is read: a block at a time, with a look at the clock in between.
import { type Reading, readingSite, readProperties } from './properties.js';

/** A `PackedColumn` or a {@link Field} is one too, but has only its length to show. */
export type Values = ArrayLike<unknown>;

/** Called now and then in long work. It throws to stop that. */
export type Pace = () => void;
export const unhurried: Pace = () => {};

/** The rows from `start` to `end`. The first of their values is `values[offset]`. */
export interface Block {
  start: number;
  end: number;
  values: ArrayLike<unknown>;
  offset: number;
}

/** Few enough to stay in the processor's cache between two passes. */
export const BLOCK_ROWS = 1 << 12;
/** The same, for typed arrays. */
export const COPIED_AT_ONCE = 1 << 14;

export function inBlocks(
  rows: number,
  pace: Pace,
  action: (start: number, end: number) => void,
  size = BLOCK_ROWS,
): void {
  let start = 0;
  do {
    if (start > 0) pace();
    action(start, Math.min(start + size, rows));
    start += size;
  } while (start < rows);
}

/** One property of each of some objects. They are looked at only when it is read. */
export class Field implements Values {
  readonly [index: number]: unknown;
  readonly length: number;
  /** A missing `constructor` must not be found on the prototype. */
  readonly #isInherited: boolean;

  constructor(
    private readonly objects: Values,
    private readonly key: string,
    /** Gets the index of what may be no row: an instance that lacks it, and anything unlike the first object. */
    private readonly check?: (index: number) => void,
  ) {
    this.length = objects.length;
    this.#isInherited = key in Object.prototype;
  }

  valueAt(index: number): unknown {
    const object = this.objects[index];
    return this.#mayBeIn(object) ? object[this.key] : undefined;
  }

  read(start: number, end: number, into: unknown[], offset: number): void {
    const reading = this.#reading();
    for (let index = start; index < end; index++) {
      index = readProperties(reading, index, end, offset - start, into, undefined);
      if (index < end) into[offset + index - start] = this.#unusual(index);
    }
  }

  /** Fills `into` with the rows from `start` on. What is no number goes to `onOther`, and becomes NaN. */
  readNumbers(start: number, into: Float64Array, onOther: (value: unknown, index: number) => void): void {
    const reading = this.#reading();
    for (let index = start, end = start + into.length; index < end; index++) {
      index = readProperties(reading, index, end, -start, undefined, into);
      if (index === end) break;
      const value = this.#unusual(index);
      if (typeof value !== 'number') onOther(value, index);
      into[index - start] = typeof value === 'number' ? value : Number.NaN;
    }
  }

  #reading(): Reading {
    const { objects, key } = this;
    const first = objects[0];
    // No object has a Field for its constructor, so each is then asked whether the key is its own.
    const maker = this.#isInherited ? this : isObject(first) ? first.constructor : Object;
    return { objects, key, site: readingSite(key, objects.length), maker };
  }

  #unusual(index: number): unknown {
    this.check?.(index);
    return this.valueAt(index);
  }

  #mayBeIn(object: unknown): object is Record<string, unknown> {
    return isObject(object) && (!this.#isInherited || Object.hasOwn(object, this.key));
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** An array that takes any value without being converted. */
const blanks = (length: number): unknown[] => new Array<unknown>(length).fill(null);

export function eachBlock(values: Values, pace: Pace, action: (block: Block) => void): void {
  const scratch = values instanceof Field ? blanks(Math.min(values.length, BLOCK_ROWS)) : undefined;
  inBlocks(values.length, pace, (start, end) => {
    if (scratch) (values as Field).read(start, end, scratch, 0);
    action({ start, end, values: scratch ?? values, offset: scratch ? 0 : start });
  });
}

export const valueAt = (values: Values, index: number): unknown =>
  values instanceof Field ? values.valueAt(index) : values[index];

/** The first row from `start` on whose value is not blank, or else `end`. */
export function firstRowWith(
  values: Values,
  start: number,
  end: number,
  pace: Pace,
  isBlank: (value: unknown) => boolean,
): number {
  let row = start;
  while (row < end && isBlank(valueAt(values, row))) if (++row % BLOCK_ROWS === 0) pace();
  return row;
}

/** The same values, where they can be reached by index. */
export function indexable(values: Values, pace: Pace = unhurried): Values {
  if (!(values instanceof Field)) return values;
  const array = blanks(values.length);
  inBlocks(values.length, pace, (start, end) => values.read(start, end, array, start));
  return array;
}
