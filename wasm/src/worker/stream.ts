/// <reference lib="esnext.disposable" preserve="true" />
import { inputError } from '../errors.js';
import type { Result } from '../result.js';
import type { StreamData } from '../stream-options.js';
import { StreamPipe } from '../stream-pipe.js';
import type { Row } from '../types.js';
import { callOf, type Role } from './arguments.js';
import type { Connection } from './connection.js';
import type { Abortable } from './engine.js';
import type { Handle } from './protocol.js';
import type { Call } from './session.js';
import { forgotten } from './table.js';

/** A `Stream` in a worker. If that is replaced, as by an abort, the stream's steps reject with `stream_lost`. */
export class WorkerStream<R = Row> implements AsyncIterable<R> {
  readonly #connection: Connection;
  readonly #opening: Call;
  #pipe?: StreamPipe<R>;
  #hasEnded = false;

  /** @internal */
  constructor(connection: Connection, opening: Call) {
    this.#connection = connection;
    this.#opening = opening;
    forgotten.register(this, [connection, this.#handle], this);
  }

  push(data: StreamData, options?: Abortable): Promise<Result<R>> {
    return this.#step('push', [['rows', data]], options);
  }

  advanceTo(time: Date | number | bigint | string, options?: Abortable): Promise<Result<R>> {
    return this.#step('advanceTo', [['value', time]], options);
  }

  async end(options?: Abortable): Promise<Result<R>> {
    const result = await this.#step('end', [], options);
    this.dispose();
    return result;
  }

  dispose(): void {
    if (!this.#hasEnded) this.#connection.release(this.#handle);
    this.#hasEnded = true;
    forgotten.unregister(this);
    this.#pipe?.close();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  get writable(): WritableStream<StreamData> {
    return this.#openPipe().writable;
  }

  get readable(): ReadableStream<R> {
    return this.#openPipe().readable;
  }

  [Symbol.asyncIterator](): AsyncIterator<R> {
    return this.#openPipe().rows();
  }

  async *transform(source: AsyncIterable<StreamData> | Iterable<StreamData>): AsyncGenerator<R> {
    try {
      for await (const data of source) yield* await this.push(data);
      yield* await this.end();
    } finally {
      this.dispose();
    }
  }

  get #handle(): Handle {
    return this.#opening.request.keepAs as Handle;
  }

  #openPipe(): StreamPipe<R> {
    this.#pipe ??= new StreamPipe(this);
    if (this.#hasEnded) this.#pipe.close();
    return this.#pipe;
  }

  async #step(method: string, args: [Role, unknown][], options: Abortable = {}): Promise<Result<R>> {
    if (this.#hasEnded) throw inputError('stream_ended', 'the stream has ended');
    const call = callOf(this.#connection, this.#handle, method, args);
    const { callbacks, signal } = this.#opening;
    const result = (await this.#connection.call({ ...call, callbacks, signal: options.signal ?? signal })) as Result<R>;
    this.#pipe?.send(result);
    return result;
  }
}
