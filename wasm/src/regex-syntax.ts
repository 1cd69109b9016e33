// SQL engines write regular expressions as Java does. This rewrites them for JavaScript's Unicode mode, which spells
// some things differently, is stricter about escapes, and counts more characters as spaces and line ends.

const WORD = '[\\p{L}\\p{M}\\p{N}_]';

/** What these escapes stand for, as the inside of a character class. */
const SETS: Record<string, string> = {
  '\\s': '\\t-\\r ',
  '\\S': '\\0-\\x08\\x0e-\\x1f!-\\u{10ffff}',
  '\\a': '\\x07',
  '\\e': '\\x1b',
};

const ANCHORS: Record<string, string> = {
  '\\A': '^',
  '\\z': '$',
  '\\Z': '(?=\\n?$)',
  '\\b': `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
  '\\B': `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
};

const POSIX_CLASSES = new Map([
  ['alpha', '\\p{Alphabetic}'],
  ['digit', '\\p{Nd}'],
  ['alnum', '\\p{Alphabetic}\\p{Nd}'],
  ['upper', '\\p{Uppercase}'],
  ['lower', '\\p{Lowercase}'],
  ['space', '\\p{White_Space}'],
  ['blank', '\\p{Zs}\\t'],
  ['punct', '\\p{P}'],
  ['cntrl', '\\p{Cc}'],
  ['xdigit', '\\p{ASCII_Hex_Digit}'],
]);

const ESCAPE = String.raw`\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\.`;
const CLASS = String.raw`\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]`;
const OUTSIDE_CLASS = new RegExp(String.raw`${ESCAPE}|${CLASS}|\{\d+(?:,\d*)?\}|\(\?[a-z-]+[:)]|\(\?P<|.`, 'gsuy');
const INSIDE_CLASS = new RegExp(String.raw`${ESCAPE}|\[:\w+:\]|&&|.`, 'gsu');

export const literal = (text: string): string =>
  Array.from(text, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`).join('');

/** `negated` is for `\P`. */
function property(name: string, negated: boolean): string {
  const posix = POSIX_CLASSES.get(name.toLowerCase());
  if (posix !== undefined && !negated) return posix;
  if (posix !== undefined && posix.indexOf('\\', 1) < 0) return posix.replace('p', 'P');
  const bare = name.replace(/^Is/, '');
  const isScript = /^[A-Z][a-z]{2,}$/.test(bare) && isValid(`\\p{Script=${bare}}`);
  return `\\${negated ? 'P' : 'p'}{${isScript ? 'Script=' : ''}${bare}}`;
}

function isValid(source: string): boolean {
  try {
    return new RegExp(source, 'u').unicode;
  } catch {
    return false;
  }
}

/** An escape that means the same inside a character class and outside, or is a set that needs one around it. */
function rewriteEscape(token: string): string {
  if (token.startsWith('\\Q')) return literal(token.slice(2).replace(/\\E$/, ''));
  if (token.startsWith('\\x{')) return token.replace('x', 'u');
  if (token.length > 3) return property(token.slice(3, -1), token[1] === 'P');
  return SETS[token] ?? (/^\\[a-z\d]/i.test(token) ? token : literal(token.slice(1)));
}

function rewriteClass(token: string): string {
  const opening = token.startsWith('[^') ? '[^' : '[';
  const parts = token.slice(opening.length, -1).match(INSIDE_CLASS);
  if (parts === null) throw new SyntaxError('empty character class');
  const isSet = (part = '') => /^(\\[dDsSwWpP]|\[:)/.test(part);
  const rewritten = parts.map((part, i) => {
    if (part === '[' || part === '&&') throw new SyntaxError('character classes cannot be nested or intersected');
    if (part.startsWith('[:')) return property(part.slice(2, -2), false);
    if (part.startsWith('\\')) return rewriteEscape(part);
    return part === ']' || (part === '-' && (isSet(parts[i - 1]) || isSet(parts[i + 1]))) ? literal(part) : part;
  });
  return `${opening}${rewritten.join('')}]`;
}

function rewrite(token: string, flags: string): string {
  if (token === '.') return flags.includes('s') ? '[\\s\\S]' : '[^\\n]';
  if (token === '^') return flags.includes('m') ? '(?:^|(?<=\\n)(?!$))' : '^';
  if (token === '$') return flags.includes('m') ? '(?=\\n|$)' : '(?=\\n?$)';
  if (token === '(?P<') return '(?<';
  if (token.startsWith('(?')) throw new SyntaxError('only the flags i, m, s and x are known, and only at the start');
  if (token === '{' || token === '}' || token === ']') return literal(token);
  if (token.length > 1 && token.startsWith('[')) return rewriteClass(token);
  if (token.length === 1 || !token.startsWith('\\')) return token;
  return ANCHORS[token] ?? (/^\\[sSpP]/.test(token) ? `[${rewriteEscape(token)}]` : rewriteEscape(token));
}

/** Throws a SyntaxError for what is malformed, or has no counterpart in JavaScript. */
export function compileRegex(pattern: string): RegExp {
  const [prefix = '', anchor = '', flags = ''] = /^(\^?)\(\?([imsux]+)\)/.exec(pattern) ?? [];
  let source = anchor;
  for (OUTSIDE_CLASS.lastIndex = prefix.length; OUTSIDE_CLASS.lastIndex < pattern.length; ) {
    const token = (OUTSIDE_CLASS.exec(pattern) as RegExpExecArray)[0];
    if (token === '[') throw new SyntaxError('unterminated character class');
    if (flags.includes('x') && token === '#') {
      const lineEnd = pattern.indexOf('\n', OUTSIDE_CLASS.lastIndex);
      OUTSIDE_CLASS.lastIndex = lineEnd < 0 ? pattern.length : lineEnd;
    } else if (!flags.includes('x') || !/^[\t-\r ]$/.test(token)) {
      source += rewrite(token, flags);
    }
  }
  return new RegExp(source, flags.includes('i') ? 'giu' : 'gu');
}
