import { Exceptions } from '../boundary.js';
import { compileEmbedded } from '../embedded.js';
import { RowrexError } from '../errors.js';
import type { EngineOptions } from '../types.js';
import { cloning, type Handle, type Reply, type Request, unpack, workerFailed } from './protocol.js';

export interface Thread {
  post(request: Request): void;
  /** Whether the thread keeps Node running. */
  setBusy(busy: boolean): void;
  terminate(): void;
}

/** Resolves when the thread is ready for requests. */
export type Spawn = (onReply: (reply: Reply) => void, onFailure: (cause: unknown) => void) => Promise<Thread>;

export interface Call {
  request: Request;
  signal?: AbortSignal;
  /** By the names in the request's `callbacks`. */
  callbacks?: Record<string, (...args: unknown[]) => void>;
  /** What a new worker needs so that it has the request's tables. */
  recipes?: Request[];
}

export interface Waiting extends Call {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** One worker, from its start to its end. */
export class Session {
  /** The objects that it holds. */
  readonly handles = new Set<Handle>([0]);
  readonly #thread: Promise<Thread>;
  #started?: Thread;
  #current?: Omit<Waiting, 'request'>;
  #endedBy?: RowrexError;

  constructor(spawn: Spawn) {
    this.#thread = spawn(
      (reply) => this.#receive(reply),
      (cause) => this.end(workerFailed(cause)),
    );
  }

  get isReady(): boolean {
    return this.#started !== undefined && !this.#endedBy;
  }

  async start(options: EngineOptions, definitions: Iterable<Request>): Promise<void> {
    const compiled = compileEmbedded();
    [this.#started] = await Promise.all([this.#thread.catch((cause) => Promise.reject(workerFailed(cause))), compiled]);
    await this.send({ request: { target: 0, method: 'start', args: [await compiled, options] } });
    for (const request of definitions) await this.send({ request });
  }

  async send({ request, callbacks }: Call): Promise<unknown> {
    if (this.#endedBy) throw this.#endedBy;
    const thread = this.#started as Thread;
    cloning(() => thread.post(request));
    thread.setBusy(true);
    const value = await new Promise((resolve, reject) => {
      this.#current = { callbacks, resolve, reject };
    }).finally(() => thread.setBusy(false));
    if (request.keepAs !== undefined) this.handles.add(request.keepAs);
    if (request.method === 'release') this.handles.delete(request.target);
    return value;
  }

  end(error: RowrexError): void {
    this.#endedBy ??= error;
    this.#current?.reject(error);
    this.#thread.then(
      (thread) => thread.terminate(),
      () => {},
    );
  }

  #receive(reply: Reply): void {
    if (this.#endedBy || reply.kind === 'ready') return;
    if (reply.kind === 'done') {
      const value = unpack(reply.value);
      if (value instanceof RowrexError) this.#current?.reject(value);
      else this.#current?.resolve(value);
      return;
    }
    try {
      this.#current?.callbacks?.[reply.name]?.(...reply.args.map(unpack));
    } catch (cause) {
      const { message } = new Exceptions().hold(cause, `\`${reply.name}\``);
      this.end(new RowrexError({ phase: 'runtime', code: 'function_failed', message }, { cause }));
    }
  }
}
