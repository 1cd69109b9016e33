import Papa from 'papaparse';

export function csvOf(rows: unknown[][], escapeFormulae: RegExp | false = false): string {
  // Spreadsheets may split at semicolons and tabs too. Empty text is quoted, to tell it from NULL.
  const quotes = (cell: unknown): boolean => typeof cell === 'string' && /^$|[;\t]/.test(cell);
  // Readers skip an empty line, which is what a lone NULL would be.
  const lines = rows.map((row) => (row.length === 1 && row[0] === null ? [''] : row));
  return `${Papa.unparse(lines, { escapeFormulae, quotes, newline: '\n' })}\n`;
}
