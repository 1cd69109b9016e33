// The commands that print something about a query or a filter, and run nothing.
import { createEngine, type Engine, type Explanation, type FilterOptions, RowrexError, type Tables } from 'rowrex';
import { UsageError } from './failures.js';
import { type FileFlags, fileOptionsOf, type QueryFlags, queryOptionsOf } from './flags.js';
import { jsonOf } from './formats/json.js';
import { loadTables, type PlannedQuery, takeText } from './inputs.js';
import { writeText, writeWarnings } from './output.js';

type Flags = QueryFlags & FileFlags;

/** Files are optional here: they only tell the columns and their types. */
async function readQuery(operands: string[], flags: Flags): Promise<PlannedQuery & { tables?: Tables }> {
  const [text, files] = await takeText(operands, flags.file);
  const engine = await createEngine();
  const query = { engine, text, options: queryOptionsOf(engine, flags) };
  return { ...query, tables: files.length > 0 ? await loadTables(files, fileOptionsOf(flags), query) : undefined };
}

/** Without files, each table that the query turns out to name is an empty one, which has every column. */
function explainAlone({ engine, text, options }: PlannedQuery): Explanation {
  const tables = new Map<string, []>();
  for (;;) {
    try {
      return engine.explain(text, Object.fromEntries(tables), options);
    } catch (error) {
      const span = error instanceof RowrexError && error.code === 'unknown_table' && error.span;
      const name = span && text.slice(span.start, span.end).replace(/["`]/g, '');
      if (!name || tables.has(name)) throw error;
      tables.set(name, []);
    }
  }
}

export async function explain(operands: string[], flags: Flags & { format: 'text' | 'json' }): Promise<void> {
  const { tables, ...query } = await readQuery(operands, flags);
  const explanation = tables ? query.engine.explain(query.text, tables, query.options) : explainAlone(query);
  writeWarnings(explanation.warnings);
  await writeText(flags.format === 'json' ? JSON.stringify(explanation, null, 2) : explanation.text);
}

export async function translate(operands: string[], flags: Flags & { to: 'trino' }): Promise<void> {
  const { engine, text, options, tables } = await readQuery(operands, flags);
  await writeText(engine.translate(text, { ...options, tables, to: flags.to }));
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
