// A page that uses the package inside a worker of its own.
const worker = new Worker(new URL('./own-worker-thread.mjs', import.meta.url), { type: 'module' });
globalThis.outcome = new Promise((resolve, reject) => {
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = ({ message }) => reject(new Error(message));
});
