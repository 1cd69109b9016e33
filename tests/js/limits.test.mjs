// Limits and timeouts, in a process with little memory that is ended if it hangs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { endless, pastLimits } from '../../bench/stress-cases.mjs';
import { engine, evaluate, failure, queryFailure } from './support.mjs';

const script = fileURLToPath(new URL('capped-jobs.mjs', import.meta.url));
const child = spawnSync(process.execPath, ['--max-old-space-size=256', script], { encoding: 'utf8', timeout: 180_000 });
const outcomes = (child.stdout.match(/.+/g) ?? []).map((line) => JSON.parse(line));

function checkRefused(name, expectedCode) {
  const outcome = outcomes.find((each) => each.name === name);
  assert.ok(outcome, `the process ended early: ${child.error ?? child.stderr}`);
  assert.deepEqual([outcome.phase, outcome.code, outcome.next], ['limit', expectedCode, 2], outcome.message);
  assert.ok(outcome.message.length < 600, outcome.message);
}

for (const [name, [code]] of Object.entries(pastLimits))
  test(`past the limit: ${name}`, () => checkRefused(name, code));
for (const name of Object.keys(endless)) test(`a timeout stops: ${name}`, () => checkRefused(name, 'timeout'));

test('every error code on the page of limits is tried', () => {
  const page = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
  const stated = new Set(Array.from(page.matchAll(/\| `(\w+)` \|$/gm), ([, code]) => code));
  const elsewhere = ['out_of_memory', 'file_too_large', 'aborted', 'word_too_long'];
  assert.deepEqual(new Set([...outcomes.map(({ code }) => code), ...elsewhere]), stated);
});

test('compiling counts towards the timeout, and what it leaves unfinished is not cached', () => {
  const sql = `SELECT 7 IN (${Array.from({ length: 20_000 }, (_, i) => i)}) AS found`;
  assert.equal(queryFailure(sql, {}, { timeoutMs: 0 }).code, 'timeout');
  assert.deepEqual(engine.query(sql).toArray(), [{ found: true }]);
});

test('what a timeout leaves of a long parse is freed by later ones', () => {
  const sql = `SELECT 1 IN (${'1,'.repeat(400_000)}1)`;
  const usedAfter = (action) => {
    action();
    return engine.memoryUsage().usedBytes;
  };
  const parseAnother = (n) => () => engine.query(`SELECT ${n} AS parsed_without_a_timeout`, {});
  const before = usedAfter(parseAnother(1));
  for (const timeoutMs of [300, 600]) assert.equal(queryFailure(sql, {}, { timeoutMs }).code, 'timeout');
  assert.ok(usedAfter(parseAnother(2)) - before < 2 ** 20);
});

test("a query's timeout does not reach what its functions do with the engine", () => {
  const sizes = [];
  function call() {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
    return sizes.push(engine.table({ s: Array.from({ length: 50_000 }, (_, i) => `s${i}`) }).columns.length);
  }
  engine.defineFunction('loads', { args: [], returns: 'bigint', call });
  assert.equal(
    queryFailure('SELECT loads() + x FROM t', { t: { x: new Int32Array(1e5) } }, { timeoutMs: 500 }).code,
    'timeout',
  );
  assert.deepEqual(sizes, [1]);
});

test('a step of a stream that runs out of time leaves the stream as it was', () => {
  const stream = engine.stream(
    `SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (A+ B) DEFINE A AS regexp_like(s, '^(a+)+$'))`,
    { timeoutMs: 500 },
  );
  stream.push({ s: ['a', 'aa'] });
  assert.equal(failure(() => stream.push({ s: ['a', `${'a'.repeat(60)}!`] })).code, 'timeout');
  assert.deepEqual(stream.push({ s: ['a', 'b'] }).toArray(), [{ n: 4 }]);
});

test('searches in a text give the same across the windows that they are cut into', () => {
  const window = 2 ** 20 / 4;
  for (const place of [window - 2, window - 1, window, window + 1, window + 2, window + 3]) {
    const text = `lpad('abc', ${place + 2}, 'ab') || lpad('', ${place - 3}, 'b')`;
    assert.deepEqual(evaluate(`ARRAY[strpos(${text}, 'abc'), strpos(${text}, 'abc', -1), strpos(${text}, 'abc', 2)]`), [
      place,
      place,
      0,
    ]);
  }
});
