import { createEngine, RowrexError } from 'rowrex';
import { UsageError } from './failures.js';
import {
  type FileFlags,
  fileOptionsOf,
  type LimitFlags,
  limitOptionsOf,
  type QueryFlags,
  queryOptionsOf,
} from './flags.js';
import { follow, type StreamFlags } from './follow.js';
import { loadTables, takeText } from './inputs.js';
import { type FormatName, formatNamed, write, writeRows, writeWarnings } from './output.js';
import { showStatus } from './status.js';

export async function query(
  operands: string[],
  flags: QueryFlags & FileFlags & LimitFlags & StreamFlags & { format?: FormatName; stream?: boolean },
): Promise<void> {
  const [text, files] = await takeText(operands, flags.file);
  const format = formatNamed(flags.format);
  if (flags.stream) return follow(text, files, flags, format);
  if ((flags.allowedLateness ?? flags.lateRows ?? flags.bufferedRows) !== undefined)
    throw new UsageError('--allowed-lateness, --late-rows and --buffered-rows go with --stream');

  const engine = await createEngine();
  // Reading Parquet evaluates the query's filter too, and must see the same now().
  const options = queryOptionsOf(engine, flags);
  options.now ??= new Date();
  // A slip in the query shows before a large file is read.
  const prepared = engine.prepare(text, {
    ...options,
    ...limitOptionsOf(flags),
    onProgress: ({ rowsDone, rowsTotal }) => showStatus('Matching', rowsDone, rowsTotal),
  });
  const tables = await loadTables(files, fileOptionsOf(flags), { engine, text, options });
  showStatus('Running the query');
  try {
    const result = prepared.run(tables);
    writeWarnings(result.warnings);
    await writeRows(format, result);
    await write(format.end());
  } catch (error) {
    if (files.length === 0 && error instanceof RowrexError && error.code === 'unknown_table')
      throw new UsageError('the query reads a table; name its file after the query, or - for standard input');
    throw error;
  }
}
