// Node's own declarations would bring its globals into code that must run in browsers too.
declare module 'node:worker_threads' {
  export class Worker {
    constructor(script: string, options: { eval: true });
    on(event: 'error' | 'exit' | 'message', listener: (value: unknown) => void): this;
    postMessage(message: unknown): void;
    ref(): void;
    unref(): void;
    terminate(): Promise<number>;
  }
}

declare module 'node:fs/promises' {
  export function readFile(path: URL): Promise<Uint8Array<ArrayBuffer>>;
}
