// Projects outside the checkout that have installed the package.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { root } from '../../scripts/process.mjs';
import '../js/no-colours.mjs';

/** A project with the files of consumer/, which is removed when the tests end. */
export function newProject() {
  const folder = mkdtempSync(join(tmpdir(), 'rowrex-consumer-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  cpSync(join(root, 'tests/integration/consumer'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  const run = async (command, ...args) => {
    const { stdout } = await promisify(execFile)(command, args, { cwd: folder, maxBuffer: 1 << 26 }).catch((error) =>
      assert.fail(`${error.message}\n${error.stdout}`),
    );
    return stdout;
  };
  return { folder, run, node: (...args) => run(process.execPath, ...args) };
}

export async function projectWithTarball() {
  const project = newProject();
  // dist/ is built, and other tests are using it. npm 10 runs `prepare` despite --ignore-scripts, but not with this shell.
  const name = await project.run('npm', 'pack', '--silent', '--script-shell=true', root);
  const tarball = join(project.folder, name.trim());
  await project.run('npm', 'install', '--offline', '--no-audit', tarball);
  return { ...project, tarball };
}

export async function assertRunsReadme(project) {
  const [, code, output] = readFileSync(join(root, 'README.md'), 'utf8').match(/```js\n(.*?)```\s+```text\n(.*?)```/s);
  assert.equal(await project.node('--input-type=module', '--eval', code), output);
  writeFileSync(join(project.folder, 'prices.csv'), 'price\n8\n7\n');
  assert.equal(
    await project.run('npx', '--offline', 'rowrex', 'query', 'SELECT MIN(price) AS low FROM t', 'prices.csv'),
    'low\n7\n',
  );
}
