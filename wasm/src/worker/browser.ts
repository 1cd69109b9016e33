// `rowrex/worker` in browsers.
import source from 'generated:thread';
import { type WorkerApi, workerApi } from './engine.js';
import type { Spawn, Thread } from './session.js';

export * from './api.js';

const start = (create: () => Worker, ...[onReply, onFailure]: Parameters<Spawn>): Promise<Thread> =>
  new Promise((resolve, reject) => {
    const worker = create();
    worker.onerror = () => reject(new Error('its script did not load'));
    worker.onmessage = () => {
      worker.onmessage = ({ data }) => onReply(data);
      worker.onmessageerror = () => onFailure('a message did not arrive');
      worker.onerror = ({ message }) => onFailure(message);
      resolve({
        post: (request) => worker.postMessage(request),
        setBusy: () => {},
        terminate: () => worker.terminate(),
      });
    };
  });

let blobUrl: string | undefined;

// A file suits content security policies, and Vite and webpack recognise this very expression. With other bundlers, or
// from another origin, the file is out of reach, and the worker starts from a copy of its text.
const spawn: Spawn = async (...listeners) => {
  if (blobUrl === undefined) {
    const fromFile = () => new Worker(new URL('./worker-thread.js', import.meta.url), { type: 'module' });
    const thread = await start(fromFile, ...listeners).catch(() => undefined);
    if (thread) return thread;
  }
  const url = blobUrl ?? URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const thread = await start(() => new Worker(url), ...listeners);
  blobUrl = url;
  return thread;
};

export const { createEngine, matchRecognize }: WorkerApi = workerApi(spawn);
