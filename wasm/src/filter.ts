import { clipped } from './arguments.js';
import { unwrap } from './boundary.js';
import type { FilterTarget, Module } from './module.js';
import { checkOptions, checkQueryText, flag, type Rules, readRules } from './options.js';
import type { TypeName } from './types.js';

/** Integers are numbers, but `BigInt` from 2^53. */
export type FilterValue = null | boolean | number | bigint | string | Date;

/** As in `pyarrow.parquet.read_table(filters=…)`, with `null` for `None`. */
export type DnfTuple =
  | [column: string, op: '=' | '!=' | '<' | '<=' | '>' | '>=', value: FilterValue]
  | [column: string, op: 'in' | 'not in', values: FilterValue[]];

export interface FilterOptions {
  /** Types by the columns' exact names, for any of the columns. Other names are ignored. */
  types?: Readonly<Record<string, TypeName>>;
}

export interface DnfOptions extends FilterOptions {
  /** Leave out what tuples cannot say, rather than refuse it. More rows may pass, so they have to be tested again. */
  superset?: boolean;
}

export interface PsqlOptions extends FilterOptions {
  /** Give `{ text, values }`, with `$1`, `$2`, … in the text. */
  placeholders?: boolean;
}

export interface ParameterizedPsql {
  text: string;
  /** Times are text, which their placeholders cast. */
  values: (boolean | number | bigint | string)[];
}

type Encoded = null | boolean | number | string | ['bigint', string] | ['date' | 'nan', number];

function decode(value: Encoded): FilterValue {
  if (!Array.isArray(value)) return value;
  if (value[0] === 'bigint') return BigInt(value[1]);
  return value[0] === 'date' ? new Date(value[1]) : Number.NaN;
}

const filterRules: Rules = { types: readRules.types as Rules[string] };
const dnfRules: Rules = { ...filterRules, superset: flag };
const psqlRules: Rules = { ...filterRules, placeholders: flag };

/** Translates a WHERE-style filter into forms that select the same rows elsewhere. It is {@link Engine.filter}. */
export class FilterTranslator {
  readonly #module: Module;

  /** @internal */
  constructor(module: Module) {
    this.#module = module;
  }

  /**
   * @example engine.filter.toPrefixNotation('a > 1 and b <= 3') // (AND (> Column<a> 1) (<= Column<b> 3))
   * @throws {RowrexError}
   */
  toPrefixNotation(filter: string, options: FilterOptions = {}): string {
    checkOptions(options, filterRules, 'the options');
    return this.#translate(filter, 'prefix', options);
  }

  /**
   * An OR of ANDs of tuples, for pyarrow's `filters`; `null` if the filter keeps every row.
   * @example engine.filter.toPyarrowDnf('a > 1 or b = 2') // [[['a', '>', 1]], [['b', '=', 2]]]
   * @throws {RowrexError}
   */
  toPyarrowDnf(filter: string, options: DnfOptions = {}): DnfTuple[][] | null {
    checkOptions(options, dnfRules, 'the options');
    const encoded: { tuples: [string, string, Encoded[]][]; conjunctions: number[][] } = JSON.parse(
      this.#translate(filter, options.superset ? 'superset' : 'dnf', options),
    );
    const tuples = encoded.tuples.map(([column, op, values]) => {
      const decoded = values.map(decode);
      return [column, op, op.endsWith('in') ? decoded : decoded[0]] as DnfTuple;
    });
    if (encoded.conjunctions.length === 0) return null;
    return encoded.conjunctions.map((places) => places.map((place) => [...(tuples[place] as DnfTuple)]));
  }

  /**
   * The Python source of an expression, which needs `import pyarrow.compute as pc`.
   * @example engine.filter.toPyarrowExpression('a < b') // pc.field('a') < pc.field('b')
   * @throws {RowrexError}
   */
  toPyarrowExpression(filter: string, options: FilterOptions = {}): string {
    checkOptions(options, filterRules, 'the options');
    return this.#translate(filter, 'expression', options);
  }

  /**
   * A condition for PostgreSQL's WHERE.
   * @example engine.filter.toPsql('a.column != 0') // "a.column" <> 0
   * @throws {RowrexError}
   */
  toPsql(filter: string, options?: PsqlOptions & { placeholders?: false }): string;
  toPsql(filter: string, options: PsqlOptions & { placeholders: true }): ParameterizedPsql;
  toPsql(filter: string, options?: PsqlOptions): string | ParameterizedPsql;
  toPsql(filter: string, options: PsqlOptions = {}): string | ParameterizedPsql {
    checkOptions(options, psqlRules, 'the options');
    if (!options.placeholders) return this.#translate(filter, 'psql', options);
    const { text, values } = JSON.parse(this.#translate(filter, 'placeholders', options));
    return { text, values: values.map(decode) };
  }

  #translate(filter: string, target: FilterTarget, { types = {} }: FilterOptions): string {
    checkQueryText(filter, 'filter');
    return unwrap(this.#module.translateFilter(clipped(filter), target, Object.entries(types).flat()));
  }
}
