import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { startPlayground } from '../../scripts/playground-server.mjs';
import { root } from '../../scripts/process.mjs';

test('`rowrex playground` serves the page and its notices on loopback, and no other file', async (t) => {
  const { url, stop } = await startPlayground();
  t.after(stop);
  const { hostname, port } = new URL(url);
  assert.equal(hostname, '127.0.0.1');
  const page = await (await fetch(url)).text();
  const script = await fetch(new URL(/src="(.*?)"/.exec(page)[1], url));
  assert.match(script.headers.get('content-type'), /^text\/javascript/);
  await script.text();
  const notices = await (await fetch(`${url}THIRD-PARTY-NOTICES.txt`)).text();
  for (const name of [
    'preact',
    '@codemirror/view',
    'uplot',
    'comlink',
    'Graphviz',
    '@fontsource-variable/inter',
    'musl',
  ])
    assert.match(notices, new RegExp(`^${name}\\b.*\\n=`, 'm'));

  for (const path of ['/../index.js', '/%2e%2e/index.js', '/assets/../../index.js', '/assets']) {
    const [response] = await once(get({ hostname, port, path }), 'response');
    assert.equal(response.resume().statusCode, 404, path);
  }
  const second = spawnSync(process.execPath, [join(root, 'dist/cli.js'), 'playground', '--port', port], {
    encoding: 'utf8',
  });
  assert.equal(second.status, 1);
  assert.match(second.stderr, /--port chooses another.*already in use/);
});
