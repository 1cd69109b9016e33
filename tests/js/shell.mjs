// A shell in a folder of its own, with the built `rowrex` on its PATH.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { root } from '../../scripts/process.mjs';
import './no-colours.mjs';

export const executable = join(root, 'dist/cli.js');

const shells = mkdtempSync(join(tmpdir(), 'rowrex-shells-'));
process.on('exit', () => rmSync(shells, { recursive: true, force: true }));

export function newShell() {
  const folder = mkdtempSync(join(shells, 'shell-'));
  const bin = join(folder, 'node_modules/.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(executable, join(bin, 'rowrex'));
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
  const run = (command, args, { env, ...options } = {}) =>
    spawnSync(command, args, {
      cwd: folder,
      encoding: 'utf8',
      maxBuffer: 1 << 28,
      // bash warns of a locale that is not installed.
      env: { ...process.env, PATH, LC_ALL: 'C', ...env },
      ...options,
    });
  return {
    folder,
    run,
    /** What a terminal gets, from standard output and error alike. A dumb one gets no progress. */
    onTerminal(commands, TERM = 'dumb') {
      const { status, stdout } = run('script', ['--quiet', '--return', '--command', commands, '/dev/null'], {
        env: { TERM, SHELL: 'bash' },
      });
      return { status, shown: stdout.replaceAll('\r\n', '\n') };
    },
  };
}
