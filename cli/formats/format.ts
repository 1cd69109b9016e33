import type { Result, Value } from 'rowrex';

export type Chunk = string | Uint8Array;

/** Spells a query's result, or those of a stream, one after the other. */
export interface Format {
  rows(result: Result): Iterable<Chunk> | AsyncIterable<Chunk>;
  /** Follows the last result, and never a failure. */
  end(): Chunk;
}

const ROWS_IN_A_CHUNK = 2048;

/** In the order of `result.columns`, with times as text. */
export function columnsOf(result: Result): ArrayLike<Value>[] {
  const columns = result.toColumns({ times: 'text' });
  return result.columns.map(({ name }) => columns[name] as ArrayLike<Value>);
}

export function* inChunks(rows: number, lineAt: (row: number) => string): Generator<string> {
  for (let row = 0; row < rows; ) {
    let chunk = '';
    for (const end = Math.min(rows, row + ROWS_IN_A_CHUNK); row < end; row++) chunk += lineAt(row);
    yield chunk;
  }
}
