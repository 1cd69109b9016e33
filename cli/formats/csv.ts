import type { Value } from 'rowrex';
import { harmlessLine } from '../terminal.js';
import { columnsOf, type Format, inChunks } from './format.js';
import { jsonOf } from './json.js';

/** What a spreadsheet would run, also after trimming it or in full-width letters. */
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r])/;
/** Spreadsheets may split at semicolons and tabs too. Empty text is quoted, to tell it from NULL. */
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$|^$/;

const quoted = (text: string): string => (NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

export function csv(toTerminal: boolean): Format {
  const textCell = (text: string): string => {
    const inert = FORMULA.test(text) ? `'${text}` : text;
    return quoted(toTerminal ? harmlessLine(inert) : inert);
  };
  const otherCell = (value: Value): string => (Array.isArray(value) ? quoted(jsonOf(value)) : `${value}`);
  let hasHeader = false;
  return {
    *rows(result) {
      if (!hasHeader) yield `${result.columns.map(({ name }) => textCell(name)).join(',')}\n`;
      hasHeader = true;
      const columns = columnsOf(result);
      const isText = result.columns.map(({ type }) => type === 'varchar');
      yield* inChunks(result.numRows, (row) => {
        let line = '';
        for (let column = 0; column < columns.length; column++) {
          const value = columns[column]?.[row] as Value;
          if (column > 0) line += ',';
          if (value !== null) line += isText[column] ? textCell(value as string) : otherCell(value);
        }
        // Readers skip an empty line, which is what a lone NULL would be.
        return `${line || '""'}\n`;
      });
    },
    end: () => '',
  };
}
