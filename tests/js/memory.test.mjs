// What happens when the heap is full, on engines with a small one. tests/integration/memory.test.mjs fills all 4 GiB.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine } from 'rowrex';
import { createEngine as createWorkerEngine } from 'rowrex/worker';
import { memoryOverMixedCalls } from './mixed-queries.mjs';
import { failure, seededRandom } from './support.mjs';

const MIB = 2 ** 20;
const doubles = (mebibytes) => new Float64Array((mebibytes * MIB) / 8);
const small = () => createEngine({ memoryMiB: 32 });

function checkOutOfMemory(error) {
  assert.deepEqual([error.phase, error.code], ['limit', 'out_of_memory'], error.message);
  assert.match(error.message, /32 MiB.*engine\.stream.*Trino/);
}

test('running out of memory is an error that frees what was taken, and the engine answers the next query', async () => {
  const engine = await small();
  const t = { x: doubles(4).map((_, i) => i) };
  engine.defineFunction('long', { args: [], returns: 'varchar', call: () => 'x'.repeat(40 * MIB) });
  const jobs = {
    'copying in': () => engine.query('SELECT SUM(x) FROM t', { t: { x: doubles(40) } }),
    texts: () => engine.query('SELECT MAX(s) FROM t', { t: { s: ['a', 'b', 'c'].map((c) => c.repeat(12 * MIB)) } }),
    'a table': () => engine.table({ x: doubles(14), y: doubles(14) }),
    'a join': () => engine.query('SELECT 1 FROM t a JOIN t b ON a.x < b.x', { t }),
    'an expression under try': () => engine.query("SELECT try(lpad('', 50000000, 'x'))"),
    'handing over the result': () =>
      engine.query(`SELECT ${Array(9).fill('ts')} FROM t`, { t: { ts: t.x } }, { types: { ts: 'timestamp' } }),
    "a function's result": () => engine.query('SELECT long()'),
    "a column's name": () => engine.query('SELECT 1 FROM t', { t: { ['x'.repeat(40 * MIB)]: [1] } }),
    parsing: () => engine.query(`SELECT ${Array(300_000).fill(1)}`),
  };
  for (const [name, job] of Object.entries(jobs)) {
    checkOutOfMemory(failure(job));
    const { usedBytes } = engine.memoryUsage();
    checkOutOfMemory(failure(job));
    assert.ok(engine.memoryUsage().usedBytes <= usedBytes + 1000, name);
    assert.deepEqual(engine.query('SELECT MAX(x) AS x FROM t', { t }).toArray(), [{ x: t.x.length - 1 }], name);
  }
});

test('wherever in a query the memory ends, the outcome is that error or the whole result', async () => {
  const engine = await small();
  const rows = 3000;
  const t = {
    k: Array.from({ length: rows }, (_, i) => `key ${i % 97}`),
    x: Array.from({ length: rows }, (_, i) => (i * 37) % 101),
  };
  const sql = (n) => `SELECT k, array_agg(path ORDER BY n) AS paths FROM t MATCH_RECOGNIZE (PARTITION BY k
    MEASURES LISTAGG(CLASSIFIER()) AS path, MATCH_NUMBER() AS n PATTERN (A B+ C?)
    DEFINE B AS x > A.x, C AS upper(k) <> 'é') GROUP BY k ORDER BY k LIMIT ${1000 + n}`;
  const expected = engine.query(sql(0), { t }).toArray();
  const fillers = [];
  for (const bytes of [MIB, 4096]) {
    const error = failure(() => {
      for (;;) fillers.push(engine.table({ x: new Float64Array(bytes / 8) }));
    });
    checkOutOfMemory(error);
    if (bytes === MIB) fillers.pop().dispose();
  }
  const seen = { whole: 0, refused: 0 };
  for (let n = 1; seen.whole < 5; n++) {
    try {
      assert.deepEqual(engine.query(sql(n), { t }).toArray(), expected);
      seen.whole++;
    } catch (error) {
      checkOutOfMemory(error);
      seen.refused++;
    }
    fillers.pop().dispose();
  }
  assert.ok(seen.refused > 20, `${seen.refused}`);
});

test('a stream that runs out of memory ends, and gives its memory back', async () => {
  const engine = await small();
  const stream = engine.stream('SELECT * FROM t MATCH_RECOGNIZE (MEASURES SUM(x) AS total PATTERN (A+))');
  checkOutOfMemory(
    failure(() => {
      for (;;) stream.push({ x: doubles(1) });
    }),
  );
  checkOutOfMemory(failure(() => stream.end()));
  assert.equal(engine.table({ x: doubles(16) }).numRows, 2 * MIB);
});

test('what the parser learns from ever-new nestings stays small, within one query and across many', async () => {
  const engine = await small();
  const random = seededRandom(5);
  const forms = ['(#)', 'lower(#)', "coalesce(#, 'b')", "(# || '')", 'CAST(# AS VARCHAR)', 'CASE WHEN true THEN # END'];
  const nested = (depth) => (depth === 0 ? "'a'" : random.pick(forms).replace('#', nested(depth - 1)));
  const expressions = () => Array.from({ length: 250 }, () => `substring(${nested(8)}, 1)`);
  for (const sql of [expressions().join(', '), ...expressions()])
    assert.deepEqual(new Set(Object.values(engine.query(`SELECT ${sql}`).toArray()[0])), new Set('a'));
});

test('memoryUsage counts a table until it is disposed of', async () => {
  const engine = await small();
  const before = engine.memoryUsage().usedBytes;
  const usedMiB = () => Math.round((engine.memoryUsage().usedBytes - before) / MIB);
  const table = engine.table({ x: doubles(8) });
  assert.equal(usedMiB(), 8);
  table.dispose();
  assert.equal(usedMiB(), 0);
  assert.ok(engine.memoryUsage().heapBytes > 8 * MIB);
});

test("the limit is checked, and holds for a worker's engine too", async () => {
  for (const memoryMiB of [0, 15, 4097, 20.5, '64'])
    await assert.rejects(createEngine({ memoryMiB }), { code: 'invalid_option' });
  const engine = await createWorkerEngine({ memoryMiB: 32 });
  checkOutOfMemory(await engine.table({ x: doubles(40) }).catch((error) => error));
  assert.ok((await engine.memoryUsage()).usedBytes < 8 * MIB);
  engine.terminate();
});

test('mixed good and bad calls leave the heap flat', async (t) => {
  const calls = Number(process.env.ROWREX_MIXED_CALLS ?? 3200);
  const { samples, failed } = await memoryOverMixedCalls(calls);
  t.diagnostic(
    `${failed} failed; used ${samples.map(({ usedBytes }) => usedBytes)}; heap ${samples.map(({ heapBytes }) => heapBytes)}`,
  );
  assert.ok(failed > calls / 4 && failed < (calls * 3) / 4);
  assert.ok(samples[9].usedBytes - samples[4].usedBytes < 100_000);
  assert.equal(samples[9].heapBytes, samples[4].heapBytes);
});
