// The functions that the core borrows from JavaScript, which has the Unicode tables and a regular expression engine.
import { checkTime } from './clock.js';
import { regexFunctions } from './regex.js';
import { isAstral } from './regex-backtracker.js';

const SLICE = 16_384;

// SQL changes case one character at a time, where JavaScript also expands `ß` to `SS` and looks at a sigma's neighbours.
function upperOf(character: string): string {
  const upper = character.toUpperCase();
  if (upper.length === character.length) return upper;
  // Of the letters that expand, only Greek ones with an iota below have a capital of their own, 8 or 9 places on.
  const capitals = [8, 9].map((distance) => String.fromCharCode(character.charCodeAt(0) + distance));
  return capitals.find((capital) => capital.toLowerCase() === character) ?? character;
}

const lowerOf = (character: string): string => character.toLowerCase().slice(0, character.length);

/** In slices, since an array of a long text's characters would fill JavaScript's heap, which ends the process. */
function mapCharacters(text: string, map: (character: string) => string): string {
  let result = '';
  for (let begin = 0, end = 0; begin < text.length; begin = end) {
    if (begin > 0) checkTime();
    end = begin + SLICE + (isAstral(text, begin + SLICE - 1) ? 1 : 0);
    result += Array.from(text.slice(begin, end), map).join('');
  }
  return result;
}

// biome-ignore lint/suspicious/noExplicitAny: the core has checked the arguments against the function's signature
export const builtIns: Record<string, (...args: any[]) => unknown> = {
  upper: (text: string) => mapCharacters(text, upperOf),
  lower: (text: string) => mapCharacters(text, lowerOf),
  normalize: (text: string, form?: string) => text.normalize(form),
  ...regexFunctions,
};
