import type { DnfTuple, FilterValue, WorkerFilterTranslator } from 'rowrex/worker';
import { attempt, type Outcome } from './outcome.js';

export type FilterForm = { title: string; method: string } & Outcome<string>;

/** As JavaScript source, which is how the API gives it. */
function sourceOf(value: FilterValue | FilterValue[] | DnfTuple): string {
  if (Array.isArray(value)) return `[${value.map(sourceOf).join(', ')}]`;
  if (value instanceof Date) return `new Date("${value.toISOString()}")`;
  if (typeof value === 'bigint') return `${value}n`;
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

const dnfText = (dnf: DnfTuple[][] | null): string =>
  dnf ? `[\n${dnf.map((tuples) => `  [${tuples.map(sourceOf).join(', ')}],\n`).join('')}]` : 'null';

/** Throws if the filter cannot be read. A form that cannot say it has its own problem. */
export async function filterForms(translator: WorkerFilterTranslator, filter: string): Promise<FilterForm[]> {
  const form = async (title: string, method: string, translate: () => Promise<string>): Promise<FilterForm> => ({
    title,
    method,
    ...(await attempt(translate)),
  });
  const prefix = await translator.toPrefixNotation(filter);
  return Promise.all([
    { title: 'Prefix notation', method: 'toPrefixNotation', value: prefix },
    form('pyarrow filters', 'toPyarrowDnf', async () => dnfText(await translator.toPyarrowDnf(filter))),
    form('pyarrow expression', 'toPyarrowExpression', () => translator.toPyarrowExpression(filter)),
    form('PostgreSQL', 'toPsql', () => translator.toPsql(filter)),
    form('PostgreSQL with placeholders', 'toPsql', async () => {
      const { text, values } = await translator.toPsql(filter, { placeholders: true });
      return `${text}\n-- ${sourceOf(values)}`;
    }),
  ]);
}
