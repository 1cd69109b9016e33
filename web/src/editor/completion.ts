import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { loaded, variables } from '../state/run.js';
import { type Dialect, phrases, quoted } from './words.js';

/** The reference is generated from the engine's registry, with a table row for each function. */
async function readFunctions(): Promise<Completion[]> {
  const { default: reference } = await import('../../../docs/functions.md?raw');
  return Array.from(reference.matchAll(/^\| `(\w+)(\([^`]*)`.*? \| (.*?) \|/gm), ([, label, detail, info]) => ({
    label: label as string,
    type: 'function',
    detail,
    info: info?.replaceAll('`', ''),
    boost: -1,
  }));
}

let functions: Promise<Completion[]> | undefined;

const navigation = ['PREV', 'NEXT', 'FIRST', 'LAST', 'CLASSIFIER', 'MATCH_NUMBER', 'MATCH_TIMED_OUT'];

export const completion =
  (dialect: Dialect) =>
  async (context: CompletionContext): Promise<CompletionResult | null> => {
    const word = context.matchBefore(/[\p{L}\p{N}_]*/u);
    if (!word || /string|comment|number/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name))
      return null;
    const isAfterDot = context.state.sliceDoc(word.from - 1, word.from) === '.';
    if (!word.text && !isAfterDot && !context.explicit) return null;

    const named = (label: string, type: string, detail: string, apply = quoted(label, dialect)): Completion => ({
      label,
      type,
      detail,
      apply,
      boost: 2,
    });
    const columns = loaded.peek().flatMap(({ value }) => value?.frame.columns ?? []);
    const options = columns.map(({ name, type }) => named(name, 'property', type));
    if (!isAfterDot) options.push(...phrases[dialect].map((label) => ({ label, type: 'keyword' })));
    if (!isAfterDot && dialect !== 'filter') {
      functions ??= readFunctions().catch(() => []);
      const plainVariable = dialect === 'sql' ? /^[\p{Lu}_][\p{Lu}\p{N}_]*$/u : undefined;
      options.push(
        ...loaded.peek().map(({ spec }) => named(spec.name, 'class', 'table')),
        ...variables
          .peek()
          .map((name) => named(name, 'variable', 'pattern variable', quoted(name, dialect, plainVariable))),
        ...(dialect === 'sql' ? navigation.map((label) => ({ label, type: 'function', boost: 1 })) : []),
        ...(await functions),
      );
    }
    return { from: word.from, options, validFor: /^[\p{L}\p{N}_]+$/u };
  };
