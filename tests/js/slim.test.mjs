import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import * as full from 'rowrex';
import * as slim from 'rowrex/slim';

const bytes = readFileSync(createRequire(import.meta.url).resolve('rowrex/rowrex.wasm'));

test('rowrex/slim exports the same classes', () => {
  const { matchRecognize: _, createEngine: _createEngine, ...classes } = full;
  assert.deepEqual({ ...slim }, { ...classes, createEngine: slim.createEngine });
});

test('it takes the binary in every form', async () => {
  const served = (type) => new Response(bytes, { headers: { 'Content-Type': type } });
  const forms = [
    bytes,
    Uint8Array.from(bytes).buffer,
    new WebAssembly.Module(bytes),
    Promise.resolve(served('application/wasm')),
    served('application/octet-stream'),
  ];
  for (const wasm of forms)
    assert.deepEqual((await slim.createEngine({ wasm })).query('SELECT 6 * 7 AS n').toArray(), [{ n: 42 }]);
});

test('what is not its binary is refused', async () => {
  const emptyModule = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
  for (const wasm of [bytes.subarray(0, 1000), emptyModule, new Response('', { status: 404 }), 7])
    await assert.rejects(slim.createEngine({ wasm }), { name: 'RowrexError', code: 'load_failed' });
  await assert.rejects(slim.createEngine(), { code: 'invalid_option' });
});
