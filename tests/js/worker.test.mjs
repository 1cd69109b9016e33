import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { RowrexError } from 'rowrex';
import { readTable, toArrow, toArrowIPC } from 'rowrex/io';
import { createEngine, matchRecognize } from 'rowrex/worker';
import { root } from '../../scripts/process.mjs';
import './no-colours.mjs';
import { engine as local, queryFailure } from './support.mjs';

const engine = await createEngine();

const dips = `SELECT * FROM t MATCH_RECOGNIZE (
  ORDER BY at MEASURES S.at AS began, LAST(D.id) AS id, COUNT(*) AS n PATTERN (S D+) DEFINE D AS price.usd < PREV(price.usd))`;
const ticks = [5, 4, 3, 6, 2].map((usd, day) => ({
  at: new Date(day * 864e5),
  id: 2n ** 60n + BigInt(day),
  price: { usd },
}));

/** Searches for hours: no row completes a match, and the sum gives the matcher nothing to remember. */
const endless = [
  'SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN ((A | B)+ C) DEFINE C AS SUM(A.x) < 0)',
  { t: { x: Array.from({ length: 60 }, (_, row) => 2 ** row) } },
];
const unlimited = { limits: { backtrackSteps: 2 ** 60 } };

/** Aborts a search that is known to be running. */
async function abortRunningSearch(target = engine) {
  const controller = new AbortController();
  const options = { ...unlimited, signal: controller.signal, onProgress: () => controller.abort('enough') };
  await assert.rejects(target.query(...endless, options), { name: 'RowrexError', code: 'aborted', cause: 'enough' });
}

test('results are those of the engine on this thread', async () => {
  const [remote, expected] = [await engine.query(dips, { t: ticks }), local.query(dips, { t: ticks })];
  assert.equal(remote.numRows, 2);
  for (const view of ['toArray', 'toColumns', 'matches']) assert.deepEqual(remote[view](), expected[view]());
  assert.deepEqual(remote.columns, expected.columns);
  assert.deepEqual(await matchRecognize(dips, ticks), expected.toArray());
});

test('errors are those of the engine on this thread', async () => {
  const cases = [
    ['SELECT prise FROM t', { t: [{ price: 1 }] }],
    ['SELECT x FROM t', { t: [{ x: 1 }, { x: 'a' }] }],
    ['SELECT x FROM t', { t: [new Map()] }],
    ['SELECT 1 / 0'],
    ['SELECT 1', []],
    ['SELECT 1', {}, { timeout: 1 }],
    [7],
  ];
  for (const args of cases) {
    const error = await engine.query(...args).catch((caught) => caught);
    assert.ok(error instanceof RowrexError);
    assert.deepEqual(error, queryFailure(...args));
  }
  await assert.rejects(engine.query('SELECT 1', { t: [{ x: Symbol() }] }), { code: 'invalid_data' });
});

test('the methods that run nothing answer as on this thread', async () => {
  assert.deepEqual(await engine.explain(dips, { t: await engine.table(ticks) }), local.explain(dips, { t: ticks }));
  const translated = local.translate(dips, { to: 'trino', tables: { t: ticks } });
  for (const t of [ticks, await engine.table(ticks)])
    assert.equal(await engine.translate(dips, { to: 'trino', tables: { t } }), translated);
  const refresh = ['MATCH t+ WITHIN 5m', { language: 'hamelin', changed: { from: new Date(0), to: new Date(9) } }];
  assert.deepEqual(await engine.planRefresh(...refresh), local.planRefresh(...refresh));
  const filter = "id > 9007199254740993 or day = DATE '2024-03-10'";
  for (const method of ['toPrefixNotation', 'toPyarrowDnf', 'toPyarrowExpression', 'toPsql'])
    assert.deepEqual(await engine.filter[method](filter), local.filter[method](filter));
});

test('it has every method of an engine', () => {
  const methodsOf = (object) => Object.getOwnPropertyNames(Object.getPrototypeOf(object));
  assert.deepEqual(
    methodsOf(local).filter((name) => !(name in engine)),
    [],
  );
  assert.deepEqual(
    methodsOf(local.filter).filter((name) => !(name in engine.filter)),
    [],
  );
});

test('calls run in order, each on the data as it was at the call', async () => {
  const x = [0];
  const calls = [1, 2, 3].map((value) => engine.query('SELECT x FROM t', { t: { x: x.fill(value) } }));
  x.fill(9);
  assert.deepEqual(
    (await Promise.all(calls)).map((result) => result.toArray()[0].x),
    [1, 2, 3],
  );
});

test('progress arrives, and throwing from it cancels the query', async () => {
  const seen = [];
  await engine.query(dips, { t: ticks }, { onProgress: (progress) => seen.push(progress) });
  assert.deepEqual(seen.at(-1), { rowsDone: 5, rowsTotal: 5 });
  const cause = new Error('stop');
  const onProgress = () => {
    throw cause;
  };
  await assert.rejects(engine.query(...endless, { ...unlimited, onProgress }), { code: 'function_failed', cause });
  assert.equal((await engine.query(dips, { t: ticks })).numRows, 2);
});

test('tables, prepared queries, functions and waiting calls outlive an abort', async () => {
  const x = [1, 2, 3];
  const table = await engine.table({ x });
  x.fill(0);
  assert.deepEqual([table.numRows, table.columns], [3, [{ name: 'x', type: 'double' }]]);
  await engine.defineFunction('half', { args: ['double'], returns: 'double', call: (value) => value / 2 });
  const prepared = await engine.prepare('SELECT SUM(half(x)) + :a + :b AS n FROM t', { params: { a: 10 } });
  for (let round = 0; round < 2; round++) {
    const [, waited] = await Promise.all([abortRunningSearch(), prepared.run({ t: table }, { b: 100 })]);
    assert.deepEqual(waited.toArray(), [{ n: 113 }]);
  }
  assert.deepEqual(await matchRecognize('SELECT half(MAX(x)) AS n FROM any_name', table), [{ n: 1.5 }]);
  const last = prepared.run({ t: table }, { b: 0 });
  table.dispose();
  assert.deepEqual((await last).toArray(), [{ n: 13 }]);
  await assert.rejects(prepared.run({ t: table }), { code: 'table_disposed' });
});

test('a stream works by steps, as an iterable and as a pipe', async () => {
  const expected = local.query(dips, { t: ticks }).toArray();
  const late = [];
  const stream = await engine.stream(dips, { onLate: (row) => late.push(row) });
  const steps = [stream.push(ticks.slice(0, 3)), stream.push(ticks.slice(3)), stream.push(ticks[0]), stream.end()];
  assert.deepEqual(
    (await Promise.all(steps)).map((result) => result.toArray()),
    [[], [expected[0]], [], [expected[1]]],
  );
  assert.deepEqual(late, [ticks[0]]);
  await assert.rejects(stream.push(ticks), { code: 'stream_ended' });

  const outputs = [
    (await engine.stream(dips)).transform(ticks),
    Readable.toWeb(Readable.from(ticks)).pipeThrough(await engine.stream(dips)),
  ];
  for (const output of outputs) assert.deepEqual(await Readable.from(output).toArray(), expected);

  const bounded = await engine.stream(dips.replace('D+)', "D+) WITHIN INTERVAL '3' DAY"));
  assert.equal((await bounded.push(ticks.slice(0, 3))).numRows, 0);
  assert.deepEqual((await bounded.advanceTo(new Date(9 * 864e5))).toArray(), [expected[0]]);
});

test('a stream does not go on without the rows that an abort cost it', async () => {
  const stream = await engine.stream(dips);
  await stream.push(ticks.slice(0, 2));
  await abortRunningSearch();
  await assert.rejects(stream.push(ticks.slice(2)), { code: 'stream_lost' });
  await engine.query('SELECT 1');
  await assert.rejects(stream.end(), { code: 'stream_lost' });
});

test('Arrow tables and files cross to the worker', async () => {
  const all = local.query('SELECT * FROM t', { t: ticks });
  for (const data of [await toArrow(all), await readTable(await toArrowIPC(all))])
    assert.deepEqual(await matchRecognize('SELECT * FROM t', data), all.toArray());
});

test('aborting a call that has not begun disturbs no other', async () => {
  const controller = new AbortController();
  const running = engine.query(dips, { t: ticks });
  const waiting = engine.query(...endless, { ...unlimited, signal: controller.signal });
  controller.abort();
  await assert.rejects(waiting, { code: 'aborted' });
  assert.equal((await running).numRows, 2);
  await assert.rejects(engine.query('SELECT 1', {}, { signal: controller.signal }), { code: 'aborted' });
});

test('a table serves only its own engine, and a terminated engine nobody', async () => {
  const other = await createEngine();
  for (const t of [await other.table(ticks), local.table(ticks)])
    await assert.rejects(engine.query(dips, { t }), { code: 'foreign_table' });
  const open = [other.query(...endless, unlimited), other.query('SELECT 1')];
  other.terminate();
  await Promise.all(
    [...open, other.query('SELECT 1')].map((call) => assert.rejects(call, { code: 'engine_terminated' })),
  );
});

test('functions travel as text or as a module, and say so when they cannot', async () => {
  await engine.defineAggregate('product', {
    args: ['double'],
    returns: 'double',
    init: () => 1,
    step(product, x) {
      return product * x;
    },
  });
  const module = "const k = 3; export const triple = { args: ['double'], returns: 'double', call: (x) => k * x };";
  await engine.defineFunction('triple', new URL(`data:text/javascript,${module}`));
  const result = await engine.query('SELECT product(triple(x)) AS n FROM t', { t: { x: [1, 2] } });
  assert.deepEqual(result.toArray(), [{ n: 18 }]);

  const signature = { args: [], returns: 'double' };
  await engine.defineFunction('enclosing', { ...signature, call: () => ticks.length });
  await assert.rejects(engine.query('SELECT enclosing()'), /ticks is not defined/);
  await assert.rejects(engine.defineFunction('native', { ...signature, call: Math.random }), /export its definition/);
  await assert.rejects(engine.defineFunction('bare', signature), /`call` must be a function/);
});

test('Node waits for an open call, and not for an idle engine', () => {
  const input = `import { createEngine } from 'rowrex/worker';
    createEngine().then((engine) => engine.query('SELECT 6 * 7 AS n')).then((result) => console.log(result.toArray()[0].n));`;
  assert.equal(execFileSync(process.execPath, ['--input-type=module'], { input, cwd: root, encoding: 'utf8' }), '42\n');
});
