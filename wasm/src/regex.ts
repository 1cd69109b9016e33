// SQL's regular expression functions. Positions count code points from 1.
import { checkTime, clock } from './clock.js';
import { Backtracker, isAstral } from './regex-backtracker.js';
import { compileRegex } from './regex-syntax.js';
import { quickLength, type RegexTree, treeOf } from './regex-tree.js';

const MAX_CACHED = 256;
/** As kMaxValueBytes in the core. */
const MAX_RESULT_LENGTH = 2 ** 28;

interface Compiled {
  regex: RegExp;
  tree: RegexTree;
  /** Up to this length, no text takes `regex` long. */
  quickLength: number;
  backtracker?: Backtracker;
}

type Searcher = Pick<RegExp, 'exec' | 'lastIndex'>;

const cache = new Map<string, Compiled | SyntaxError>();

function compile(pattern: string): Compiled | SyntaxError {
  try {
    const regex = compileRegex(pattern);
    const tree = treeOf(regex);
    return { regex, tree, quickLength: quickLength(tree) };
  } catch (error) {
    // JavaScript's own message starts with the rewritten pattern, which the user never saw.
    const reason = (error as Error).message.split(': ').at(-1);
    return new SyntaxError(`cannot read the regular expression '${pattern.slice(0, 60)}': ${reason?.toLowerCase()}`);
  }
}

/** Known to have the group. */
function compiled(pattern: string, group: number): Compiled {
  let entry = cache.get(pattern);
  if (entry === undefined) {
    if (cache.size === MAX_CACHED) cache.delete(cache.keys().next().value as string);
    entry = compile(pattern);
    cache.set(pattern, entry);
  }
  if (entry instanceof SyntaxError) throw entry;
  if (group < 0 || group > entry.tree.groups) throw new RangeError(`the regular expression has no group ${group}`);
  return entry;
}

/** Ready to search the text from its start. */
function searcherFor(text: string, pattern: string, group = 0): Searcher {
  const entry = compiled(pattern, group);
  let searcher: Searcher = entry.regex;
  if (text.length > entry.quickLength && clock.millisecondsLeft() < Infinity)
    searcher = entry.backtracker ??= new Backtracker(entry.tree, entry.regex.ignoreCase);
  searcher.lastIndex = 0;
  return searcher;
}

/** The index that lies so many characters into the text, and how many it has before that. It stops at `end`. */
function advance(text: string, characters: number, end = text.length): { index: number; passed: number } {
  let [index, passed] = [0, 0];
  for (; passed < characters && index < end; index += isAstral(text, index) ? 2 : 1) {
    if (++passed % 65_536 === 0) checkTime();
  }
  return { index, passed };
}

/** As `exec`, which in V8 can find an empty match between the two halves of a character. */
function nextMatch(text: string, regex: Searcher): RegExpExecArray | null {
  let match = regex.exec(text);
  for (; match !== null && isAstral(text, match.index - 1); match = regex.exec(text)) regex.lastIndex = match.index + 1;
  return match;
}

/** As `matchAll`, which would copy the regular expression for every text. */
function* matchesOf(text: string, regex: Searcher, from = 0): Generator<RegExpExecArray> {
  regex.lastIndex = from;
  let count = 0;
  for (let match = nextMatch(text, regex); match !== null; match = nextMatch(text, regex)) {
    if (match[0] === '') regex.lastIndex += isAstral(text, match.index) ? 2 : 1;
    if (++count % 1024 === 0) checkTime();
    yield match;
  }
}

function checkLength(length: number): void {
  if (length > MAX_RESULT_LENGTH) throw new RangeError('the result is too large');
}

function expand(replacement: string, match: RegExpExecArray): string {
  return replacement.replace(
    /\\(.?)|\$(\d+)|\$\{(\w+)\}|\$/gsu,
    (_, escaped?: string, digits?: string, name?: string) => {
      if (escaped) return escaped;
      if (name !== undefined && match.groups !== undefined && name in match.groups) return match.groups[name] ?? '';
      // `$12` is group 12 if there is one, else group 1 and a 2.
      for (let length = Math.min(digits?.length ?? 0, 9); digits !== undefined && length > 0; length--) {
        const group = Number(digits.slice(0, length));
        if (group < match.length) return (match[group] ?? '') + digits.slice(length);
      }
      throw new SyntaxError('in a replacement, $ must name a group, and \\ must escape a character');
    },
  );
}

const extract = (text: string, pattern: string, group = 0) =>
  nextMatch(text, searcherFor(text, pattern, group))?.[group];

export const regexFunctions = {
  regexp_like: (text: string, pattern: string) => nextMatch(text, searcherFor(text, pattern)) !== null,
  regexp_extract: extract,
  regexp_substr: extract,

  regexp_extract_all(text: string, pattern: string, group = 0) {
    let length = 0;
    return Array.from(matchesOf(text, searcherFor(text, pattern, group)), (match) => {
      length += 16 + (match[group]?.length ?? 0);
      checkLength(length);
      return match[group];
    });
  },

  regexp_replace(text: string, pattern: string, replacement = '') {
    const joined: string[] = [];
    const pieces: string[] = [];
    let length = 0;
    let end = 0;
    for (const match of matchesOf(text, searcherFor(text, pattern))) {
      const piece = text.slice(end, match.index) + expand(replacement, match);
      end = match.index + match[0].length;
      length += piece.length;
      checkLength(length);
      // Millions of short strings would fill JavaScript's heap, which ends the process.
      if (pieces.push(piece) === 4096) joined.push(pieces.splice(0).join(''));
    }
    return [...joined, ...pieces, text.slice(end)].join('');
  },

  regexp_split(text: string, pattern: string) {
    const parts: string[] = [];
    let end = 0;
    for (const match of matchesOf(text, searcherFor(text, pattern))) {
      checkLength(16 * parts.push(text.slice(end, match.index)));
      end = match.index + match[0].length;
    }
    return [...parts, text.slice(end)];
  },

  regexp_count(text: string, pattern: string) {
    let count = 0;
    for (const _ of matchesOf(text, searcherFor(text, pattern))) count++;
    return count;
  },

  regexp_position(text: string, pattern: string, start: number | bigint = 1, occurrence: number | bigint = 1) {
    if (start < 1 || occurrence < 1) throw new RangeError('the start and the occurrence count from 1');
    const regex = searcherFor(text, pattern);
    const from = advance(text, Number(start) - 1).index;
    if (from === text.length) return -1;
    let seen = 0;
    for (const { index } of matchesOf(text, regex, from)) {
      if (++seen >= occurrence) return advance(text, Infinity, index).passed + 1;
    }
    return -1;
  },
};
