/// <reference lib="esnext.disposable" preserve="true" />
import { runOptionsOf, sendQuery } from './arguments.js';
import { orThrow } from './boundary.js';
import { RunCatalog } from './catalog.js';
import { inputError, RowrexError } from './errors.js';
import { type Host, Run } from './host.js';
import { Loader } from './loader.js';
import type { Address, CoreEngine, Module } from './module.js';
import type { ResultReader } from './read-result.js';
import { Result } from './result.js';
import { StreamInput } from './stream-input.js';
import type { StreamData, StreamOptions } from './stream-options.js';
import { StreamPipe } from './stream-pipe.js';
import type { ReadOptions, Row, SourceData } from './types.js';

/** What a step returns in place of an address, for a result that is like the last one without rows. */
const NO_ROWS = 1;

/** @internal */
export interface EngineParts {
  module: Module;
  core: CoreEngine;
  host: Host;
  reader: ResultReader;
  rowsOf(table: SourceData, options: ReadOptions): Row[];
}

/** All that the core's stream can reach. It does not lead back to the Stream, so that can be garbage collected. */
class State {
  readonly run: Run;
  readonly loader: Loader;
  readonly input: StreamInput;
  readonly catalog: RunCatalog;
  /** Of the core's stream, or 0 once that is gone. */
  address: Address = 0;
  readonly #module: Module;

  constructor({ module, core, host, rowsOf }: EngineParts, text: string, options: StreamOptions) {
    this.#module = module;
    const { allowedLateness, onLate, dateOrder, limits } = options;
    this.loader = new Loader(module, core, options);
    this.input = new StreamInput(module, this.loader);
    this.catalog = new RunCatalog(core, { '*': [] }, options.params ?? {}, this.loader);
    this.run = new Run(this.catalog);
    const { exceptions } = this.run;
    const load = (index: number, type: string, isDeclared: boolean) =>
      exceptions.guard('reading the data', () => this.input.load(index, type, isDeclared)?.address);
    const report = (indexes: Uint32Array) =>
      exceptions.guard('`onLate`', (): undefined => {
        for (const row of this.input.rowsAt([...indexes], (table) => rowsOf(table, { dateOrder }))) onLate?.(row);
      });
    const settings = { allowedLateness, dateOrder, bufferedRows: limits?.bufferedRows, load, onLate: onLate && report };
    try {
      const runOptions = runOptionsOf(options, exceptions);
      const start = () =>
        orThrow(module, core.stream(sendQuery(module, text, options), runOptions, settings), exceptions);
      this.address = host.during(start, this.run);
    } catch (error) {
      this.catalog.release();
      throw error;
    }
  }

  release(): void {
    if (this.address === 0) return;
    this.#module._dropStream(this.address);
    this.address = 0;
    this.input.release();
    this.catalog.release();
  }
}

const forgotten = new FinalizationRegistry<State>((state) => state.release());

/**
 * A query over rows that arrive bit by bit. Made by {@link Engine.stream}. Each step gives the rows that no later input
 * could change. A step that throws leaves the stream as it was, unless it has run out of memory, which ends it.
 */
export class Stream<R = Row> implements AsyncIterable<R> {
  readonly #parts: EngineParts;
  readonly #state: State;
  #empty: Result<R> | undefined;
  #isBusy = false;
  #endedBy: RowrexError | undefined;
  #pipe: StreamPipe<R> | undefined;

  /** @internal */
  constructor(parts: EngineParts, text: string, options: StreamOptions) {
    this.#parts = parts;
    this.#state = new State(parts, text, options);
    forgotten.register(this, this.#state);
  }

  /**
   * Takes one row, row objects, columns or an Arrow table.
   * @throws {RowrexError}
   */
  push(data: StreamData): Result<R> {
    return this.#step((core) => this.#state.input.push(core, data));
  }

  /**
   * Says that no row before this time will come, which closes the windows that have expired.
   * @throws {RowrexError}
   */
  advanceTo(time: Date | number | bigint | string): Result<R> {
    return this.#step((core) => {
      const handle = this.#state.loader.loadParameter('time', time);
      try {
        return this.#parts.module._advanceStream(core, handle.address);
      } finally {
        handle.delete();
      }
    });
  }

  /**
   * Says that no more rows will come, gives the remaining matches, and frees the stream's memory.
   * @throws {RowrexError}
   */
  end(): Result<R> {
    const result = this.#step((core) => this.#parts.module._endStream(core));
    this.dispose();
    return result;
  }

  /** Frees the stream's memory, and drops the matches that are not complete. */
  dispose(): void {
    this.#checkIdle();
    this.#state.release();
    this.#pipe?.close();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** With `readable`, this makes the stream a TransformStream: `source.pipeThrough(stream)`. Closing it ends the stream. */
  get writable(): WritableStream<StreamData> {
    return this.#openPipe().writable;
  }

  /** The output, row by row, from when this is first asked for. */
  get readable(): ReadableStream<R> {
    return this.#openPipe().readable;
  }

  /** Iterates `readable`. */
  [Symbol.asyncIterator](): AsyncIterator<R> {
    return this.#openPipe().rows();
  }

  /**
   * Pushes each item of a source, then ends, and yields the output row by row.
   * @example for await (const alert of stream.transform(events)) console.log(alert);
   */
  async *transform(source: AsyncIterable<StreamData> | Iterable<StreamData>): AsyncGenerator<R> {
    try {
      for await (const data of source) yield* this.push(data);
      yield* this.end();
    } finally {
      this.dispose();
    }
  }

  #openPipe(): StreamPipe<R> {
    this.#pipe ??= new StreamPipe(this);
    if (this.#state.address === 0) this.#pipe.close();
    return this.#pipe;
  }

  #checkIdle(): void {
    if (this.#isBusy)
      throw inputError('stream_busy', 'a stream cannot be used from inside its own callback or function');
  }

  #step(call: (core: Address) => Address): Result<R> {
    const { address: core, run } = this.#state;
    const { module, host, reader } = this.#parts;
    this.#checkIdle();
    if (core === 0) throw this.#endedBy ?? inputError('stream_ended', 'the stream has ended');
    this.#isBusy = true;
    try {
      const address = host.during((exceptions) => orThrow(module, call(core), exceptions), run);
      if (address === NO_ROWS) return this.#empty as Result<R>;
      const exported = reader.read(address);
      exported.isStreamed = true;
      const result = new Result<R>(exported);
      if (result.numRows === 0) this.#empty = result;
      this.#pipe?.send(result);
      return result;
    } catch (error) {
      // Memory can run out anywhere, even after the step has taken effect, so going on could lose matches.
      if (error instanceof RowrexError && error.code === 'out_of_memory') {
        this.#endedBy = error;
        this.#state.release();
      }
      throw error;
    } finally {
      this.#isBusy = false;
      run.exceptions.clear();
    }
  }
}
