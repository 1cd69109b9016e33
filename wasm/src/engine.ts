import { runOptionsOf, sendQuery } from './arguments.js';
import type { Automata, AutomataOptions } from './automata-types.js';
import { unwrap } from './boundary.js';
import { type Catalog, RunCatalog } from './catalog.js';
import { describeValue, inputError } from './errors.js';
import type { Explanation } from './explanation.js';
import { FilterTranslator } from './filter.js';
import { Host, Run } from './host.js';
import {
  automataRequestOf,
  automataRules,
  decodeTrace,
  type ExportedTrace,
  traceRequestOf,
  traceRules,
} from './inspection.js';
import { Loader } from './loader.js';
import type { CoreEngine, ExportedResult, Message, Module, Outcome, RunOptions } from './module.js';
import {
  aggregateRules,
  checkOptions,
  checkQueryText,
  functionRules,
  limitRules,
  MOST_MEMORY_MIB,
  queryRules,
  readRules,
} from './options.js';
import { decodePartitions, type ExportedPartitions, type Partitions } from './partitions.js';
import { ResultReader } from './read-result.js';
import { decodeRefresh, type RefreshOptions, type RefreshPlan, refreshParamsOf } from './refresh.js';
import { Result } from './result.js';
import { SampleTables } from './sample-tables.js';
import { isRecord, sourceOf } from './source.js';
import { Stream } from './stream.js';
import { checkStream, type StreamOptions } from './stream-options.js';
import { Table } from './table.js';
import type { Trace, TraceOptions } from './trace-types.js';
import { type TranslateOptions, translateRules } from './translate.js';
import type {
  AggregateSpec,
  EngineOptions,
  FunctionSpec,
  MemoryUsage,
  Params,
  QueryOptions,
  ReadOptions,
  Row,
  SourceData,
  Tables,
} from './types.js';

/** A query that has been parsed and had its patterns compiled. */
export interface PreparedQuery<R = Row> {
  /** `params` go on top of any that were given to {@link Engine.prepare}. */
  run(tables?: Tables, params?: Params): Result<R>;
}

type CoreCall<T> = (query: Message, options: RunOptions | undefined) => Outcome<T>;

function checkQuery(text: string, options: QueryOptions, rules = queryRules): void {
  checkQueryText(text);
  checkOptions(options, rules, 'the options');
  if (options.limits) checkOptions(options.limits, limitRules, '`limits`');
}

/** Runs queries, synchronously. Made by {@link createEngine}. */
export class Engine {
  /** Translates filter text for pyarrow and PostgreSQL. */
  readonly filter: FilterTranslator;
  readonly #host: Host;
  readonly #module: Module;
  readonly #core: CoreEngine;
  readonly #reader: ResultReader;

  /** @internal */
  constructor(module: Module, { memoryMiB = MOST_MEMORY_MIB }: EngineOptions) {
    if (memoryMiB < MOST_MEMORY_MIB) module.limitMemory(memoryMiB);
    this.#host = new Host(module);
    this.filter = new FilterTranslator(module);
    this.#module = module;
    this.#reader = new ResultReader(module);
    this.#core = new module.Engine(this.#host.call);
  }

  /**
   * Runs a query over tables. Only the columns that it reads are looked at.
   * @example engine.query('SELECT * FROM orders MATCH_RECOGNIZE (…)', { orders }).toArray()
   * @throws {RowrexError}
   */
  query<R = Row>(text: string, tables: Tables = {}, options: QueryOptions = {}): Result<R> {
    checkQuery(text, options);
    return this.#run(text, tables, options, options.params ?? {});
  }

  /**
   * Checks a query's syntax now, to run it later. Names and types are checked against the data of each run.
   * @throws {RowrexError}
   */
  prepare<R = Row>(text: string, options: QueryOptions = {}): PreparedQuery<R> {
    checkQuery(text, options);
    this.#host.during(() => unwrap(this.#core.compile(sendQuery(this.#module, text, options))));
    return {
      run: (tables = {}, params) => {
        if (params === undefined) return this.#run(text, tables, options, options.params ?? {});
        checkOptions({ params }, queryRules, 'the arguments');
        return this.#run(text, tables, options, { ...options.params, ...params });
      },
    };
  }

  /**
   * Starts a query over rows that are pushed to it, which it knows by whatever name it uses for its one table.
   * @example const stream = engine.stream(sql); stream.push(rows).toArray(); stream.end().toArray();
   * @throws {RowrexError}
   */
  stream<R = Row>(text: string, options: StreamOptions = {}): Stream<R> {
    checkStream(text, options);
    const rowsOf = (t: SourceData, read: ReadOptions): Row[] => this.query('SELECT * FROM t', { t }, read).toArray();
    return new Stream<R>(
      { module: this.#module, core: this.#core, host: this.#host, reader: this.#reader, rowsOf },
      text,
      options,
    );
  }

  /**
   * Says how a query would run, and which rows and columns it needs of each table. The tables need no rows.
   * @example engine.explain(sql, { orders: [] }).tables.orders.filter
   * @throws {RowrexError}
   */
  explain(text: string, tables: Tables = {}, options: QueryOptions = {}): Explanation {
    checkQuery(text, options);
    const explain: CoreCall<string> = (query, run) => this.#core.explain(query, run);
    return JSON.parse(this.#withTables(text, tables, options, options.params ?? {}, explain, (catalog) => catalog));
  }

  /**
   * Writes a query as SQL that gives the same result on Trino. It needs no tables, though they settle more.
   * @example engine.translate(text, { to: 'trino', language: 'hamelin' })
   * @throws {RowrexError}
   */
  translate(text: string, options: TranslateOptions): string {
    checkQueryText(text);
    checkOptions(options, translateRules, 'the options', ['to']);
    const given = new SampleTables(options.tables);
    const translate: CoreCall<string> = (query, run) => this.#core.translate(query, run, given.isFlat);
    return this.#withTables(text, given.tables, options, options.params ?? {}, translate, given.around);
  }

  /**
   * Says which input to read again, and which stored output to replace, after the input has changed in a range of time.
   * @example engine.planRefresh(text, { changed: { from: '2024-05-01 09:00', to: '2024-05-01 10:00' } }).queryRange
   * @throws {RowrexError} with the code `not_refreshable` and the reason, if the result cannot be patched so
   */
  planRefresh(text: string, options: RefreshOptions): RefreshPlan {
    const params = refreshParamsOf(text, options);
    const given = new SampleTables(options.tables);
    const plan: CoreCall<string> = (query) => this.#core.planRefresh(query);
    return decodeRefresh(this.#withTables(text, given.tables, options, params, plan, given.around), options);
  }

  /**
   * A pattern's tokens, tree and automata, with the steps that build them. It takes a bare pattern or a whole query.
   * @example engine.automata('(A | B)* A B B').minimalDfa.states.length // 4
   * @throws {RowrexError}
   */
  automata(patternOrQuery: string, options: AutomataOptions = {}): Automata {
    checkQueryText(patternOrQuery, 'pattern or query');
    checkOptions(options, automataRules, 'the options');
    const request = automataRequestOf(options);
    const query = sendQuery(this.#module, patternOrQuery, options);
    return JSON.parse(this.#host.during(() => unwrap(this.#core.automata(query, request))));
  }

  /**
   * Says why a query's pattern does or does not match from one row, with each step of the search.
   * @example engine.trace(sql, { prices }, { partition: { symbol: 'ACME' }, startRow: 3 }).summary
   * @throws {RowrexError}
   */
  trace(text: string, tables: Tables = {}, options: TraceOptions = {}): Trace {
    checkQuery(text, options, traceRules);
    const [request, params] = traceRequestOf(options);
    const trace: CoreCall<ExportedTrace> = (query, run) => this.#core.trace(query, run, request);
    return decodeTrace(this.#withTables(text, tables, options, params, trace), this.#reader);
  }

  /**
   * The rows that a query's last MATCH_RECOGNIZE searches, in their order, to show its matches among. Null without one.
   * @throws {RowrexError}
   */
  partitions(text: string, tables: Tables = {}, options: QueryOptions = {}): Partitions | null {
    checkQuery(text, options);
    const partitions: CoreCall<ExportedPartitions | null> = (query, run) =>
      this.#core.partitions(query, run, (address) => this.#reader.read(address));
    const exported = this.#withTables(text, tables, options, options.params ?? {}, partitions);
    return exported && decodePartitions(exported);
  }

  /**
   * Copies data into the engine, so that queries over it skip that step. Later changes to the data are not seen.
   * @throws {RowrexError}
   */
  table(data: SourceData, options: ReadOptions = {}): Table {
    checkOptions(options, readRules, 'the options');
    return new Table(this, sourceOf(data, 'the table'), new Loader(this.#module, this.#core, options));
  }

  /**
   * Adds a function that queries can call, or replaces one of that name.
   * @example engine.defineFunction('half', { args: ['double'], returns: 'double', call: (x) => x / 2 })
   */
  defineFunction(name: string, spec: FunctionSpec): void {
    checkOptions(spec, functionRules, "a function's definition", ['args', 'returns', 'call']);
    this.#define(name, spec, false);
  }

  /**
   * Adds an aggregate for DEFINE, MEASURES, GROUP BY and windows, or replaces one of that name.
   * @example engine.defineAggregate('product', { args: ['double'], returns: 'double', init: () => 1, step: (p, x) => p * x })
   */
  defineAggregate<State>(name: string, spec: AggregateSpec<State>): void {
    checkOptions(spec, aggregateRules, "an aggregate's definition", ['args', 'returns', 'init', 'step']);
    this.#define(name, spec, true);
  }

  /** What the engine holds in its own memory: tables, streams and cached queries. Results are not in there. */
  memoryUsage(): MemoryUsage {
    return { usedBytes: this.#module.usedBytes(), heapBytes: this.#module.HEAPU8.length };
  }

  #define(name: string, spec: FunctionSpec | AggregateSpec, isAggregate: boolean): void {
    if (typeof name !== 'string' || !/^[a-z]\w*$/i.test(name)) {
      throw inputError('invalid_function', "a function's name is a letter followed by letters, digits or underscores");
    }
    unwrap(
      this.#core.defineFunction(name.toLowerCase(), spec.args, spec.returns, isAggregate, spec.takesNulls ?? false),
    );
    this.#host.define(name.toLowerCase(), spec);
  }

  #run<R>(text: string, tables: Tables, options: QueryOptions, params: Params): Result<R> {
    const run: CoreCall<ExportedResult> = (query, settings) => {
      const address = this.#core.run(query, settings);
      return address !== 0 ? { value: this.#reader.read(address) } : this.#module.takeFailure();
    };
    return new Result<R>(this.#withTables(text, tables, options, params, run));
  }

  /** `forPlanning` is for a query that will not run, and gives the catalog that it is to see. */
  #withTables<T>(
    text: string,
    tables: Tables,
    options: QueryOptions,
    params: Params,
    call: CoreCall<T>,
    forPlanning?: (catalog: Catalog) => Catalog,
  ): T {
    if (!isRecord(tables) || tables instanceof Table) {
      throw inputError(
        'invalid_argument',
        `the tables must be given by name, not as ${tables instanceof Table ? 'a Table' : describeValue(tables)}`,
        'write `{ orders: data }`',
      );
    }
    const loader = new Loader(this.#module, this.#core, options);
    const catalog = new RunCatalog(this, tables, params, loader, forPlanning !== undefined);
    try {
      return this.#host.during(
        (exceptions) => {
          const settings = runOptionsOf(options, exceptions);
          return unwrap(call(sendQuery(this.#module, text, options), settings), exceptions);
        },
        new Run(forPlanning?.(catalog) ?? catalog),
      );
    } finally {
      catalog.release();
    }
  }
}
