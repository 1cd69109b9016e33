import { once } from 'node:events';
import type { Diagnostic, Result } from 'rowrex';
import { UsageError } from './failures.js';
import { arrow } from './formats/arrow.js';
import { csv } from './formats/csv.js';
import type { Chunk, Format } from './formats/format.js';
import { json, ndjson } from './formats/json.js';
import { table } from './formats/table.js';
import { clearStatus, showStatus } from './status.js';
import { harmlessLines } from './terminal.js';

export const formats = { table, csv, json, ndjson, jsonl: ndjson, arrow } satisfies Record<
  string,
  (toTerminal: boolean) => Format
>;
export type FormatName = keyof typeof formats;

const toTerminal = process.stdout.isTTY === true;

export function formatNamed(name: FormatName = toTerminal ? 'table' : 'csv'): Format {
  if (name === 'arrow' && toTerminal) throw new UsageError('Arrow is binary; send it to a file or a pipe');
  return formats[name](toTerminal);
}

/** Waits for a slow reader, so that output does not pile up in memory. */
export async function write(chunk: Chunk): Promise<void> {
  if (toTerminal) clearStatus();
  if (chunk.length > 0 && !process.stdout.write(chunk)) await once(process.stdout, 'drain');
}

export const writeText = (text: string): Promise<void> =>
  write(`${(toTerminal ? harmlessLines(text) : text).trimEnd()}\n`);

export async function writeRows(format: Format, result: Result): Promise<void> {
  for await (const chunk of format.rows(result)) {
    await write(chunk);
    if (!toTerminal) showStatus('Writing');
  }
  clearStatus();
}

export function writeMessage(text: string): void {
  clearStatus();
  process.stderr.write(`${harmlessLines(text)}\n`);
}

export function writeWarnings(warnings: readonly Diagnostic[]): void {
  for (const { message, suggestion, line, column, excerpt } of warnings) {
    const place = excerpt ? `\nat line ${line}, column ${column}:\n${excerpt}` : '';
    writeMessage(`warning: ${message}${suggestion ? `; ${suggestion}` : ''}${place}`);
  }
}
