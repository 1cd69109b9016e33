// What `engine.partitions` gives: plain data.
import type { SourceSpan } from './automata-types.js';
import type { ExportedResult } from './module.js';
import { Result } from './result.js';
import type { ColumnInfo, Row } from './types.js';

export interface Partitions {
  /** With its PARTITION BY keys by name, and its rows in the order of the search. Those without a match are here too. */
  partitions: { key: Row; rows: Uint32Array }[];
  /** The table that `rows` index, as those of `matches()` do. Null where they index `input`. */
  table: string | null;
  /** What the clause gets from a join, union, grouping or earlier clause: the columns that the query reads. */
  input: { numRows: number; columns: readonly ColumnInfo[]; values: ReturnType<Result['toColumns']> } | null;
  /** The sort keys that are plain columns. */
  orderBy: string[];
  /** The columns that the conditions read. */
  conditionColumns: string[];
  /** The pattern's place in the query. */
  span: SourceSpan;
  /** The clause's output mode, if the query's result has just the clause's rows, in their order. */
  resultRows: 'one' | 'all' | 'allOmitEmpty' | 'allWithUnmatched' | null;
}

export interface ExportedPartitions extends Omit<Partitions, 'partitions' | 'input'> {
  keys: ExportedResult;
  input: ExportedResult;
  rows: Uint32Array;
  bounds: Uint32Array;
}

/** @internal */
export function decodePartitions({ keys, input, rows, bounds, ...fields }: ExportedPartitions): Partitions {
  const made = new Result(input);
  return {
    ...fields,
    partitions: Array.from(new Result(keys), (key, at) => ({ key, rows: rows.subarray(bounds[at], bounds[at + 1]) })),
    input:
      fields.table === null
        ? { numRows: made.numRows, columns: made.columns, values: made.toColumns({ times: 'text' }) }
        : null,
  };
}
