import { decodeColumn, type ResultColumn, ROWS_AT_ONCE, rowBuilder } from './decode.js';
import { inputError, RowrexError } from './errors.js';
import type { ExportedResult, MatchLog } from './module.js';
import { checkOptions, type Rules } from './options.js';
import type { ColumnInfo, Diagnostic, Match, Row, TimeForm, Value } from './types.js';

const REPEAT = 0x8000;
const MOST_LISTED_ROWS = 100_000_000;
/** For a name such as `__proto__`, which cannot be assigned. */
const OWN = { writable: true, enumerable: true, configurable: true };
const columnRules: Rules = { times: ["'date' or 'text'", (value) => value === 'date' || value === 'text'] };

function matchesOf(log: MatchLog): Match[] {
  let rows = 0;
  for (const length of log.lengths) rows += length;
  if (log.overflowed || rows > MOST_LISTED_ROWS) {
    throw new RowrexError({
      phase: 'limit',
      code: 'too_many_rows',
      message: 'the matches overlap into too many rows to list',
    });
  }
  const partitionsIn = rowBuilder(log.partitionKeys);
  let partitionIndex = -1;
  let nextEntry = 0;
  let leftInRun = 0;
  let label = '';
  return Array.from(log.starts, (start, index) => {
    if (log.firstMatches[partitionIndex + 1] === index) partitionIndex++;
    const matchNumber = index - (log.firstMatches[partitionIndex] as number) + 1;
    const partition = partitionsIn(partitionIndex, partitionIndex + 1)[0] as Row;
    const match: Match = { partition, matchNumber, rows: [], labels: [] };
    for (let row = start; row < start + (log.lengths[index] as number); row++, leftInRun--) {
      if (leftInRun === 0) {
        const entry = log.labels[nextEntry++] as number;
        leftInRun = entry > REPEAT ? entry - REPEAT : 1;
        if (entry < REPEAT) label = log.variables[entry] as string;
      }
      match.rows.push(log.sourceRows?.[row] ?? row);
      match.labels.push(label);
    }
    return match;
  });
}

/** A query's rows. It is a plain JavaScript value, with nothing to free. */
export class Result<R = Row> implements Iterable<R> {
  readonly columns: readonly ColumnInfo[];
  readonly numRows: number;
  /** About parts of the query that are legal, but cannot mean what was written. */
  readonly warnings: readonly Diagnostic[];
  readonly #exported: ExportedResult;

  /** @internal */
  constructor(exported: ExportedResult) {
    this.#exported = exported;
    this.columns = exported.columns.map(({ name, type }) => ({ name, type }));
    this.numRows = exported.rows;
    this.warnings = exported.warnings ? JSON.parse(exported.warnings) : [];
  }

  /** @internal */
  get exported(): ExportedResult {
    return this.#exported;
  }

  /** An object for each row. */
  toArray(): R[] {
    return rowBuilder(this.#exported.columns)(0, this.numRows) as R[];
  }

  /** The columns by name: typed arrays for numbers without NULLs, else arrays. The typed arrays are the result's own. */
  toColumns(options?: { times?: TimeForm }): Record<string, Float64Array | BigInt64Array | Value[]> {
    if (options !== undefined) checkOptions(options, columnRules, 'the options');
    const columns: Record<string, ResultColumn> = {};
    for (const column of this.#exported.columns) {
      const value = decodeColumn(column, options?.times);
      if (column.name in columns) Object.defineProperty(columns, column.name, { value, ...OWN });
      else columns[column.name] = value;
    }
    return columns;
  }

  /** Every match of the query's last MATCH_RECOGNIZE, with its excluded rows, whatever the query then makes of it. */
  matches(): Match[] {
    if (this.#exported.isStreamed) {
      throw inputError(
        'unsupported',
        'a stream keeps no list of its matches',
        'ask for ALL ROWS PER MATCH, with CLASSIFIER() and MATCH_NUMBER()',
      );
    }
    return this.#exported.matches ? matchesOf(this.#exported.matches) : [];
  }

  *[Symbol.iterator](): Iterator<R> {
    const rowsIn = rowBuilder(this.#exported.columns);
    for (let start = 0; start < this.numRows; start += ROWS_AT_ONCE)
      yield* rowsIn(start, Math.min(start + ROWS_AT_ONCE, this.numRows)) as R[];
  }
}
