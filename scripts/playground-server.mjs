// Starts `rowrex playground` on a free port, for the tests and the benchmark.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { root } from './process.mjs';

/** @returns {Promise<{ url: string, stop(): void }>} */
export async function startPlayground() {
  const server = spawn(process.execPath, [join(root, 'dist/cli.js'), 'playground', '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [output] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  const url = /http:\S+/.exec(String(output))?.[0];
  if (!url) throw new Error('`rowrex playground` did not start.');
  return { url, stop: () => void server.kill() };
}
