import type { StreamData } from './stream-options.js';

interface Steps {
  push(data: StreamData): unknown;
  end(): unknown;
  dispose(): unknown;
}

/** A stream's two ends as web streams. Its steps must hand their rows to `send`, and its end must call `close`. */
export class StreamPipe<R> {
  readonly writable: WritableStream<StreamData>;
  readonly readable: ReadableStream<R>;
  #controller!: TransformStreamDefaultController<R>;
  #isOpen = true;
  #isFlushing = false;

  constructor(stream: Steps) {
    const stop = (): void => {
      this.#isOpen = false;
      stream.dispose();
    };
    const stoppingOnError = async (step: () => unknown): Promise<void> => {
      try {
        await step();
      } catch (error) {
        stop();
        throw error;
      }
    };
    const transformer = {
      start: (controller: TransformStreamDefaultController<R>) => {
        this.#controller = controller;
      },
      transform: (data: StreamData) => stoppingOnError(() => stream.push(data)),
      flush: () => {
        this.#isFlushing = true;
        return stoppingOnError(() => stream.end());
      },
      cancel: stop,
    };
    // With no room at all, a write would wait for a read.
    ({ writable: this.writable, readable: this.readable } = new TransformStream(
      transformer,
      {},
      { highWaterMark: 1024 },
    ));
  }

  send(rows: Iterable<R>): void {
    // A desired size of null means that the readable end has failed.
    if (this.#isOpen && this.#controller.desiredSize !== null) for (const row of rows) this.#controller.enqueue(row);
  }

  close(): void {
    if (this.#isOpen && !this.#isFlushing) this.#controller.terminate();
    this.#isOpen = false;
  }

  /** Not every browser can iterate a ReadableStream. */
  async *rows(): AsyncGenerator<R> {
    const reader = this.readable.getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } finally {
      await reader.cancel().catch(() => undefined);
    }
  }
}
