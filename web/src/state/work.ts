// The work on the page, and the earlier ones that it has replaced.
import { batch, computed, signal } from '@preact/signals';
import { type Example, exampleOf, examples } from '../examples/index.js';
import { completeWork, type TableSpec, type Work } from '../work/work.js';
import { dismiss, notify } from './notices.js';

const workOf = ({ id, language = 'sql', query, tables }: Example): Work =>
  completeWork({ example: id, language, query, tables });

export const work = signal<Work>(workOf(examples[0] as Example));
export const query = computed(() => work.value.query);
export const language = computed(() => work.value.language);
export const tables = computed(() => work.value.tables);
export const view = computed(() => work.value.view);
const exampleId = computed(() => work.value.example);
export const example = computed(() => exampleOf(exampleId.value));

const MOST_EARLIER = 10;

/** The user's own work that examples and links have replaced, newest first. */
export const earlier = signal<Work[]>([]);
/** Counts the times that the work was replaced as a whole. */
export const openings = signal(0);

export const tableNamed = (wanted: string): TableSpec | undefined => tables.value.find(({ name }) => name === wanted);

export function change(parts: Partial<Work>): void {
  work.value = { ...work.peek(), ...parts };
}

/** The page shows a table as it was last read, so a change builds on what `partsOf` gets, not on what is shown. */
export function changeTable(name: string, partsOf: (current: TableSpec) => Partial<TableSpec>): void {
  change({ tables: tables.peek().map((table) => (table.name === name ? { ...table, ...partsOf(table) } : table)) });
}

const essence = ({ language, query, tables }: Work): string => JSON.stringify([language, query, tables]);
const lessonInputs = ({ pattern, word, filter }: Work): string => JSON.stringify([pattern, word, filter]);

export const isEdited = computed(() => !example.value || essence(work.value) !== essence(workOf(example.value)));

function losesWork(current: Work, next: Work): boolean {
  const origin = exampleOf(current.example);
  const original = origin && workOf(origin);
  return [essence, lessonInputs].some(
    (part) => part(current) !== part(next) && (!original || part(current) !== part(original)),
  );
}

const earlierExcept = (taken: Work): Work[] =>
  earlier.peek().filter((other) => [essence, lessonInputs].some((part) => part(other) !== part(taken)));

export function replace(next: Work): void {
  batch(() => {
    dismiss('link');
    dismiss('replaced');
    if (losesWork(work.peek(), next)) {
      const kept = work.peek();
      earlier.value = [kept, ...earlierExcept(kept)].slice(0, MOST_EARLIER);
      const action = { label: 'Go back to it', run: () => restore(kept) };
      notify({ topic: 'replaced', tone: 'info', text: 'Your earlier work is kept in the list of examples.', action });
    }
    work.value = next;
    openings.value++;
  });
}

export function restore(kept: Work): void {
  batch(() => {
    earlier.value = earlierExcept(kept);
    replace(kept);
  });
}

export function openExample(chosen: Example): void {
  const { language, query, tables, example } = workOf(chosen);
  replace({
    ...work.peek(),
    language,
    query,
    tables,
    example,
    view: view.peek() === 'learn' ? 'matches' : view.peek(),
  });
}

/** An example's text means nothing in the other language, so an untouched one gives way to one that is in it. */
export function switchLanguage(chosen: Work['language']): void {
  const other = examples.find(({ language = 'sql' }) => language === chosen);
  if (other && !isEdited.peek() && chosen !== language.peek()) openExample(other);
  else change({ language: chosen });
}

const isFromExample = ({ source }: TableSpec): boolean =>
  examples.some(({ tables }) => tables.some((table) => JSON.stringify(table.source) === JSON.stringify(source)));

/** `update` gets the tables that are the user's own. If one of those goes, the work is kept among the earlier ones. */
export function replaceTables(update: (own: TableSpec[]) => TableSpec[]): void {
  const own = tables.peek().filter((table) => !isFromExample(table));
  const next = update(own);
  if (next === tables.peek()) return;
  const parts = { tables: next, example: undefined };
  if (own.every((table) => next.includes(table))) change(parts);
  else replace({ ...work.peek(), ...parts });
}
