// Runs a PostgreSQL on loopback, for the integration tests to try filters on.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from './process.mjs';
import { condaEnvironment, installCondaPackages } from './toolchain.mjs';

const packages = ['postgresql=18.6'];
const NOBODY = 65534;

/** @returns {Promise<{ url: string, stop: () => void }>} */
export async function startPostgres() {
  const home = mkdtempSync(join(tmpdir(), 'rowrex-postgres-'));
  const data = join(home, 'data');
  // PostgreSQL refuses to run as root, and another user may not be able to reach root's cache.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const prefix = user ? join(home, 'programs') : await condaEnvironment('postgresql', packages);
  if (user) {
    installCondaPackages(prefix, packages);
    chownSync(home, NOBODY, NOBODY);
  }
  const run = (/** @type {string} */ program, /** @type {string[]} */ args) =>
    execFileSync(join(prefix, 'bin', program), ['--pgdata', data, ...args], { cwd: home, stdio: 'pipe', ...user });

  const password = randomUUID();
  writeFileSync(join(home, 'password'), password);
  // A locale that does not order by code point, as most servers have.
  const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en-US'];
  run('initdb', [...locale, '--username=rowrex', '--auth=scram-sha-256', '--pwfile=password', '--no-sync']);
  const port = await freePort();
  const settings = `-h 127.0.0.1 -p ${port} -k '' -c fsync=off -c jit=off`;
  run('pg_ctl', ['start', '--wait', '--log', join(home, 'log'), '--options', settings]);
  const stop = () => {
    process.off('exit', stop);
    run('pg_ctl', ['stop', '--mode=fast']);
    rmSync(home, { recursive: true, force: true });
  };
  process.on('exit', stop);
  return { url: `postgresql://rowrex:${password}@127.0.0.1:${port}/postgres`, stop };
}
