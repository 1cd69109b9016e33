// Dictionary-encodes a column of strings, which is most of the cost of reading one. A Map costs two to four times as
// much as a small direct-mapped cache, so the cache comes first. Each character that its hash reads costs time, so it
// starts with none, and learns from its collisions where the texts differ. Cache and Map are each dropped once they
// stop paying: the core finds any repeats that are missed here.
import type { Block } from './values.js';

const LETTERS = 256;
const SLOTS = 1 << 13;
const FEWEST_CACHED_ROWS = 1 << 11;
const MISSES_BEFORE_JUDGING = 1 << 12;
const TEXTS_BEFORE_JUDGING = 1 << 16;
const UNUSED = 2 ** 30 - 1;

/** Hashes the length, and the characters that lie so far from the end. */
function hashOf(text: string, a: number, b: number, c: number, d: number): number {
  const length = text.length;
  let hash = length;
  if (a <= length) hash = (Math.imul(hash, 31) + text.charCodeAt(length - a)) | 0;
  if (b <= length) hash = (Math.imul(hash, 31) + text.charCodeAt(length - b)) | 0;
  if (c <= length) hash = (Math.imul(hash, 31) + text.charCodeAt(length - c)) | 0;
  if (d <= length) hash = (Math.imul(hash, 31) + text.charCodeAt(length - d)) | 0;
  return hash;
}

interface Cache {
  /** Returns the index of the first value that it lacks. A loop without calls compiles to better code. */
  write(block: Block, from: number, cells: Int32Array): number;
  /** Returns the cache to go on with. */
  add(text: string, code: number, wasEvicted: boolean): Cache;
}

/** For as long as every text is one character: those need no comparing, which is half of the work. */
class LetterCache implements Cache {
  readonly #codes = new Int32Array(LETTERS);

  write({ values, offset }: Block, from: number, cells: Int32Array): number {
    const codes = this.#codes;
    const end = cells.length;
    for (let index = from; index < end; index++) {
      const value = values[offset + index];
      if (typeof value !== 'string' || value.length !== 1) return index;
      const code = codes[value.charCodeAt(0)] as number;
      if (!code) return index;
      cells[index] = code;
    }
    return end;
  }

  add(text: string, code: number): Cache {
    if (text.length !== 1 || text.charCodeAt(0) >= LETTERS) return new HashedCache();
    this.#codes[text.charCodeAt(0)] = code;
    return this;
  }
}

class HashedCache implements Cache {
  readonly #codes = new Int32Array(SLOTS);
  /** An unused slot holds a text that belongs in another, so nothing is found in it. */
  readonly #texts = new Array<string>(SLOTS).fill('').fill('\0', 0, 1);
  readonly #probes: [number, number, number, number] = [UNUSED, UNUSED, UNUSED, UNUSED];
  #probeCount = 0;

  write({ values, offset }: Block, from: number, cells: Int32Array): number {
    const codes = this.#codes;
    const texts = this.#texts;
    const a = this.#probes[0] | 0;
    const b = this.#probes[1] | 0;
    const c = this.#probes[2] | 0;
    const d = this.#probes[3] | 0;
    const end = cells.length;
    for (let index = from; index < end; index++) {
      const value = values[offset + index];
      if (typeof value !== 'string') return index;
      const slot = hashOf(value, a, b, c, d) & (SLOTS - 1);
      if (texts[slot] !== value) return index;
      cells[index] = codes[slot] as number;
    }
    return end;
  }

  add(text: string, code: number, wasEvicted: boolean): Cache {
    const slot = this.#hash(text) & (SLOTS - 1);
    if (wasEvicted && this.#probeCount < this.#probes.length) this.#tellApart(text, this.#texts[slot] as string);
    this.#texts[slot] = text;
    this.#codes[slot] = code;
    return this;
  }

  #hash(text: string): number {
    const probes = this.#probes;
    return hashOf(text, probes[0], probes[1], probes[2], probes[3]);
  }

  #tellApart(text: string, other: string): void {
    if (text.length !== other.length || text === other || this.#hash(text) !== this.#hash(other)) return;
    let probe = 1;
    while (text.at(-probe) === other.at(-probe)) probe++;
    if (!this.#probes.includes(probe)) this.#probes[this.#probeCount++] = probe;
  }
}

/** Gives strings their codes, from 1. */
export class TextCoder {
  /** How many codes it has given out. */
  size = 0;
  #known: Map<string, number> | undefined = new Map();
  #cache: Cache | undefined;
  #rows = 0;
  #lookups = 0;

  /** The code that the text has been given, if that is still known. */
  codeOf(text: string): number | undefined {
    return this.#known?.get(text);
  }

  /** Writes a code for each string, and returns the new texts. Anything else gets code 0 and goes to `onOther`. */
  write(block: Block, cells: Int32Array, onOther: (index: number) => void): string[] {
    const { values, offset } = block;
    const texts: string[] = [];
    if (this.#rows < FEWEST_CACHED_ROWS && this.#rows + cells.length >= FEWEST_CACHED_ROWS)
      this.#cache = new LetterCache();
    let cache = this.#cache;
    const known = this.#known;
    let lookups = 0;
    for (let index = 0; index < cells.length; index++) {
      if (cache) index = cache.write(block, index, cells);
      if (index === cells.length) break;
      const value = values[offset + index];
      if (typeof value !== 'string') {
        onOther(index);
        cells[index] = 0;
        continue;
      }
      const found = known?.get(value);
      const code = found ?? ++this.size;
      if (found === undefined) {
        known?.set(value, code);
        texts.push(value);
      }
      cache = cache?.add(value, code, found !== undefined);
      cells[index] = code;
      lookups++;
    }
    this.#cache = cache;
    this.#judge(cells.length, lookups);
    return texts;
  }

  #judge(rows: number, lookups: number): void {
    this.#rows += rows;
    this.#lookups += lookups;
    if (this.#lookups > MISSES_BEFORE_JUDGING + this.#rows * 0.6) this.#cache = undefined;
    if (this.size >= TEXTS_BEFORE_JUDGING && this.size > this.#rows * 0.9) this.#known = undefined;
  }
}
