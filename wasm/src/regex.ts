// SQL's regular expression functions. Positions count code points from 1.
import { compileRegex } from './regex-syntax.js';

const MAX_CACHED = 256;
/** As kMaxValueBytes in the core. */
const MAX_RESULT_LENGTH = 2 ** 28;

interface Compiled {
  regex: RegExp;
  groups: number;
}

const cache = new Map<string, Compiled | SyntaxError>();

function compile(pattern: string): Compiled | SyntaxError {
  try {
    const regex = compileRegex(pattern);
    // An empty alternative always matches, and a match has a place for every group.
    return { regex, groups: (new RegExp(`|${regex.source}`, 'u').exec('') as RegExpExecArray).length - 1 };
  } catch (error) {
    // JavaScript's own message starts with the rewritten pattern, which the user never saw.
    const reason = (error as Error).message.split(': ').at(-1);
    return new SyntaxError(`cannot read the regular expression '${pattern.slice(0, 60)}': ${reason?.toLowerCase()}`);
  }
}

/** Ready to search from the start, and known to have the group. */
function compiled(pattern: string, group = 0): Compiled {
  let entry = cache.get(pattern);
  if (entry === undefined) {
    if (cache.size === MAX_CACHED) cache.delete(cache.keys().next().value as string);
    entry = compile(pattern);
    cache.set(pattern, entry);
  }
  if (entry instanceof SyntaxError) throw entry;
  if (group < 0 || group > entry.groups) throw new RangeError(`the regular expression has no group ${group}`);
  entry.regex.lastIndex = 0;
  return entry;
}

const isAstral = (text: string, index: number): boolean => (text.codePointAt(index) ?? 0) > 0xffff;

/** As `exec`, which in V8 can find an empty match between the two halves of a character. */
function nextMatch(text: string, { regex }: Compiled): RegExpExecArray | null {
  let match = regex.exec(text);
  for (; match !== null && isAstral(text, match.index - 1); match = regex.exec(text)) regex.lastIndex = match.index + 1;
  return match;
}

/** As `matchAll`, which would copy the regular expression for every text. */
function* matchesOf(text: string, entry: Compiled, from = 0): Generator<RegExpExecArray> {
  entry.regex.lastIndex = from;
  for (let match = nextMatch(text, entry); match !== null; match = nextMatch(text, entry)) {
    if (match[0] === '') entry.regex.lastIndex += isAstral(text, match.index) ? 2 : 1;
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

const extract = (text: string, pattern: string, group = 0) => nextMatch(text, compiled(pattern, group))?.[group];

export const regexFunctions = {
  regexp_like: (text: string, pattern: string) => nextMatch(text, compiled(pattern)) !== null,
  regexp_extract: extract,
  regexp_substr: extract,

  regexp_extract_all(text: string, pattern: string, group = 0) {
    let length = 0;
    return Array.from(matchesOf(text, compiled(pattern, group)), (match) => {
      length += 16 + (match[group]?.length ?? 0);
      checkLength(length);
      return match[group];
    });
  },

  regexp_replace(text: string, pattern: string, replacement = '') {
    let result = '';
    let end = 0;
    for (const match of matchesOf(text, compiled(pattern))) {
      result += text.slice(end, match.index) + expand(replacement, match);
      end = match.index + match[0].length;
      checkLength(result.length);
    }
    return result + text.slice(end);
  },

  regexp_split(text: string, pattern: string) {
    const parts: string[] = [];
    let end = 0;
    for (const match of matchesOf(text, compiled(pattern))) {
      checkLength(16 * parts.push(text.slice(end, match.index)));
      end = match.index + match[0].length;
    }
    return [...parts, text.slice(end)];
  },

  regexp_count(text: string, pattern: string) {
    let count = 0;
    for (const _ of matchesOf(text, compiled(pattern))) count++;
    return count;
  },

  regexp_position(text: string, pattern: string, start: number | bigint = 1, occurrence: number | bigint = 1) {
    if (start < 1 || occurrence < 1) throw new RangeError('the start and the occurrence count from 1');
    const entry = compiled(pattern);
    const characters = Array.from(text);
    if (start > characters.length) return -1;
    let seen = 0;
    for (const { index } of matchesOf(text, entry, characters.slice(0, Number(start) - 1).join('').length)) {
      if (++seen >= occurrence) return Array.from(text.slice(0, index)).length + 1;
    }
    return -1;
  },
};
