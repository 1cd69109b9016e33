// The tarball in Chromium: as it is, and through bundlers that have no configuration.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { launchChromium } from '../../scripts/browser.mjs';
import { expected } from './consumer/exercise.mjs';
import { projectWithTarball } from './installed.mjs';

const STRICT = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";
const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.wasm': 'application/wasm',
};

const { folder } = await projectWithTarball();
const browser = await launchChromium();
after(() => browser.close());

function writePage(place, script, type = 'module') {
  writeFileSync(
    join(folder, place, 'index.html'),
    `<!doctype html><meta charset="utf-8"><script type="${type}" src="${script}"></script>`,
  );
}

async function visit(url, action = () => globalThis.outcome) {
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  // Vite's dev server bundles the package first, however long that takes.
  await page.goto(url, { timeout: 300_000 });
  const outcome = await page.evaluate(action).finally(() => page.close());
  assert.deepEqual(errors, []);
  return outcome;
}

async function serveAndVisit(place, policy, action) {
  const server = createServer(async ({ url }, response) => {
    const body = await readFile(join(folder, place, url)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      'Content-Type': TYPES[extname(url)] ?? '',
      'Content-Security-Policy': policy,
    });
    response.end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return visit(`http://127.0.0.1:${server.address().port}/index.html`, action).finally(() => server.close());
}

test('a plain module script, under a policy without unsafe-eval', async () => {
  writePage('.', '/plain.mjs');
  assert.deepEqual(await serveAndVisit('.', STRICT), expected);
});

test('rowrex/slim fetches its binary, and says when that fails', async () => {
  writePage('.', '/exercise.mjs');
  const outcome = await serveAndVisit('.', STRICT, async () => {
    const { createEngine } = await import('/node_modules/rowrex/dist/slim.js');
    const engine = await createEngine({ wasm: '/node_modules/rowrex/dist/rowrex.wasm' });
    const error = await createEngine({ wasm: '/elsewhere.wasm' }).catch((caught) => caught);
    const largest = Math.max(
      ...performance
        .getEntriesByType('resource')
        .map(({ name, decodedBodySize }) => (name.endsWith('.js') ? decodedBodySize : 0)),
    );
    return { rows: engine.query('SELECT 6 * 7 AS n').toArray(), message: error.message, largest };
  });
  assert.deepEqual(outcome.rows, [{ n: 42 }]);
  assert.match(outcome.message, /elsewhere\.wasm answered with status 404/);
  assert.ok(outcome.largest < 500_000, 'the embedded binary was loaded too');
});

for (const entry of ['bundled.mjs', 'own-worker.mjs']) {
  test(`Vite's dev server, with ${entry}`, async (context) => {
    writePage('.', `/${entry}`);
    const server = await vite.createServer({ root: folder, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
    context.after(() => server.close());
    await server.listen();
    assert.deepEqual(await visit(server.resolvedUrls.local[0]), expected);
  });

  test(`Vite's build, with ${entry}`, async () => {
    writePage('.', `/${entry}`);
    await vite.build({ root: folder, logLevel: 'error' });
    assert.deepEqual(await serveAndVisit('dist', STRICT), expected);
  });

  test(`webpack, with ${entry}`, async () => {
    const stats = await promisify(webpack)({
      context: folder,
      entry: `./${entry}`,
      mode: 'production',
      output: { path: join(folder, 'webpack') },
    });
    const { errors, warnings } = stats.toJson('errors-warnings');
    assert.deepEqual([...errors, ...warnings.filter(({ message }) => !/size limit|performance/.test(message))], []);
    writePage('webpack', '/main.js', 'text/javascript');
    assert.deepEqual(await serveAndVisit('webpack', STRICT), expected);
  });
}

for (const format of ['iife', 'esm']) {
  test(`esbuild, as ${format}`, async () => {
    const options = { entryPoints: ['bundled.mjs'], bundle: true, format, outfile: 'esbuild/main.js' };
    assert.deepEqual((await esbuild.build({ absWorkingDir: folder, ...options })).warnings, []);
    writePage('esbuild', '/main.js', format === 'esm' ? 'module' : 'text/javascript');
    // esbuild copies no worker scripts, so the worker starts from a blob.
    assert.deepEqual(await serveAndVisit('esbuild', `${STRICT}; worker-src 'self' blob:`), expected);
  });
}
