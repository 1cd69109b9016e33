// The page's own worker. It reads files and reshapes results, so that the page's thread never loops over rows, and
// drives engines in workers of theirs, so that it still holds the data after a query is cancelled.
import { expose } from 'comlink';
import {
  type Automata,
  type AutomataOptions,
  createEngine,
  type Diagnostic,
  type Progress,
  type Result,
  type WorkerEngine,
} from 'rowrex/worker';
import type { Language, Work } from '../work/work.js';
import { type ExportFormat, exportResult } from './exports.js';
import { filterForms } from './filter-forms.js';
import { type Frame, frameOf } from './frame.js';
import { handOver } from './handover.js';
import { type MatchMap, mapMatches } from './match-map.js';
import { attempt } from './outcome.js';
import { scriptOf } from './script.js';
import { type TableRequest, TableStore } from './tables.js';

export interface QueryText {
  query: string;
  language: Language;
}

/** The pattern that the matches belong to, and its number in the query. */
export type Outline = Pick<Automata, 'variables' | 'tree' | 'span'> & { index: number };

export interface Run {
  id: number;
  result: Frame;
  warnings: readonly Diagnostic[];
  milliseconds: number;
  outline?: Outline;
  matches?: MatchMap;
  /** Why the matches cannot be shown, though the query ran. */
  matchesProblem?: Diagnostic;
}

const dataEngine = createEngine();
let lazyTextEngine: Promise<WorkerEngine> | undefined;
/** For work on text alone, which need not wait for a long query. */
const textEngine = (): Promise<WorkerEngine> => (lazyTextEngine ??= createEngine());

const store = new TableStore();
let controller = new AbortController();
let onProgress: ((progress: Progress) => void) | undefined;
/** By run: the one that the page shows, and the newest, which it may never show. */
const results = new Map<number, Result>();
let runs = 0;

/** Without a start, the first pattern. */
async function outlineOf(engine: WorkerEngine, { query, language }: QueryText, start?: number): Promise<Outline> {
  for (let index = 0; ; index++) {
    const { variables, tree, span } = await engine.automata(query, { language, pattern: index, maxStates: 1 });
    if (start === undefined || span.end > start) return { variables, tree, span, index };
  }
}

async function run(text: QueryText, shownRun: number | undefined): Promise<Run> {
  for (const id of results.keys()) if (id !== shownRun) results.delete(id);
  // Both calls that read the data must see the same present.
  const options = { language: text.language, signal: controller.signal, now: Date.now() };
  const engine = await dataEngine;
  const began = performance.now();
  const result = await engine.query(text.query, store.tables, { ...options, onProgress });
  const milliseconds = performance.now() - began;
  const searched = await engine.partitions(text.query, store.tables, options);
  const { value: outline } = await attempt(() => outlineOf(engine, text, searched?.span.start));
  const { value: matches, problem: matchesProblem } = await attempt(() =>
    searched ? mapMatches(searched, result.matches(), outline?.variables ?? [], result.numRows) : undefined,
  );
  options.signal.throwIfAborted();
  const id = ++runs;
  results.set(id, result);
  return { id, result: frameOf(result), warnings: result.warnings, milliseconds, outline, matches, matchesProblem };
}

const withData = <T>(action: (engine: WorkerEngine, signal: AbortSignal) => Promise<T>) => {
  const { signal } = controller;
  return attempt(async () => action(await dataEngine, signal));
};
const withText = <T>(action: (engine: WorkerEngine) => Promise<T>) => attempt(async () => action(await textEngine()));

const session = {
  reportProgressTo(listener: (progress: Progress) => void): void {
    onProgress = (progress) => void listener(progress);
  },
  /** Ends all that reads the data. */
  cancel(): void {
    controller.abort();
    controller = new AbortController();
  },
  load: async (requests: TableRequest[]) =>
    handOver(structuredClone(await withData((engine) => store.load(engine, requests)))),
  run: async (text: QueryText, shownRun?: number) => handOver(await attempt(() => run(text, shownRun))),
  explain: ({ query, language }: QueryText) =>
    withData((engine, signal) => engine.explain(query, store.tables, { language, signal })),
  trace: (
    { query, language }: QueryText,
    options: { inputRow: number; pattern?: number; maxStates: number; prune: boolean },
  ) => withData((engine, signal) => engine.trace(query, store.tables, { ...options, language, signal })),
  automata: (text: string, options: AutomataOptions) => withText((engine) => engine.automata(text, options)),
  translate: ({ query, language }: QueryText) =>
    withData((engine, signal) => engine.translate(query, { to: 'trino', language, tables: store.tables, signal })),
  filterForms: (filter: string) => withText((engine) => filterForms(engine.filter, filter)),
  exportResult: (id: number, format: ExportFormat) => attempt(() => exportResult(results.get(id) as Result, format)),
  script: (work: Work) => attempt(() => scriptOf(work)),
};

export type Session = typeof session;

expose(session);
