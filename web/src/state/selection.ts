// The one selection that the pattern's text, the graphs, the charts and the tables all show.
import { effect, signal } from '@preact/signals';
import type { GraphName, SourceSpan } from 'rowrex/worker';
import { labelAt } from '../matches/lookup.js';
import { loaded, run } from './run.js';

export interface Selection {
  /** In the table that the matches index. */
  row?: number;
  match?: number;
  variable?: string;
  /** Parts of the query's text. */
  spans?: SourceSpan[];
  state?: { graph: GraphName; id: number };
}

export const selection = signal<Selection>({});

/** The rows and text that the debugger's current step is about. */
export interface Attempt {
  row: number | null;
  labels: Map<number, string>;
  spans: SourceSpan[];
}

export const attempt = signal<Attempt | undefined>(undefined);

export function selectRow(row: number, preferredMatch?: number): void {
  const map = run.peek()?.matches;
  const place = map?.placeOf[row] ?? -1;
  const match = preferredMatch ?? map?.matchAt[place] ?? -1;
  selection.value = map && match >= 0 ? { row, match, variable: map.variables[labelAt(map, match, place)] } : { row };
}

export function selectMatch(match: number): void {
  const map = run.peek()?.matches;
  if (map) selection.value = { row: map.rowAt[map.starts[match] as number], match };
}

/** Keeps the row, so that the debugger stays where it is. */
export function selectInPattern(parts: Pick<Selection, 'variable' | 'spans' | 'state'>): void {
  const { row, match } = selection.peek();
  selection.value = { row, match, ...parts };
}

// Matches are numbered anew by each run, but a row is the same row until the data changes.
let shownTables = loaded.peek();
effect(() => {
  const isSameData = run.value !== undefined && loaded.value === shownTables;
  const { row } = selection.peek();
  shownTables = loaded.peek();
  if (isSameData && row !== undefined && row < (run.value?.input?.numRows ?? 0)) selectRow(row);
  else selection.value = {};
});
