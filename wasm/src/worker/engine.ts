/// <reference lib="esnext.disposable" preserve="true" />
import type { Automata, AutomataOptions } from '../automata-types.js';
import type { Explanation } from '../explanation.js';
import type { DnfOptions, DnfTuple, FilterOptions, ParameterizedPsql, PsqlOptions } from '../filter.js';
import { checkOptions, engineRules, queryRules } from '../options.js';
import type { Partitions } from '../partitions.js';
import type { RefreshOptions, RefreshPlan } from '../refresh.js';
import type { Result } from '../result.js';
import type { StreamOptions } from '../stream-options.js';
import type { Trace, TraceOptions } from '../trace-types.js';
import type { TranslateOptions } from '../translate.js';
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
} from '../types.js';
import { callOf, definitionOf, type Role } from './arguments.js';
import { Connection } from './connection.js';
import { cloning, type TableShape } from './protocol.js';
import type { Spawn } from './session.js';
import { WorkerStream } from './stream.js';
import { WorkerTable } from './table.js';

export interface Abortable {
  /** Rejects the call with the code `aborted`. If the call has begun, its worker is replaced. */
  signal?: AbortSignal;
}

export type WorkerData = SourceData | WorkerTable;
export type WorkerTables = Readonly<Record<string, WorkerData>>;

export interface WorkerPreparedQuery<R = Row> {
  run(tables?: WorkerTables, params?: Params, options?: Abortable): Promise<Result<R>>;
}

export interface WorkerFilterTranslator {
  toPrefixNotation(filter: string, options?: FilterOptions & Abortable): Promise<string>;
  toPyarrowDnf(filter: string, options?: DnfOptions & Abortable): Promise<DnfTuple[][] | null>;
  toPyarrowExpression(filter: string, options?: FilterOptions & Abortable): Promise<string>;
  toPsql(filter: string, options?: PsqlOptions & Abortable & { placeholders?: false }): Promise<string>;
  toPsql(filter: string, options: PsqlOptions & Abortable & { placeholders: true }): Promise<ParameterizedPsql>;
}

/** An engine on a thread of its own. Its methods are `Engine`'s, with promises, and run in the order of their calls. */
export class WorkerEngine {
  readonly filter: WorkerFilterTranslator = {
    toPrefixNotation: this.#onText('filter.toPrefixNotation'),
    toPyarrowDnf: this.#onText('filter.toPyarrowDnf'),
    toPyarrowExpression: this.#onText('filter.toPyarrowExpression'),
    toPsql: this.#onText<never>('filter.toPsql'),
  };
  readonly #connection: Connection;
  #lastHandle = 0;

  /** @internal */
  constructor(connection: Connection) {
    this.#connection = connection;
  }

  query<R = Row>(text: string, tables: WorkerTables = {}, options: QueryOptions & Abortable = {}): Promise<Result<R>> {
    return this.#call('query', ['value', text], ['tables', tables], ['options', options]);
  }

  async prepare<R = Row>(text: string, options: QueryOptions & Abortable = {}): Promise<WorkerPreparedQuery<R>> {
    await this.#call('prepare', ['value', text], ['options', options]);
    return {
      run: async (tables = {}, params = {}, { signal = options.signal } = {}) => {
        checkOptions({ params }, queryRules, 'the arguments');
        return this.query(text, tables, { ...options, signal, params: { ...options.params, ...params } });
      },
    };
  }

  explain(text: string, tables: WorkerTables = {}, options: QueryOptions & Abortable = {}): Promise<Explanation> {
    return this.#call('explain', ['value', text], ['tables', tables], ['options', options]);
  }

  translate(
    text: string,
    options: Omit<TranslateOptions, 'tables'> & { tables?: WorkerTables } & Abortable,
  ): Promise<string> {
    return this.#call('translate', ['value', text], ['options', options]);
  }

  planRefresh(
    text: string,
    options: Omit<RefreshOptions, 'tables'> & { tables?: WorkerTables } & Abortable,
  ): Promise<RefreshPlan> {
    return this.#call('planRefresh', ['value', text], ['options', options]);
  }

  async stream<R = Row>(text: string, options: StreamOptions & Abortable = {}): Promise<WorkerStream<R>> {
    const call = callOf(this.#connection, 0, 'stream', [
      ['value', text],
      ['options', options],
    ]);
    call.request.keepAs = ++this.#lastHandle;
    await this.#connection.call(call);
    return new WorkerStream(this.#connection, call);
  }

  automata(patternOrQuery: string, options: AutomataOptions & Abortable = {}): Promise<Automata> {
    return this.#call('automata', ['value', patternOrQuery], ['options', options]);
  }

  partitions(
    text: string,
    tables: WorkerTables = {},
    options: QueryOptions & Abortable = {},
  ): Promise<Partitions | null> {
    return this.#call('partitions', ['value', text], ['tables', tables], ['options', options]);
  }

  trace(text: string, tables: WorkerTables = {}, options: TraceOptions & Abortable = {}): Promise<Trace> {
    return this.#call('trace', ['value', text], ['tables', tables], ['options', options]);
  }

  async table(data: SourceData, options: ReadOptions & Abortable = {}): Promise<WorkerTable> {
    const call = callOf(this.#connection, 0, 'table', [
      ['data', data],
      ['options', options],
    ]);
    const request = { ...cloning(() => structuredClone(call.request)), keepAs: ++this.#lastHandle };
    return new WorkerTable(
      this.#connection,
      request,
      (await this.#connection.call({ ...call, request })) as TableShape,
    );
  }

  /**
   * A definition's functions travel as their text, so they must not use variables around them. One that needs more
   * goes in a module, as the export of that name: pass the module's URL.
   */
  async defineFunction(name: string, spec: FunctionSpec | URL): Promise<void> {
    await this.#connection.call({ request: definitionOf('defineFunction', name, spec) });
  }

  /** See {@link defineFunction} for how the definition travels. */
  async defineAggregate<State>(name: string, spec: AggregateSpec<State> | URL): Promise<void> {
    await this.#connection.call({ request: definitionOf('defineAggregate', name, spec) });
  }

  /** Ends the worker for good, and rejects the calls that are open. An idle engine does not keep Node running. */
  terminate(): void {
    this.#connection.terminate();
  }

  memoryUsage(): Promise<MemoryUsage> {
    return this.#call('memoryUsage');
  }

  [Symbol.dispose](): void {
    this.terminate();
  }

  #onText<T>(method: string): (text: string, options?: object) => Promise<T> {
    return (text, options) => this.#call(method, ['value', text], ['options', options]);
  }

  async #call<T>(method: string, ...args: [Role, unknown][]): Promise<T> {
    return this.#connection.call(callOf(this.#connection, 0, method, args)) as Promise<T>;
  }
}

export interface WorkerApi {
  /** Starts a worker with an engine in it. */
  createEngine(options?: EngineOptions): Promise<WorkerEngine>;
  /** Runs a query over one table, under whatever name the query uses, in a worker that all such calls share. */
  matchRecognize<R = Row>(sql: string, data: WorkerData, options?: QueryOptions & Abortable): Promise<R[]>;
}

/** @internal */
export function workerApi(spawn: Spawn): WorkerApi {
  const shared = new Connection(spawn);
  return {
    async createEngine(options = {}) {
      checkOptions(options, engineRules, 'the options');
      const connection = new Connection(spawn, { ...options });
      await connection.open();
      return new WorkerEngine(connection);
    },
    async matchRecognize<R>(sql: string, data: WorkerData, options = {}) {
      const engine = new WorkerEngine(data instanceof WorkerTable ? data.connection : shared);
      return (await engine.query<R>(sql, { '*': data }, options)).toArray();
    },
  };
}
