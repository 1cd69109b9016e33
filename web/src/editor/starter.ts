// A first query for a table of the user's, guessed from its columns.
import { cellAt, type Frame, type FrameColumn } from '../session/frame.js';
import { quoted } from './words.js';

const SAMPLE = 1000;

function repeats(column: FrameColumn, numRows: number): boolean {
  const sample = Array.from({ length: Math.min(numRows, SAMPLE) }, (_, row) => cellAt(column, row));
  return new Set(sample).size * 4 <= sample.length;
}

/** Dips in its last numeric column, or else runs of one value. */
export function starterQuery(table: string, { columns, numRows }: Frame): string {
  const usable = columns.filter(({ type }) => /^(bigint|double|varchar|boolean|date|timestamp)$/.test(type));
  const time = usable.find(({ type }) => type === 'date' || type === 'timestamp');
  const value = usable.findLast(({ numbers }) => numbers) ?? usable.findLast((column) => column !== time);
  const from = `SELECT * FROM ${quoted(table, 'sql')}`;
  if (!value) return from;
  const key = usable.find((column) => column.type === 'varchar' && column !== value && repeats(column, numRows));
  const name = quoted(value.name, 'sql');
  const pattern = value.numbers
    ? ['PATTERN (TOP DOWN+ UP+)', `DEFINE DOWN AS ${name} < PREV(${name}),`, `       UP AS ${name} > PREV(${name})`]
    : ['PATTERN (NEW SAME+)', `DEFINE SAME AS ${name} = PREV(${name})`];
  const lines = [
    key && `PARTITION BY ${quoted(key.name, 'sql')}`,
    time && `ORDER BY ${quoted(time.name, 'sql')}`,
    `MEASURES FIRST(${time ? quoted(time.name, 'sql') : name}) AS began, COUNT(*) AS length`,
    ...pattern,
  ];
  return `${from} MATCH_RECOGNIZE (\n  ${lines.filter(Boolean).join('\n  ')}\n)`;
}
