// The Pythons that the tests and the benchmark drive.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './process.mjs';
import { condaEnvironment } from './toolchain.mjs';

// Without their dependencies: dframeio asks for an old pandas, which its filter module does not use.
const fromPypi = ['dframeio==0.3.0', 'lark-parser==0.12.0'];

/** @param {string} python @param {string[]} args */
const pipInstall = (python, args) =>
  run(python, ['-m', 'pip', 'install', '--quiet', '--root-user-action=ignore', ...args]);

/** @typedef {(script: string, input: string) => any} RunScript runs a script of the project, and parses its output as JSON */

/** @param {string} python @param {NodeJS.ProcessEnv} [variables] @returns {RunScript} */
function scriptRunner(python, variables) {
  const env = { ...process.env, PYTHONUTF8: '1', ...variables };
  return (script, input) =>
    JSON.parse(execFileSync(python, ['-B', join(root, script)], { input, env, encoding: 'utf8', maxBuffer: 2 ** 30 }));
}

/** With pinned versions of pyarrow, a PostgreSQL client and dframeio. @returns {Promise<RunScript>} */
export async function installPython() {
  const prefix = await condaEnvironment('pyarrow', ['python=3.12', 'pip', 'pyarrow=25.0.0', 'psycopg=3.3.3']);
  const python = join(prefix, 'bin/python');
  const extras = join(prefix, fromPypi.join('+'));
  if (!existsSync(extras)) pipInstall(python, ['--no-deps', '--target', extras, ...fromPypi]);
  // dframeio's own folder, since importing the package would import pandas.
  return scriptRunner(python, { PYTHONPATH: `${extras}:${join(extras, 'dframeio')}` });
}

/** With the newest pandas-match-recognize. @returns {Promise<RunScript>} */
export async function installPandasEngine() {
  const python = join(await condaEnvironment('pandas', ['python=3.12', 'pip']), 'bin/python');
  pipInstall(python, ['--upgrade', 'pandas-match-recognize']);
  return scriptRunner(python);
}
