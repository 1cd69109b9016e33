// Colours text by its tokens alone. Whether it is valid is for the engine to say.
import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tagHighlighter, tags } from '@lezer/highlight';
import { type Dialect, phrases } from './words.js';

const classes = syntaxHighlighting(
  tagHighlighter([
    { tag: tags.keyword, class: 'keyword' },
    { tag: tags.string, class: 'string' },
    { tag: tags.number, class: 'literal' },
    { tag: tags.comment, class: 'comment' },
    { tag: tags.macroName, class: 'call' },
  ]),
);

export function highlighting(dialect: Dialect): Extension {
  const keywords = new Set(phrases[dialect].flatMap((phrase) => phrase.split(' ')));
  const line = dialect === 'hamelin' ? '//' : '--';
  const language = StreamLanguage.define({
    startState: () => ({ isInComment: false }),
    languageData: { commentTokens: { line } },
    token(stream, state) {
      if (state.isInComment || stream.match('/*')) {
        state.isInComment = !stream.match(/^.*?\*\//);
        if (state.isInComment) stream.skipToEnd();
        return 'comment';
      }
      if (stream.match(line)) {
        stream.skipToEnd();
        return 'comment';
      }
      if (stream.match(/^'[^']*'?/)) return 'string';
      if (stream.match(/^"[^"]*"?/)) return dialect === 'sql' ? null : 'string';
      if (stream.match(/^\d[\w.]*/)) return 'number';
      if (stream.match(/^(`[^`]*`?|\.[\p{L}_][\p{L}\p{N}_]*)/u)) return null;
      if (!stream.match(/^[\p{L}_][\p{L}\p{N}_]*/u)) {
        stream.next();
        return null;
      }
      const word = stream.current().toUpperCase();
      if (stream.peek() === '(' && !/^(PATTERN|MATCH_RECOGNIZE|PERMUTE|IN|NOT)$/.test(word)) return 'macroName';
      return keywords.has(word) ? 'keyword' : null;
    },
  });
  return [language, classes];
}
