// Data must not steer the terminal that shows it.

/** Control characters, line separators, and those that reorder the text around them. */
const STEERING = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const escaped = (character: string): string =>
  SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The escapes are JSON's, so JSON keeps its meaning. */
export const harmlessLine = (text: string): string => text.replace(STEERING, escaped);

/** Keeps line breaks and tabs. */
export const harmlessLines = (text: string): string =>
  text.replace(STEERING, (character) => (character === '\n' || character === '\t' ? character : escaped(character)));
