import type { Language, Source } from '../work/work.js';

export interface Example {
  id: string;
  title: string;
  /** What it finds, and something to try. Backticks mark code. */
  about: string;
  language?: Language;
  query: string;
  tables: { name: string; source: Source }[];
}

export const madeUp = (name: string, header: string, lines: string[]): Example['tables'] => [
  { name, source: { kind: 'text', text: `${[header, ...lines].join('\n')}\n` } },
];

export const shipped = (name: string, id: string): Example['tables'] => [{ name, source: { kind: 'dataset', id } }];

/** CSV lines from each key's items, which commas separate. An item is its fields, with spaces between. */
export const linesOf = (items: Record<string, string>, day = ''): string[] =>
  Object.entries(items).flatMap(([key, list]) =>
    list.split(/,\s*/).map((item) => `${key},${day && `${day} `}${item.replaceAll(' ', ',')}`),
  );
