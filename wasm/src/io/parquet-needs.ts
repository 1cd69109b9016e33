// Asks the planner what a query needs of its Parquet files, and words that for hyparquet.
import type { Engine } from '../engine.js';
import { RowrexError } from '../errors.js';
import type { DnfTuple, FilterValue } from '../filter.js';
import { ArrowId, type FileTable } from '../packed.js';
import type { Needs, ParquetFile, PruningFilter } from './parquet.js';
import type { Field } from './parquet-fields.js';
import type { PlannedQuery } from './read.js';

type Kind = 'double' | 'bigint' | 'boolean' | 'varchar' | 'timestamp';

const KINDS: Record<number, Kind> = {
  [ArrowId.int]: 'bigint',
  [ArrowId.float]: 'double',
  [ArrowId.bool]: 'boolean',
  [ArrowId.date]: 'timestamp',
  [ArrowId.timestamp]: 'timestamp',
};
const OPERATORS: Record<string, string> = { '<': '$lt', '<=': '$lte', '>': '$gt', '>=': '$gte' };

function isOfKind(value: unknown, kind: Kind): boolean {
  if (kind === 'timestamp') return value instanceof Date;
  if (kind === 'bigint' || kind === 'double')
    return typeof value === 'bigint' || (typeof value === 'number' && !Number.isNaN(value));
  return typeof value === (kind === 'varchar' ? 'string' : 'boolean');
}

/** Text that spells dates is compared as dates, of which its statistics say nothing. */
function staysText(engine: Engine, sample: string): boolean {
  try {
    return engine.query('SELECT x FROM t', { t: { x: [sample] } }).columns[0]?.type === 'varchar';
  } catch (error) {
    if (error instanceof RowrexError) return false;
    throw error;
  }
}

/** Undefined unless the statistics order the column's values as the query will. */
function kindOf({ name, type }: Field, file: ParquetFile, engine: Engine): Kind | undefined {
  const statistics = file.metadata.row_groups
    .flatMap(({ columns }) => columns.find((column) => column.meta_data?.path_in_schema.join('.') === name) ?? [])
    .map((column) => column.meta_data?.statistics);
  const highest = statistics.map((each) => each?.max_value).find((value) => value !== undefined && value !== '');
  const kind = type === 'text' ? 'varchar' : typeof type === 'object' ? KINDS[type.id] : undefined;
  if (kind === undefined || !isOfKind(highest, kind)) return undefined;
  return kind !== 'varchar' || staysText(engine, highest as string) ? kind : undefined;
}

/** Statistics cannot rule out NULLs or that some value differs, so such tests are left out. */
function conditionOf(
  [column, operator, operand]: DnfTuple,
  kind: Kind | undefined,
  areBigInts: boolean,
): PruningFilter[] {
  const values: FilterValue[] = Array.isArray(operand) ? operand : [operand];
  if (kind === undefined || !values.every((value) => isOfKind(value, kind))) return [];
  // hyparquet finds no BigInt equal to a number.
  const bounds = values.map((value) => (areBigInts && Number.isInteger(value) ? BigInt(value as number) : value));
  if (operator === '=' || operator === 'in') return [{ [column]: { $in: bounds } }];
  // The statistics of times are cut to milliseconds.
  const name = OPERATORS[kind === 'timestamp' && /^[<>]$/.test(operator) ? `${operator}=` : operator];
  return name ? [{ [column]: { [name]: bounds[0] } }] : [];
}

function filterOf(text: string, file: ParquetFile, engine: Engine, retyped: readonly string[]): PruningFilter {
  const kinds = new Map<string, Kind>();
  for (const field of file.fields) {
    const { name, path } = field;
    const isRetyped = retyped.some((key) => `.${key.toUpperCase()}`.endsWith(`.${name.toUpperCase()}`));
    // hyparquet takes a dot for a step into a struct, and `$` for an operator.
    const isCandidate = text.includes(name.replaceAll('"', '""')) && !isRetyped && !/^\$|\./.test(path[0] as string);
    const kind = isCandidate ? kindOf(field, file, engine) : undefined;
    if (kind) kinds.set(name, kind);
  }
  const wide = new Set(file.fields.filter(({ element }) => element.type === 'INT64').map(({ name }) => name));
  const alternatives = engine.filter.toPyarrowDnf(text, { superset: true, types: Object.fromEntries(kinds) });
  const $or = alternatives?.map((tuples) => ({
    $and: tuples.flatMap((tuple) => conditionOf(tuple, kinds.get(tuple[0]), wide.has(tuple[0]))),
  }));
  return $or && ({ $or } as PruningFilter);
}

export async function needsOf(
  files: ReadonlyMap<string, FileTable | ParquetFile>,
  { engine: promised, text, options }: PlannedQuery,
): Promise<Map<string, Needs>> {
  const engine = await promised;
  const schemas = [...files].map(([name, file]) => [name, 'kind' in file ? file : file.schema]);
  const { tables, readsClock } = engine.explain(text, Object.fromEntries(schemas), options);
  // The query will run later, so a filter that may depend on the clock holds only if the caller has fixed that.
  const filtersHold = !readsClock || options?.now !== undefined;
  const needs = new Map<string, Needs>();
  for (const [name, file] of files) {
    if ('kind' in file) continue;
    // A lone table named `*` is reported under the name that the query gave it.
    const reported = files.size === 1 ? Object.keys(tables)[0] : Object.keys(tables).find((key) => key === name);
    const table = reported === undefined ? undefined : tables[reported];
    const filter =
      filtersHold && table?.filter
        ? filterOf(table.filter, file, engine, Object.keys(options?.types ?? {}))
        : undefined;
    needs.set(name, { columns: new Set(table?.columns), filter });
  }
  return needs;
}
