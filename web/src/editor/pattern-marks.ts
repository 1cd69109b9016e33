// Where a query's text names pattern variables.
import type { PatternNode, SourceSpan } from 'rowrex/worker';
import type { Outline, QueryText } from '../session/thread.js';

export const nodesOf = (node: PatternNode): PatternNode[] => [node, ...node.children.flatMap(nodesOf)];

export const contains = (outer: SourceSpan, inner: SourceSpan): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;

export interface Mention {
  span: SourceSpan;
  variable: string;
  isInPattern: boolean;
}

/** Strings and comments are matched only to pass over them. */
const SQL_NAME =
  /'[^']*'|--.*|(?<![\p{L}\p{N}_.])([\p{L}_][\p{L}\p{N}_]*)(?=\.|\s+AS\b)|(?<=\bTO\s+(?:FIRST|LAST)\s+)(\w+)/giu;
const HAMELIN_NAME = /(?<=\bDEF\s+)(\w+)/gi;

/** The engine gives those in the pattern. The others are known by what stands around them. */
export function mentionsOf({ query, language }: QueryText, { tree, variables }: Outline): Mention[] {
  const mentions = nodesOf(tree).flatMap(({ variable, span }) =>
    variable === undefined ? [] : [{ span, variable, isInPattern: true }],
  );
  for (const found of query.matchAll(language === 'sql' ? SQL_NAME : HAMELIN_NAME)) {
    const name = found[1] ?? found[2] ?? '';
    const variable = language === 'sql' ? name.toUpperCase() : name;
    const span = { start: found.index, end: found.index + name.length };
    if (variables.includes(variable)) mentions.push({ span, variable, isInPattern: false });
  }
  return mentions;
}
