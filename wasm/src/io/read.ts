// Tells the formats apart. Each reader and its library are loaded when the first file needs them.
import type { Engine } from '../engine.js';
import { describeValue, inputError } from '../errors.js';
import type { FileTable } from '../packed.js';
import { isRecord } from '../source.js';
import type { QueryOptions } from '../types.js';
import { type Bytes, bytesOf, chunksOf, gunzipped } from './bytes.js';
import { lineRuns } from './decoding.js';
import { fileError } from './errors.js';
import { checkFileOptions, type FileInput, type FileOptions } from './options.js';
import type { ParquetFile } from './parquet.js';
import { textTables } from './text.js';

const SIGNATURE_BYTES = 8;

/** The query that files are read for. */
export interface PlannedQuery {
  engine: Engine | Promise<Engine>;
  text: string;
  options?: QueryOptions;
}

/** What a file's first bytes say it is, if not text. `PAR1,PAR2` is a header. */
function signatureOf(start: Uint8Array, options: FileOptions): 'parquet' | 'arrow' | 'gzip' | undefined {
  const text = String.fromCharCode(...start.subarray(0, SIGNATURE_BYTES));
  if (text.startsWith('PK\x03\x04') || text.startsWith('\xd0\xcf\x11\xe0'))
    throw fileError(options, 'is a workbook or an archive', 'save the sheet as CSV, or unpack the file');
  if (/^PAR1[^\s -~]/.test(text)) return 'parquet';
  if (text.startsWith('ARROW1\0') || text.startsWith('\xff\xff\xff\xff')) return 'arrow';
  return text.startsWith('\x1f\x8b') ? 'gzip' : undefined;
}

async function open(input: FileInput, given: FileOptions): Promise<FileTable | ParquetFile> {
  checkFileOptions(given);
  const options = { ...given, name: given.name ?? (input as Partial<File> | null)?.name };
  let bytes: Bytes = bytesOf(input, options);
  if (signatureOf(await bytes.read(0, SIGNATURE_BYTES), options) === 'gzip') bytes = await gunzipped(bytes, options);
  const named = /\.(parquet|arrow|feather)$/i.exec(options.name ?? '')?.[1]?.toLowerCase();
  const format = options.format ?? signatureOf(await bytes.read(0, SIGNATURE_BYTES), options) ?? named;
  if (bytes.size === 0 && (named || format === 'parquet' || format === 'arrow')) throw fileError(options, 'is empty');
  if (format === 'parquet') return (await import('./parquet.js')).ParquetFile.open(bytes, options);
  if (format === 'arrow' || format === 'feather') return (await import('./arrow.js')).readArrow(bytes, options);
  return (await textTables(chunksOf(bytes, options), options, false).next()).value;
}

/**
 * Reads CSV, TSV, JSON, JSON Lines, Arrow IPC or Parquet. A column gets its type when a query reads it.
 * @example engine.query('SELECT * FROM prices', { prices: await readTable(file) })
 * @throws {RowrexError}
 */
export async function readTable(input: FileInput, options: FileOptions = {}): Promise<FileTable> {
  const opened = await open(input, options);
  return 'kind' in opened ? opened : opened.read();
}

/**
 * Reads files by the names of their tables. Given a query, it takes from Parquet only the columns and row groups that
 * the query needs, so the tables are then good for that query alone.
 * @example await readTables({ flights: { input: file } }, { engine, text })
 * @throws {RowrexError}
 */
export async function readTables(
  files: Readonly<Record<string, FileOptions & { input: FileInput }>>,
  query?: PlannedQuery,
): Promise<Record<string, FileTable>> {
  if (!isRecord(files) || !Object.values(files).every(isRecord))
    throw inputError('invalid_argument', `the files must be given by name, as in \`{ orders: { input } }\``);
  const opened = new Map<string, FileTable | ParquetFile>();
  for (const [name, { input, ...options }] of Object.entries(files)) opened.set(name, await open(input, options));
  const anyParquet = [...opened.values()].some((file) => !('kind' in file));
  const needs = query && anyParquet ? await (await import('./parquet-needs.js')).needsOf(opened, query) : undefined;
  const tables: [string, FileTable][] = [];
  for (const [name, file] of opened) tables.push([name, 'kind' in file ? file : await file.read(needs?.get(name))]);
  return Object.fromEntries(tables);
}

/**
 * Reads a file of text, such as a query, in any encoding that a table may have.
 * @throws {RowrexError}
 */
export async function readText(
  input: FileInput,
  options: Pick<FileOptions, 'name' | 'encoding'> = {},
): Promise<string> {
  checkFileOptions(options);
  let text = '';
  for await (const runs of lineRuns(chunksOf(bytesOf(input, options), options), options))
    for (const lines of runs) text += lines.text;
  return text;
}

async function* textChunks(chunks: AsyncIterable<Uint8Array>, options: FileOptions): AsyncGenerator<Uint8Array> {
  let isFirst = true;
  for await (const chunk of chunks) {
    const format = isFirst && ArrayBuffer.isView(chunk) ? (signatureOf(chunk, options) ?? options.format) : undefined;
    if (format === 'parquet' || format === 'arrow' || format === 'gzip')
      throw fileError(options, `is ${format}, which cannot be read as it arrives`, 'give CSV, TSV or JSON Lines');
    isFirst = false;
    yield chunk;
  }
}

/**
 * Reads CSV, TSV or JSON Lines as they arrive, in bounded memory: one batch for the rows that each chunk completes.
 * @example for await (const batch of readBatches(process.stdin)) show(stream.push(batch));
 * @throws {RowrexError}
 */
export async function* readBatches(
  chunks: AsyncIterable<Uint8Array>,
  options: FileOptions = {},
): AsyncGenerator<FileTable> {
  checkFileOptions(options);
  if (typeof chunks?.[Symbol.asyncIterator] !== 'function')
    throw inputError('invalid_argument', `the chunks must be an async iterable, not ${describeValue(chunks)}`);
  yield* textTables(textChunks(chunks, options), options, true);
}
