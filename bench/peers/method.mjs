// How a peer is timed.

/** A query that takes longer is stopped. */
export const CAP_SECONDS = 60;
/** A peer's time is its best of this many runs, or of fewer once they have taken this long together. */
export const MOST_RUNS = 5;
export const ENOUGH_SECONDS = 5;

/**
 * @typedef {import('../forms.mjs').Columns} Columns
 * @typedef {{ ms: number, result: Columns } | { ms: null }} Answer with no time if the query reached the cap
 * @typedef {{ name: string, answers: Record<string, Answer> }} Outcome by workload
 * @typedef {{ name: string, sql: string, table: string, columns: string[] }} Task `columns` are those of the result
 */
