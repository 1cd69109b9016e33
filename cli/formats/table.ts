import type { Value } from 'rowrex';

import { harmlessLine } from '../terminal.js';
import { columnsOf, type Format, inChunks } from './format.js';
import { jsonOf } from './json.js';

/** A longer cell is shown whole, but does not widen the other rows. */
const WIDEST_COLUMN = 80;
const GAP = '  ';

function textOf(value: Value): string {
  if (typeof value === 'string') return harmlessLine(value);
  return Array.isArray(value) ? jsonOf(value) : `${value ?? 'NULL'}`;
}

/** The library that knows wide characters takes longer to load than most queries take to run. */
async function rulerFor(texts: string[][]): Promise<(text: string) => number> {
  const isAscii = texts.every((column) => column.every((text) => /^[ -~]*$/.test(text)));
  return isAscii ? (text) => text.length : (await import('string-width')).default;
}

/** Aligned columns, for people. In a stream, a column widens when a later value needs it to. */
export function table(): Format {
  const widths: number[] = [];
  return {
    async *rows(result) {
      const isFirst = widths.length === 0;
      const names = result.columns.map(({ name }) => harmlessLine(name));
      const isNumber = result.columns.map(({ type }) => /^(bigint|double|interval)/.test(type));
      const columns = columnsOf(result).map((values) => Array.from(values, textOf));
      const stringWidth = await rulerFor([names, ...columns]);
      for (const [index, texts] of columns.entries()) {
        const least = widths[index] ?? stringWidth(names[index] as string);
        widths[index] = texts.reduce(
          (widest, text) => Math.max(widest, Math.min(stringWidth(text), WIDEST_COLUMN)),
          least,
        );
      }
      const lineOf = (texts: string[]): string => {
        const cells = texts.map((text, index) => {
          const padding = ' '.repeat(Math.max(0, (widths[index] as number) - stringWidth(text)));
          return isNumber[index] ? padding + text : index === texts.length - 1 ? text : text + padding;
        });
        return `${cells.join(GAP)}\n`;
      };
      if (isFirst) yield lineOf(names) + lineOf(widths.map((width) => '-'.repeat(width)));
      yield* inChunks(result.numRows, (row) => lineOf(columns.map((texts) => texts[row] as string)));
    },
    end: () => '',
  };
}
