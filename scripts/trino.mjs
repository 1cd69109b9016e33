// Runs a one-node Trino on loopback, for the integration tests and the benchmark to compare with.
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { freePort } from './process.mjs';
import { condaEnvironment } from './toolchain.mjs';

const STARTUP_SECONDS = 300;

/** @typedef {{ jvm: string[], config?: string[], memory?: string[] }} Tuning more lines for Trino's three files */

/** The tests run many tiny queries, for which the optimising compiler costs more than it saves. @type {Tuning} */
const FOR_TESTS = { jvm: ['-Xmx4G', '-XX:TieredStopAtLevel=1', '-XX:ReservedCodeCacheSize=256M'] };

/** @param {string} home @param {string} prefix @param {number} port @param {Tuning} tuning */
function configure(home, prefix, port, { jvm, config = [], memory = [] }) {
  const files = {
    'config.properties': [
      'coordinator=true',
      'node-scheduler.include-coordinator=true',
      `http-server.http.port=${port}`,
      `discovery.uri=http://127.0.0.1:${port}`,
      `plugin.dir=${join(home, 'plugins')}`,
      ...config,
    ],
    'node.properties': [
      'node.environment=test',
      `node.data-dir=${join(home, 'data')}`,
      'node.bind-ip=127.0.0.1',
      'node.internal-address=127.0.0.1',
    ],
    'jvm.config': [...jvm, '-Djdk.attach.allowAttachSelf=true', '-Duser.timezone=UTC'],
    'catalog/memory.properties': ['connector.name=memory', ...memory],
  };
  mkdirSync(join(home, 'etc/catalog'), { recursive: true });
  for (const [name, lines] of Object.entries(files)) writeFileSync(join(home, 'etc', name), `${lines.join('\n')}\n`);
  mkdirSync(join(home, 'plugins'));
  symlinkSync(join(prefix, 'opt/trino-server/plugin/memory'), join(home, 'plugins/memory'));
}

/** @param {Tuning} [tuning] @returns {Promise<{ url: string, version: string, stop: () => void }>} */
export async function startTrino(tuning = FOR_TESTS) {
  // Its launcher is a Python script.
  const prefix = await condaEnvironment('trino', ['trino-server=434', 'python=3.12']);
  const home = mkdtempSync(join(tmpdir(), 'rowrex-trino-'));
  const port = await freePort();
  configure(home, prefix, port, tuning);
  const log = join(home, 'log');
  const output = openSync(log, 'w');
  const server = spawn(join(prefix, 'bin/trino-server'), ['run', '--etc-dir', join(home, 'etc')], {
    env: { ...process.env, PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}` },
    stdio: ['ignore', output, output],
  });
  const stop = () => {
    server.kill('SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  };
  process.on('exit', stop);

  const url = `http://127.0.0.1:${port}`;
  for (let second = 0; second < STARTUP_SECONDS && server.exitCode === null; second++) {
    const info = await fetch(`${url}/v1/info`)
      .then((response) => response.json())
      .catch(() => undefined);
    if (info?.starting === false) return { url, version: info.nodeVersion.version, stop };
    await setTimeout(1000);
  }
  throw new Error(`Trino did not start:\n${readFileSync(log, 'utf8').slice(-4000)}`);
}
