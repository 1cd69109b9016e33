// The tarball in Node, and under the package checkers.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/process.mjs';
import { expected } from './consumer/exercise.mjs';
import { assertRunsReadme, projectWithTarball } from './installed.mjs';

const project = await projectWithTarball();
const tool = (name, ...args) => project.run(join(root, 'node_modules/.bin', name), ...args);
const installed = (file) => readFileSync(join(project.folder, 'node_modules/rowrex', file), 'utf8');
const evaluated = async (expression, ...flags) =>
  JSON.parse(await project.node(...flags, '--eval', `(async () => console.log(JSON.stringify(${expression})))()`));

/** What Node does before 20.19. */
const withoutRequireOfModules = process.features.require_module ? ['--no-experimental-require-module'] : [];

test("it runs the README's query, with no dependency and no install script", async () => {
  await assertRunsReadme(project);
  const { packages } = JSON.parse(readFileSync(join(project.folder, 'package-lock.json'), 'utf8'));
  assert.deepEqual(Object.keys(packages), ['', 'node_modules/rowrex']);
  assert.equal(packages['node_modules/rowrex'].hasInstallScript, undefined);
});

test('import loads it', async () => {
  assert.deepEqual(await evaluated("await import('./bundled.mjs').then(() => outcome)"), expected);
});

test('require loads it, and errors are instances of either RowrexError', async () => {
  const entries = "{ rowrex: require('rowrex'), io: require('rowrex/io'), worker: require('rowrex/worker') }";
  const errors = `await Promise.all([require('rowrex'), await import('rowrex')].map(async ({ matchRecognize }) => {
    const error = await matchRecognize('SELECT', []).catch((caught) => caught);
    return error instanceof require('rowrex').RowrexError && error instanceof (await import('rowrex')).RowrexError;
  }))`;
  for (const flags of [[], withoutRequireOfModules]) {
    assert.deepEqual(
      await evaluated(`await (await import('./exercise.mjs')).exercise(${entries})`, ...flags),
      expected,
    );
    assert.deepEqual(await evaluated(errors, ...flags), [true, true]);
  }
  const isOneClass = await evaluated("require('rowrex').RowrexError === (await import('rowrex')).RowrexError");
  assert.equal(isOneClass, process.features.require_module ?? false);
});

test('a worker thread loads it', async () => {
  const script =
    "import('./bundled.mjs').then(() => outcome).then((value) => require('worker_threads').parentPort.postMessage(value))";
  const message = `await events.once(new worker_threads.Worker(${JSON.stringify(script)}, { eval: true }), 'message')`;
  assert.deepEqual(await evaluated(message), [expected]);
});

test('bundled for Node by esbuild, it needs no other file', async () => {
  await tool('esbuild', 'bundled.mjs', '--bundle', '--platform=node', '--outfile=server/main.cjs');
  assert.deepEqual(await evaluated("await (require('./server/main.cjs'), outcome)"), expected);
});

test('publint and attw find nothing', async () => {
  assert.match(await tool('publint', project.tarball, '--strict'), /All good/);
  assert.match(await tool('attw', project.tarball, '--exclude-entrypoints', 'rowrex.wasm'), /No problems found/);
});

test('the notices cover what is in the binary and in the bundles', () => {
  const notices = installed('dist/THIRD-PARTY-NOTICES.txt');
  for (const name of ['The ANTLR Project', 'Niels Lohmann', 'Rich Felker']) assert.ok(notices.includes(name), name);
  const bundles = readdirSync(join(project.folder, 'node_modules/rowrex/dist')).filter((name) => name.endsWith('.js'));
  // The bundler names each source file in a comment.
  const libraries = new Set(
    bundles.flatMap((name) => installed(`dist/${name}`).match(/(?<=^\/\/ .*node_modules\/)(@[^/]+\/)?[^/]+/gm) ?? []),
  );
  assert.ok(libraries.has('commander') && libraries.has('hyparquet'));
  for (const name of libraries) assert.match(notices, new RegExp(`^${name} \\d.*\\n=+\\n\\n.`, 'm'));
});
