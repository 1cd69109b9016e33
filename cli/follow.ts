// `rowrex query --stream`: each match is written as soon as it is certain.
import { appendFileSync, openSync } from 'node:fs';
import { createEngine, type Result, type StreamOptions } from 'rowrex';
import { readBatches } from 'rowrex/io';
import { FileError, UsageError } from './failures.js';
import {
  type FileFlags,
  fileOptionsOf,
  type LimitFlags,
  limitOptionsOf,
  type QueryFlags,
  queryOptionsOf,
} from './flags.js';
import type { Format } from './formats/format.js';
import { jsonOf } from './formats/json.js';
import { bindFiles, chunksOf, labelOf, STANDARD_INPUT } from './inputs.js';
import { write, writeRows, writeWarnings } from './output.js';

export interface StreamFlags extends Pick<StreamOptions, 'allowedLateness'> {
  lateRows?: string;
  bufferedRows?: number;
}

function lateRowWriter(path: string): StreamOptions['onLate'] {
  try {
    const file = openSync(path, 'a');
    return (row) => appendFileSync(file, `${jsonOf(row)}\n`);
  } catch (cause) {
    throw new FileError(`write ${path}`, cause);
  }
}

export async function follow(
  text: string,
  files: string[],
  flags: QueryFlags & FileFlags & LimitFlags & StreamFlags,
  format: Format,
): Promise<void> {
  if (files.length > 1) throw new UsageError('--stream follows one input');
  const [path = STANDARD_INPUT] = bindFiles(files).values();
  if (path === STANDARD_INPUT && flags.file === STANDARD_INPUT)
    throw new UsageError('standard input cannot hold both the query and a table');
  const engine = await createEngine();
  const options = { ...queryOptionsOf(engine, flags), ...limitOptionsOf(flags) };
  const stream = engine.stream(text, {
    ...options,
    limits: { ...options.limits, bufferedRows: flags.bufferedRows },
    allowedLateness: flags.allowedLateness,
    onLate: flags.lateRows === undefined ? undefined : lateRowWriter(flags.lateRows),
  });

  let hasWarned = false;
  const emit = async (result: Result, isLast = false): Promise<void> => {
    if (!hasWarned) writeWarnings(result.warnings);
    hasWarned ||= result.warnings.length > 0;
    // A header waits for rows, by which time the columns' types are known.
    if (result.numRows > 0 || isLast) await writeRows(format, result);
  };
  for await (const batch of readBatches(chunksOf(path), { ...fileOptionsOf(flags), name: labelOf(path) }))
    await emit(stream.push(batch));
  await emit(stream.end(), true);
  await write(format.end());
}
