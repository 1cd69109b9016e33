import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../scripts/process.mjs';

/** For a process whose start is timed. Given extra certificates, Node parses all that it has before it runs anything. */
export const plainEnvironment = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/**
 * The time of a whole `rowrex` process. It is started from a small one, since forking this one takes long with all the
 * tables that it holds.
 * @param {string[]} args @returns {{ ms: number, lines: number }} with the number of lines that it printed
 */
export function timeCommand(args) {
  const script = `import { execFileSync } from 'node:child_process';
    import { medianMs } from ${JSON.stringify(new URL('timing.mjs', import.meta.url))};
    const args = ${JSON.stringify([join(root, 'dist/cli.js'), ...args])};
    let output;
    const ms = await medianMs(() => (output = execFileSync(process.execPath, args, { maxBuffer: 2 ** 30 })));
    console.log(JSON.stringify({ ms, lines: output.reduce((lines, byte) => lines + (byte === 10), 0) }));`;
  return JSON.parse(
    execFileSync(process.execPath, ['--input-type=module'], { input: script, env: plainEnvironment, encoding: 'utf8' }),
  );
}
