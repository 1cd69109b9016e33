// The functions that the core borrows from JavaScript, which has the Unicode tables and a regular expression engine.
import { regexFunctions } from './regex.js';

// SQL changes case one character at a time, where JavaScript also expands `ß` to `SS` and looks at a sigma's neighbours.
function upperOf(character: string): string {
  const upper = character.toUpperCase();
  if (upper.length === character.length) return upper;
  // Of the letters that expand, only Greek ones with an iota below have a capital of their own, 8 or 9 places on.
  const capitals = [8, 9].map((distance) => String.fromCharCode(character.charCodeAt(0) + distance));
  return capitals.find((capital) => capital.toLowerCase() === character) ?? character;
}

const lowerOf = (character: string): string => character.toLowerCase().slice(0, character.length);

// biome-ignore lint/suspicious/noExplicitAny: the core has checked the arguments against the function's signature
export const builtIns: Record<string, (...args: any[]) => unknown> = {
  upper: (text: string) => Array.from(text, upperOf).join(''),
  lower: (text: string) => Array.from(text, lowerOf).join(''),
  normalize: (text: string, form?: string) => text.normalize(form),
  ...regexFunctions,
};
