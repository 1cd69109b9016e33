import type { Values } from './source.js';

const MOST_CACHE_SLOTS = 1 << 13;
/** Past this, a column is mostly distinct, and the core finds its repeats faster than a Map. */
const MOST_REMEMBERED = 1 << 17;

/** Texts that differ mostly do so at their end. A poor hash only costs a look-up in the Map. */
function quickHash(text: string): number {
  const length = text.length;
  if (length < 3) return length === 0 ? 0 : text.charCodeAt(0) * 131 + text.charCodeAt(length - 1);
  return (
    length * 1009 + text.charCodeAt(length - 3) * 289 + text.charCodeAt(length - 2) * 17 + text.charCodeAt(length - 1)
  );
}

/**
 * Writes a code for each value, from 1 in order of first appearance, and returns the texts. `codeOfOther` gives the code
 * of anything that is no string. A small direct-mapped cache in front of the Map makes this about twice as fast.
 */
export function writeTextCodes(values: Values, codes: Int32Array, codeOfOther: (index: number) => number): string[] {
  const texts: string[] = [];
  const known = new Map<string, number>();
  const slots = Math.min(MOST_CACHE_SLOTS, 1 << (32 - Math.clz32(values.length >> 3)));
  const cachedTexts = new Array<string>(slots).fill('');
  const cachedCodes = new Array<number>(slots).fill(0);
  for (let index = 0; index < codes.length; index++) {
    const value = values[index];
    if (typeof value !== 'string') {
      codes[index] = codeOfOther(index);
      continue;
    }
    const slot = quickHash(value) & (slots - 1);
    let code = cachedCodes[slot] as number;
    if (code === 0 || cachedTexts[slot] !== value) {
      code = known.get(value) ?? 0;
      if (code === 0) {
        code = texts.push(value);
        if (code <= MOST_REMEMBERED) known.set(value, code);
      }
      cachedTexts[slot] = value;
      cachedCodes[slot] = code;
    }
    codes[index] = code;
  }
  return texts;
}
