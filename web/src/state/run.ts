// Runs the query whenever it or its data changes.
import { batch, computed, effect, signal } from '@preact/signals';
import { proxy } from 'comlink';
import type { Diagnostic } from 'rowrex/worker';
import { session } from '../session/client.js';
import type { Frame } from '../session/frame.js';
import type { MatchMap } from '../session/match-map.js';
import type { Outcome } from '../session/outcome.js';
import type { ShownTable, TableRequest } from '../session/tables.js';
import type { QueryText, Run } from '../session/thread.js';
import { keptFile } from '../work/storage.js';
import type { TableSpec } from '../work/work.js';
import { Latest } from './latest.js';
import { language, openings, query, tables } from './work.js';

export type LoadedTable = { spec: TableSpec } & Outcome<ShownTable>;

export type Status = { kind: 'running' | 'done' | 'cancelled' } | { kind: 'failed'; problem: Diagnostic };

/** `input` is the table that the matches' rows index. */
export type ShownRun = Run & { text: QueryText; input?: Frame };

export const loaded = signal<LoadedTable[]>([]);
/** The last run that succeeded on this data. It stays while the query has an error. */
export const run = signal<ShownRun | undefined>(undefined);
export const status = signal<Status>({ kind: 'running' });
/** How the last finished run went, which is shown until a run takes long enough to notice. */
export const settled = signal<Status | undefined>(undefined);
export const isSlow = signal(false);
export const progress = signal<number | undefined>(undefined);
export const variables = computed(() => run.value?.matches?.variables ?? run.value?.outline?.variables ?? []);

/** A cancelled engine has to load its tables again, so a quick query is left to finish. */
const SLOW_MS = 300;

const jobs = new Latest();
/** The tables that the engine holds, which may not be shown yet. */
let held: { specs: TableSpec[]; all: LoadedTable[] } | undefined;
let cancellations = 0;

async function requestOf(spec: TableSpec): Promise<TableRequest> {
  if (spec.source.kind !== 'file') return spec;
  return { ...spec, file: await keptFile(spec.source.key).catch(() => undefined) };
}

async function load(specs: TableSpec[]): Promise<void> {
  if (specs === held?.specs) return;
  const read = await session.load(await Promise.all(specs.map(requestOf)));
  const outcomeAt = (index: number) => (read.problem ? read : (read.value[index] as Outcome<ShownTable>));
  held = { specs, all: specs.map((spec, index) => ({ spec, ...outcomeAt(index) })) };
}

function inputOf({ matches }: Run, all: LoadedTable[]): Frame | undefined {
  if (typeof matches?.source !== 'string') return matches?.source;
  return all.find(({ spec }) => all.length === 1 || spec.name === matches.source)?.value?.frame;
}

/** Most edits leave the rows in their order. The charts then keep their lines, if they get the very same array. */
function keepOrder(map: MatchMap | undefined): void {
  const old = run.peek()?.matches?.rowAt;
  if (!map || old?.length !== map.rowAt.length) return;
  const { rowAt } = map;
  for (let place = 0; place < old.length; place++) if (old[place] !== rowAt[place]) return;
  map.rowAt = old;
}

function settle(outcome: Status): void {
  batch(() => {
    status.value = settled.value = outcome;
    isSlow.value = false;
    progress.value = undefined;
  });
}

/** Tables that were changed again while they were read are never shown. */
function showTables(): void {
  if (held?.specs !== tables.peek() || held.all === loaded.peek()) return;
  const { all } = held;
  batch(() => {
    loaded.value = all;
    run.value = undefined;
  });
}

async function perform(text: QueryText, specs: TableSpec[], isOutdated: () => boolean, epoch: number): Promise<void> {
  let isLate = false;
  // New tables appear together with their matches, unless those keep them waiting.
  const timer = setTimeout(() => {
    isLate = true;
    if (isOutdated()) void session.cancel();
    if (epoch === cancellations) isSlow.value = true;
    if (held?.specs === tables.peek()) showTables();
    else run.value = undefined;
  }, SLOW_MS);
  await load(specs);
  if (isLate) showTables();
  const isWanted = (): boolean => !isOutdated() && epoch === cancellations;
  const outcome = isWanted() ? await session.run(text, run.peek()?.id) : undefined;
  clearTimeout(timer);
  batch(() => {
    showTables();
    if (!outcome || !isWanted()) return;
    const all = loaded.peek();
    if (outcome.value) {
      keepOrder(outcome.value.matches);
      run.value = { ...outcome.value, text, input: inputOf(outcome.value, all) };
      return settle({ kind: 'done' });
    }
    const unread = outcome.problem.code === 'unknown_table' && all.find(({ problem }) => problem)?.problem;
    settle({ kind: 'failed', problem: unread || outcome.problem });
  });
}

export function runAgain(): void {
  const text = { query: query.value, language: language.value };
  const [specs, epoch] = [tables.value, cancellations];
  if (isSlow.peek()) void session.cancel();
  status.value = { kind: 'running' };
  void jobs.request((isOutdated) => perform(text, specs, isOutdated, epoch));
}

export function cancel(): void {
  if (status.peek().kind !== 'running') return;
  cancellations++;
  void session.cancel();
  settle({ kind: 'cancelled' });
}

export function keepRunning(worker: Worker): void {
  worker.addEventListener('error', () =>
    settle({ kind: 'failed', problem: { code: 'worker_failed', message: 'the engine stopped; reload the page' } }),
  );
  void session.reportProgressTo(
    proxy(({ rowsDone, rowsTotal }) => {
      if (isSlow.peek()) progress.value = rowsDone / (rowsTotal || 1);
    }),
  );
  effect(() => {
    void openings.value;
    runAgain();
  });
}
