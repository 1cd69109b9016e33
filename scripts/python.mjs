// The pinned Python that the filter tests and benchmark drive: pyarrow, a PostgreSQL client and dframeio.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './process.mjs';
import { condaEnvironment } from './toolchain.mjs';

// Without their dependencies: dframeio asks for an old pandas, which its filter module does not use.
const fromPypi = ['dframeio==0.3.0', 'lark-parser==0.12.0'];

/** @returns {Promise<(script: string, input: string) => any>} runs a script of the project, and parses its output as JSON */
export async function installPython() {
  const prefix = await condaEnvironment('pyarrow', ['python=3.12', 'pip', 'pyarrow=25.0.0', 'psycopg=3.3.3']);
  const python = join(prefix, 'bin/python');
  const extras = join(prefix, fromPypi.join('+'));
  if (!existsSync(extras))
    run(python, [
      '-m',
      'pip',
      'install',
      '--quiet',
      '--root-user-action=ignore',
      '--no-deps',
      '--target',
      extras,
      ...fromPypi,
    ]);
  // dframeio's own folder, since importing the package would import pandas.
  const env = { ...process.env, PYTHONPATH: `${extras}:${join(extras, 'dframeio')}`, PYTHONUTF8: '1' };
  return (script, input) =>
    JSON.parse(execFileSync(python, ['-B', join(root, script)], { input, env, encoding: 'utf8', maxBuffer: 2 ** 30 }));
}
