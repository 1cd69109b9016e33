// Sends requests to a worker one at a time. A query cannot be interrupted, so an abort ends the worker, and the next
// request starts another and gives it back what the last one held.
import { inputError, RowrexError } from '../errors.js';
import type { EngineOptions } from '../types.js';
import { cloning, type Handle, type Request } from './protocol.js';
import { type Call, Session, type Spawn, type Waiting } from './session.js';

const aborted = ({ reason }: AbortSignal): RowrexError =>
  new RowrexError({ phase: 'limit', code: 'aborted', message: 'the call was aborted' }, { cause: reason });

const terminated = (): RowrexError => inputError('engine_terminated', 'the engine has been terminated');

export class Connection {
  /** The user's functions by name, for the next worker. */
  readonly #definitions = new Map<string, Request>();
  readonly #queue: Waiting[] = [];
  #running?: Waiting;
  #session?: Session;
  #isTerminated = false;

  constructor(
    private readonly spawn: Spawn,
    private readonly options: EngineOptions = {},
  ) {}

  call(call: Call): Promise<unknown> {
    const { request, signal, recipes = [] } = call;
    let onAbort = (): void => {};
    return new Promise((resolve, reject) => {
      if (this.#isTerminated) throw terminated();
      if (signal?.aborted) throw aborted(signal);
      const session = this.#session;
      const goesNow =
        !this.#running && session?.isReady && recipes.every(({ keepAs }) => session.handles.has(keepAs as Handle));
      // The caller may change the data as soon as this returns.
      const waiting = {
        ...call,
        request: goesNow ? request : cloning(() => structuredClone(request)),
        resolve,
        reject,
      };
      onAbort = () => this.#cancel(waiting, aborted(signal as AbortSignal));
      signal?.addEventListener('abort', onAbort);
      this.#queue.push(waiting);
      if (!this.#running) void this.#drain();
    }).finally(() => signal?.removeEventListener('abort', onAbort));
  }

  /** Starts the worker now, so that a failure to do so shows at once. */
  async open(): Promise<void> {
    await this.#newSession();
  }

  release(target: Handle): void {
    this.call({ request: { target, method: 'release', args: [] } }).catch(() => {});
  }

  terminate(): void {
    this.#isTerminated = true;
    for (const waiting of this.#queue.splice(0)) waiting.reject(terminated());
    this.#running?.reject(terminated());
    this.#session?.end(terminated());
  }

  #cancel(waiting: Waiting, error: RowrexError): void {
    waiting.reject(error);
    if (waiting === this.#running) this.#session?.end(error);
    else if (this.#queue.includes(waiting)) this.#queue.splice(this.#queue.indexOf(waiting), 1);
  }

  async #drain(): Promise<void> {
    for (this.#running = this.#queue.shift(); this.#running; this.#running = this.#queue.shift()) {
      const { resolve, reject } = this.#running;
      await this.#perform(this.#running).then(resolve, reject);
    }
  }

  async #newSession(): Promise<Session> {
    const session = new Session(this.spawn);
    this.#session = session;
    await session.start(this.options, this.#definitions.values()).catch((error) => {
      session.end(error);
      throw error;
    });
    return session;
  }

  async #perform(call: Call): Promise<unknown> {
    const { request, recipes = [] } = call;
    if (request.target !== 0 && !(this.#session?.isReady && this.#session.handles.has(request.target))) {
      if (request.method === 'release') return undefined;
      throw inputError(
        'stream_lost',
        'the stream lost its rows when its worker was ended',
        'start a new one, on an engine whose calls are not aborted',
      );
    }
    const session = this.#session?.isReady ? this.#session : await this.#newSession();
    for (const recipe of recipes)
      if (!session.handles.has(recipe.keepAs as Handle)) await session.send({ request: recipe });
    const value = await session.send(call);
    if (request.method.startsWith('define')) this.#definitions.set(String(request.args[0]).toLowerCase(), request);
    return value;
  }
}
