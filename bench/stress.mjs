// How soon a query stops when its time is over, and how soon a job past a limit is refused.
import { createEngine } from 'rowrex';
import { endless, pastLimits, slow } from './stress-cases.mjs';
import { table } from './timing.mjs';

/** The milliseconds that an action takes, and the code of its error if it has one. */
function timed(action) {
  const start = performance.now();
  try {
    action();
    return { ms: performance.now() - start };
  } catch (error) {
    return { ms: performance.now() - start, code: error.code };
  }
}

/** Timeouts grow until the query finishes, so that they fall into each of its stages. */
async function overshoots(job, longestMs) {
  const t = job.table();
  const late = [];
  for (let timeoutMs = 10; timeoutMs <= longestMs; timeoutMs *= 2) {
    const engine = await createEngine(); // whose cache does not have the query
    globalThis.gc?.();
    const { ms, code } = timed(() => job.run(engine, t, { timeoutMs }));
    if (![undefined, 'timeout', 'syntax_error'].includes(code)) throw new Error(`the query failed with ${code}`);
    late.push(Math.max(ms - timeoutMs, 0));
    if (code !== 'timeout') break;
  }
  return late.sort((a, b) => a - b);
}

export async function stress() {
  const printLate = table('Time past `timeoutMs`', ['Query', 'Timeouts tried', 'Median (ms)', 'Worst (ms)']);
  for (const [name, job] of Object.entries({ ...endless, ...slow })) {
    const late = await overshoots(job, name in endless ? 500 : 5000);
    printLate([name, String(late.length), late[late.length >> 1], late.at(-1)]);
  }
  const print = table('Past a limit', ['Limit', 'Error', 'Refused after (ms)', 'Heap (MiB)']);
  for (const [name, [, job]] of Object.entries(pastLimits)) {
    const [engine, t] = [await createEngine(), job.table()];
    const { ms, code } = timed(() => job.run(engine, t));
    print([name, `\`${code}\``, ms, engine.memoryUsage().heapBytes / 2 ** 20]);
  }
}
