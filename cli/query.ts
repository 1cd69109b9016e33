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

import { loadTables, takeText } from './inputs.js';
import { type FormatName, formatNamed, write, writeRows, writeWarnings } from './output.js';
import { showStatus } from './status.js';

export async function query(
  operands: string[],
  flags: QueryFlags & FileFlags & LimitFlags & { format?: FormatName },
): Promise<void> {
  const [text, files] = await takeText(operands, flags.file);
  const format = formatNamed(flags.format);
  const engine = await createEngine();
  const options = queryOptionsOf(engine, flags);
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
