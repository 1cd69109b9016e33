// Dictionary-encodes a column of strings, which is most of the cost of reading one. A Map costs twice as much as a
// small direct-mapped cache, so the cache comes first. Either is dropped once it stops paying: the core finds any
// repeats that are missed here.
import type { Values } from './source.js';

const MOST_CACHE_SLOTS = 1 << 13;
const MISSES_BEFORE_JUDGING = 1 << 12;
const TEXTS_BEFORE_JUDGING = 1 << 16;

/** Texts that differ mostly do so at their end. */
function quickHash(text: string): number {
  const length = text.length;
  if (length < 3) return length === 0 ? 0 : text.charCodeAt(length - 1) + (length === 2 ? text.charCodeAt(0) * 17 : 0);
  return (
    length * 1009 + text.charCodeAt(length - 3) * 289 + text.charCodeAt(length - 2) * 17 + text.charCodeAt(length - 1)
  );
}

/** Returns the index of the first value that is not in the cache. A loop without calls compiles to better code. */
function writeCachedCodes(
  values: Values,
  from: number,
  codes: Int32Array,
  cachedTexts: string[],
  cachedCodes: Int32Array,
): number {
  const mask = cachedCodes.length - 1;
  const end = codes.length;
  for (let index = from; index < end; index++) {
    const value = values[index];
    if (typeof value !== 'string') return index;
    const slot = quickHash(value) & mask;
    if (cachedTexts[slot] !== value) return index;
    codes[index] = cachedCodes[slot] as number;
  }
  return end;
}

/** Gives strings their codes, from 1. */
export class TextCoder {
  /** How many codes it has given out. */
  size = 0;
  #known: Map<string, number> | undefined = new Map();
  readonly #cachedCodes: Int32Array;
  readonly #cachedTexts: string[];

  constructor(expectedRows: number) {
    this.#cachedCodes = new Int32Array(2 << (32 - Math.clz32(Math.min(expectedRows >> 4, MOST_CACHE_SLOTS / 2 - 1))));
    // An unused slot holds a text that belongs in another, so nothing is found in it.
    this.#cachedTexts = new Array<string>(this.#cachedCodes.length).fill('');
    this.#cachedTexts[0] = '\x01';
  }

  /** Writes a code for each string, and returns the new texts. Anything else gets code 0 and goes to `onOther`. */
  write(values: Values, codes: Int32Array, onOther: (index: number) => void): string[] {
    const texts: string[] = [];
    const cachedTexts = this.#cachedTexts;
    const cachedCodes = this.#cachedCodes;
    let misses = 0;
    for (let index = 0; index < codes.length; index++) {
      const cachePays = misses < MISSES_BEFORE_JUDGING || misses < index * 0.6;
      if (cachePays) index = writeCachedCodes(values, index, codes, cachedTexts, cachedCodes);
      if (index === codes.length) break;
      const value = values[index];
      if (typeof value !== 'string') {
        onOther(index);
        codes[index] = 0;
        continue;
      }
      let code: number | undefined = this.#known?.get(value);
      if (code === undefined) {
        code = ++this.size;
        this.#known?.set(value, code);
        if (texts.push(value) > TEXTS_BEFORE_JUDGING && texts.length > index * 0.9) this.#known = undefined;
      }
      if (cachePays) {
        const slot = quickHash(value) & (cachedCodes.length - 1);
        cachedTexts[slot] = value;
        cachedCodes[slot] = code;
      }
      codes[index] = code;
      misses++;
    }
    return texts;
  }
}
