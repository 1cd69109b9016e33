import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { readTable } from 'rowrex/io';
import { executable, newShell } from './shell.mjs';
import { engine } from './support.mjs';

const shell = newShell();
const guesses = `SELECT * FROM logins MATCH_RECOGNIZE (
  ORDER BY at MEASURES S.at AS at, COUNT(F.*) AS failures PATTERN (F+ S) DEFINE F AS NOT ok, S AS ok)`;
const follow = (input, ...flags) => shell.run('rowrex', ['query', '--stream', guesses, ...flags], { input });

test('a match is printed while the input is still open, and a closed pipe ends the command', async () => {
  const child = spawn(process.execPath, [executable, 'query', '--stream', guesses, '--format=ndjson']);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  child.stdin.write('{"at":1,"ok":false}\n{"at":2,"ok":true}\n');
  assert.equal((await lines.next()).value, '{"at":2,"failures":1}');
  await once(child.stdout.destroy(), 'close');
  child.stdin.write('{"at":3,"ok":false}\n{"at":4,"ok":true}\n');
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

test('an error ends the command while the input is still open', async () => {
  const child = spawn(process.execPath, [executable, 'query', '--stream', guesses]);
  child.stdin.write('{"at":2,"ok":false}\n{"at":1,"ok":true}\n');
  assert.deepEqual(await once(child, 'exit'), [1, null]);
});

test('over many chunks, each format is one document with the rows of the batch query', async () => {
  const input = `at,ok\n${Array.from({ length: 30_000 }, (_, row) => `${row},${row % 7 === 3}\n`).join('')}`;
  const batch = (format) => shell.run('rowrex', ['query', guesses, '-', `--format=${format}`], { input }).stdout;
  for (const format of ['csv', 'json']) assert.equal(follow(input, `--format=${format}`).stdout, batch(format));
  const arrow = shell.run('rowrex', ['query', '--stream', guesses, '--format=arrow'], {
    input: Buffer.from(input),
    encoding: 'buffer',
  });
  const rows = engine.query('SELECT * FROM t', { t: await readTable(arrow.stdout) }).toArray();
  assert.equal(rows.length, 4286);
  assert.deepEqual(
    rows.map(({ at, failures }) => ({ at: Number(at), failures: Number(failures) })),
    JSON.parse(batch('json')),
  );
  assert.equal(follow('', '--format=json').stdout, '[]\n');
});

test('rows out of order are put in order, set aside or refused', () => {
  const input = 'at,ok\n2024-03-10 10:00,false\n2024-03-10 10:09,true\n2024-03-10 10:05,false\n';
  assert.equal(follow(input, '--allowed-lateness=5m').stdout, 'at,failures\n2024-03-10T10:09:00.000Z,2\n');
  assert.equal(follow(input, '--late-rows=late.jsonl').stdout, 'at,failures\n2024-03-10T10:09:00.000Z,1\n');
  assert.equal(
    readFileSync(join(shell.folder, 'late.jsonl'), 'utf8'),
    '{"at":"2024-03-10T10:05:00.000Z","ok":false}\n',
  );
  const { status, stdout, stderr } = follow(input, '--format=json');
  assert.match(stderr, /--allowed-lateness/);
  assert.equal(status, 1);
  assert.throws(() => JSON.parse(stdout), SyntaxError);
});

test('a long input passes through a small heap', () => {
  const rows = `(echo at,ok; seq 2000000 | sed -E 's/0$/&,true/; t; s/$/,false/')`;
  const { stdout, stderr } = shell.run('bash', ['-c', `${rows} | rowrex query --stream '${guesses}' | tail -n 1`], {
    env: { NODE_OPTIONS: '--max-old-space-size=32' },
  });
  assert.deepEqual([stdout, stderr], ['2000000,9\n', '']);
});
