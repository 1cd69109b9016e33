// From a command's operands to its query's text and tables.
import { createReadStream, existsSync, openSync, read, statSync } from 'node:fs';
import { basename, parse } from 'node:path';
import { promisify } from 'node:util';
import type { Engine, QueryOptions, Tables } from 'rowrex';
import { type FileInput, type FileOptions, readTables, readText } from 'rowrex/io';
import { FileError, UsageError } from './failures.js';
import { showStatus } from './status.js';

export const STANDARD_INPUT = '-';
/** Stands for whatever table the query names. */
const ANY_TABLE = '*';
const LARGEST_READ = 1 << 30;

export const labelOf = (path: string): string => (path === STANDARD_INPUT ? 'standard input' : path);

export async function* chunksOf(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* path === STANDARD_INPUT ? process.stdin : createReadStream(path);
  } catch (cause) {
    throw new FileError(`read ${labelOf(path)}`, cause);
  }
}

async function contentOf(path: string): Promise<Uint8Array> {
  const chunks = [];
  for await (const chunk of chunksOf(path)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** The text of a query or a filter, and the operands that are left. */
export async function takeText(
  operands: string[],
  file: string | undefined,
  what = 'query',
): Promise<[string, string[]]> {
  if (file === STANDARD_INPUT && operands.includes(STANDARD_INPUT))
    throw new UsageError(`standard input cannot hold both the ${what} and a table`);
  if (file !== undefined) return [await readText(await contentOf(file), { name: labelOf(file) }), operands];
  const [text, ...others] = operands;
  if (text === undefined) throw new UsageError(`give a ${what}, or its file with -f; see --help`);
  // A pattern or a filter can be a bare name.
  if (what === 'query' && !/\s/.test(text) && existsSync(text))
    throw new UsageError(`${text} is a file, but the query comes first; if it holds the query, write -f ${text}`);
  return [text, others];
}

/** Paths by table name. */
export function bindFiles(operands: string[]): Map<string, string> {
  const paths = new Map<string, string>();
  for (const operand of operands) {
    // A path may hold an equals sign itself, as in `day=2024-03-10/part.parquet`.
    const [, given, path = operand] = (!existsSync(operand) && operand.match(/^([^=/\\]+)=(.+)$/s)) || [];
    const stem = path === STANDARD_INPUT ? 'stdin' : parse(basename(path, '.gz')).name;
    const name = given ?? (operands.length === 1 ? ANY_TABLE : stem);
    if (paths.has(name))
      throw new UsageError(`${paths.get(name)} and ${path} would both be the table ${name}; name them as in a=${path}`);
    if (path === STANDARD_INPUT && [...paths.values()].includes(path))
      throw new UsageError('standard input can be only one table');
    paths.set(name, path);
  }
  return paths;
}

/** Another thread copies the bytes, from the moment of the call. */
async function readPart(file: number, start: number, end: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(end - start);
  for (let done = 0; done < bytes.length; ) {
    const { bytesRead } = await promisify(read)(
      file,
      bytes,
      done,
      Math.min(bytes.length - done, LARGEST_READ),
      start + done,
    );
    if (bytesRead === 0) throw new Error('it became shorter while it was read');
    done += bytesRead;
  }
  return bytes;
}

/** A regular file is read in the parts that are asked for, and a pipe to its end. */
async function open(path: string): Promise<FileInput> {
  const stats = path === STANDARD_INPUT ? undefined : await reading(path, () => statSync(path));
  if (!stats?.isFile() || stats.size === 0) return contentOf(path);
  const file = await reading(path, () => openSync(path, 'r'));
  return {
    byteLength: stats.size,
    slice: (start: number, end = stats.size) => reading(path, () => readPart(file, start, Math.min(end, stats.size))),
  };
}

async function reading<T>(path: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (cause) {
    throw new FileError(`read ${path}`, cause);
  }
}

export interface PlannedQuery {
  engine: Engine;
  text: string;
  options: QueryOptions;
}

export async function loadTables(operands: string[], fileOptions: FileOptions, query: PlannedQuery): Promise<Tables> {
  const files = [];
  for (const [table, path] of bindFiles(operands)) {
    const name = labelOf(path);
    const onProgress: FileOptions['onProgress'] = ({ bytesDone, bytesTotal }) =>
      showStatus(`Reading ${name}`, bytesDone, bytesTotal);
    files.push([table, { ...fileOptions, input: await open(path), name, onProgress }] as const);
  }
  return readTables(Object.fromEntries(files), query);
}
