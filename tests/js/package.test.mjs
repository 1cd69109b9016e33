// The built package as its users meet it: under TypeScript, and through the example.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { root } from '../../scripts/process.mjs';
import './no-colours.mjs';

test('its types accept the API and refuse its misuse', () => {
  mkdirSync(`${root}build`, { recursive: true });
  writeFileSync(
    `${root}build/usage.ts`,
    `import { createEngine, matchRecognize, RowrexError, type Match, type Table } from 'rowrex';
     interface Tick { price: number }
     const ticks: Tick[] = [{ price: 1 }];
     const rows: { n: number }[] = await matchRecognize<{ n: number }>('', ticks);
     const engine = await createEngine();
     using table: Table = engine.table({ price: new Float64Array(1), name: ['a'] }, { types: { price: 'double' } });
     const matches: Match[] = engine.prepare('').run({ table, ticks }, { a: 1 }).matches();
     engine.defineAggregate('f', { args: ['double'], returns: 'double', init: () => 1, step: (product, x) => product * x });
     const line = (error: unknown): number | undefined => (error instanceof RowrexError ? error.line : undefined);
     // @ts-expect-error
     engine.query('', { ticks }, { timeoutMs: 'soon' });`,
  );
  const flags = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', '--types', ''];
  assert.equal(
    execFileSync(`${root}node_modules/.bin/tsc`, [...flags, 'build/usage.ts'], { cwd: root, encoding: 'utf8' }),
    '',
  );
});

test('the example finds the fall of 2008 in real prices', () => {
  const output = execFileSync(process.execPath, ['examples/v-shape.mjs'], { cwd: root, encoding: 'utf8' });
  assert.match(output, /matches in 560 prices/);
  assert.match(output, /'AMZN' +│ '2008-08-01' +│ \d+ +│ 80\.81 +│ 42\.7 /);
});
