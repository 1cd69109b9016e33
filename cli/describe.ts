// The commands that print something about a query or a filter, and run nothing.
import { createEngine, type Engine, type FilterOptions, type Tables } from 'rowrex';
import { UsageError } from './failures.js';
import { type FileFlags, fileOptionsOf, type QueryFlags, queryOptionsOf } from './flags.js';
import { jsonOf } from './formats/json.js';
import { ANY_TABLE, loadTables, type PlannedQuery, takeText } from './inputs.js';
import { writeText, writeWarnings } from './output.js';

type Flags = QueryFlags & FileFlags;

/** Files are optional here: they only tell the columns and their types. */
async function readQuery(operands: string[], flags: Flags): Promise<PlannedQuery & { tables?: Tables }> {
  const [text, files] = await takeText(operands, flags.file);
  const engine = await createEngine();
  const query = { engine, text, options: queryOptionsOf(engine, flags) };
  return { ...query, tables: files.length > 0 ? await loadTables(files, fileOptionsOf(flags), query) : undefined };
}

export async function explain(operands: string[], flags: Flags & { format: 'text' | 'json' }): Promise<void> {
  const { engine, text, options, tables = { [ANY_TABLE]: [] } } = await readQuery(operands, flags);
  const explanation = engine.explain(text, tables, options);
  writeWarnings(explanation.warnings);
  await writeText(flags.format === 'json' ? JSON.stringify(explanation, null, 2) : explanation.text);
}

interface FilterFlags extends FilterOptions {
  file?: string;
  to: keyof typeof filterTargets;
  superset?: boolean;
  placeholders?: boolean;
}

export const filterTargets = {
  prefix: (filter, text, options) => filter.toPrefixNotation(text, options),
  pyarrow: (filter, text, options) => filter.toPyarrowDnf(text, options),
  'pyarrow-expression': (filter, text, options) => filter.toPyarrowExpression(text, options),
  psql: (filter, text, options) => filter.toPsql(text, options),
} satisfies Record<string, (filter: Engine['filter'], text: string, options: FilterOptions) => unknown>;

export async function filter(operands: string[], { file, to, ...options }: FilterFlags): Promise<void> {
  const [text, others] = await takeText(operands, file, 'filter');
  if (others.length > 0) throw new UsageError('give the filter as one argument, in quotes');
  if (options.superset && to !== 'pyarrow') throw new UsageError('--superset goes with --to pyarrow');
  if (options.placeholders && to !== 'psql') throw new UsageError('--placeholders goes with --to psql');
  const translated = filterTargets[to]((await createEngine()).filter, text, options);
  await writeText(typeof translated === 'string' ? translated : jsonOf(translated));
}
