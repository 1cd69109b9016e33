// `rowrex/worker` in Node.
import source from 'generated:thread';
import { Worker } from 'node:worker_threads';
import { type WorkerApi, workerApi } from './engine.js';
import type { Reply } from './protocol.js';
import type { Spawn } from './session.js';

export * from './api.js';

// The script is passed as text, so that it survives bundling, with the port in the place of a browser's `self`.
const spawn: Spawn = (onReply, onFailure) =>
  new Promise((resolve, reject) => {
    const script = `import('node:worker_threads').then((threads) => threads.parentPort).then((self) => {\n${source}\n});`;
    const worker = new Worker(script, { eval: true });
    worker.on('error', reject).on('error', onFailure);
    worker.on('exit', (code) => onFailure(`it ended with code ${code}`));
    worker.on('message', (reply) => {
      if ((reply as Reply).kind !== 'ready') return onReply(reply as Reply);
      resolve({
        post: (request) => worker.postMessage(request),
        setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
        terminate: () => void worker.terminate(),
      });
    });
  });

export const { createEngine, matchRecognize }: WorkerApi = workerApi(spawn);
