// Picks the reader for a text file, and feeds it.
import type { FileTable } from '../packed.js';
import { lineRuns } from './decoding.js';
import { fileError, reading } from './errors.js';
import { type Lines, linesOf } from './lines.js';
import type { FileOptions } from './options.js';

export interface TextReader {
  add(lines: Lines): void;
  /** Says that no lines follow. */
  end(): void;
  /** The rows since the last call, once the columns are known. */
  take(): FileTable | undefined;
}

const extensionOf = ({ name = '' }: FileOptions): string | undefined => /\.(\w+)(\.gz)?$/.exec(name.toLowerCase())?.[1];

/** Text that was copied from Markdown may still have its code fence. The lines keep their numbers. */
async function* withoutFence(chunks: AsyncIterable<Lines[]>): AsyncGenerator<Lines[]> {
  let isFenced: boolean | undefined;
  for await (const runs of chunks) {
    isFenced ??= runs[0]?.text.startsWith('```');
    yield isFenced ? runs.map(({ text }) => linesOf(text.replace(/^```\w*$/gm, ''))) : runs;
  }
}

async function readerFor(start: string, options: FileOptions, inBatches: boolean): Promise<TextReader> {
  const named = options.format ?? extensionOf(options) ?? '';
  const namedLines = /^(jsonl|ndjson)$/.test(named);
  const looksLikeJson = /^\s*(\{\s*("|\}|$)|\[\s*([{["\]]|$))/.test(start);
  if (namedLines || /^(geo)?json$/.test(named) || (looksLikeJson && !options.format)) {
    const { JsonReader } = await import('./json.js');
    return new JsonReader(options, namedLines, inBatches);
  }
  if (/^\s*<(\?xml|!doctype|html)/i.test(start)) throw fileError(options, 'is HTML or XML, not a table');
  const { CsvReader } = await import('./csv.js');
  return new CsvReader(options, named === 'tsv' ? '\t' : ',', inBatches);
}

/** In batches, a table for each chunk that completes some rows. Otherwise just one, at the end. */
export async function* textTables(
  chunks: AsyncIterable<Uint8Array>,
  options: FileOptions,
  inBatches: boolean,
): AsyncGenerator<FileTable> {
  let reader: TextReader | undefined;
  const waiting: Lines[] = [];
  let anyTable = false;
  for await (const runs of withoutFence(lineRuns(chunks, options))) {
    waiting.push(...runs);
    const start = reader ? undefined : runs.find(({ text }) => /\S/.test(text));
    if (start) reader = await readerFor(start.text, options, inBatches);
    if (!reader) continue;
    await reading('a table', options, () => {
      for (const lines of waiting.splice(0)) reader?.add(lines);
    });
    const table = inBatches ? reader.take() : undefined;
    if (table?.numRows) yield table;
    anyTable ||= Boolean(table?.numRows);
  }
  if (!reader) {
    // A log may have no entries yet, but any other table has at least its header or brackets.
    if (inBatches) return;
    if (!/^(jsonl|ndjson)$/.test(options.format ?? extensionOf(options) ?? '')) throw fileError(options, 'is empty');
    reader = await readerFor('', options, inBatches);
  }
  await reading('a table', options, () => reader.end());
  const table = reader.take();
  if (table && (table.numRows > 0 || !anyTable)) yield table;
}
