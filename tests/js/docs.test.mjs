// Runs every example in the README and the docs. A block of `text`, or a table, right after one is what it must give.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/process.mjs';
import './no-colours.mjs';
import { engine } from './support.mjs';

const show = (value) =>
  value instanceof Date ? value.toISOString().replace('T00:00:00.000Z', '') : String(value ?? 'NULL');
const cellsOf = (line) =>
  line
    .split(/(?<!\\)\|/)
    .slice(1, -1)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));

for (const page of ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]) {
  const text = readFileSync(join(root, page), 'utf8');
  for (const { 1: language, 2: code, 3: output, 4: table, index } of text.matchAll(
    /^```(js|sql)\n(.*?)^```\n+(?:```text\n(.*?)^```|((?:\|[^\n]*\n)+))?/gms,
  )) {
    test(`the example at ${page}:${text.slice(0, index).split('\n').length}`, () => {
      if (language === 'js') {
        const printed = execFileSync(process.execPath, ['--input-type=module'], {
          input: code,
          cwd: root,
          encoding: 'utf8',
        });
        assert.equal(printed, output ?? '');
        return;
      }
      const result = engine.query(code);
      if (!table) return assert.ok(result.columns.length > 0);
      const [header, , ...rows] = table.trim().split('\n').map(cellsOf);
      assert.deepEqual(
        [result.columns.map(({ name }) => name), ...result.toArray().map((row) => Object.values(row).map(show))],
        [header, ...rows],
      );
    });
  }
  test(`the links in ${page} lead to files`, () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([\w./-]+)(?:#[\w-]*)?\)/g)].map(([, target]) => target);
    assert.deepEqual(
      targets.filter((target) => !existsSync(join(root, dirname(page), target))),
      [],
    );
  });
}
