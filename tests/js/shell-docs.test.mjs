// Runs each page's shell examples in turn, on a terminal. A block of `text` right after one is what it must show.
// tests/integration covers the commands that install and build.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/process.mjs';
import { newShell } from './shell.mjs';

for (const page of ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]) {
  const text = readFileSync(join(root, page), 'utf8');
  const shell = newShell();
  for (const { 1: commands, 2: output = '', index } of text.matchAll(
    /^```sh\n(.*?)^```\n+(?:```text\n(.*?)^```)?/gms,
  )) {
    if (/^npm /m.test(commands)) continue;
    test(`the commands at ${page}:${text.slice(0, index).split('\n').length}`, () => {
      const { status, shown } = shell.onTerminal(
        `export npm_config_progress=false npm_config_offline=true npm_config_update_notifier=false\n${commands}`,
      );
      assert.equal(shown, output);
      assert.equal(status !== 0, output.startsWith('error:'));
    });
  }
}
