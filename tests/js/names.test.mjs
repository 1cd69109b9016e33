// Names that JavaScript, or rowrex's own objects, have a use for are ordinary names. Each job runs once with such a
// name and once with a plain one of the same length, and the outcomes may differ in nothing else.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { inspect } from 'node:util';
import { tableFromIPC } from 'apache-arrow';
import { readTable, toArrow, toArrowIPC } from 'rowrex/io';
import { createEngine as createWorkerEngine } from 'rowrex/worker';
import { newShell } from './shell.mjs';
import { engine } from './support.mjs';

const NAMES = `__proto__ constructor prototype toString valueOf hasOwnProperty toJSON then length size
  thrown packing numRows content schema batches columns data`.split(/\s+/);

const worker = await createWorkerEngine();
after(() => worker.terminate());

const columns = (name) => ({ [name]: [1, null, 3], v: [7, 8, 9] });
const rows = (name) => [{ [name]: 1, v: 7 }, { v: 8 }, { [name]: 3, v: 9 }];
const clause = (name) => `SELECT * FROM "${name}" MATCH_RECOGNIZE (PARTITION BY "${name}" ORDER BY v
  MEASURES CLASSIFIER() AS label ALL ROWS PER MATCH PATTERN ("${name}"+) DEFINE "${name}" AS v > :${name})`;
const optionsFor = (name) => ({ params: { [name]: 7 }, types: { [name]: 'bigint' } });
const inputs = (name, data = rows(name)) => [clause(name), { [name]: data }, optionsFor(name)];
const contents = (result) => [result.columns, result.toArray(), [...result], result.toColumns()];
const selectAll = (t) => engine.query('SELECT * FROM t', { t });
const read = async (text, options) => contents(selectAll(await readTable(Buffer.from(text), options)));
const codeOf = async (action) => (async () => action())().catch(({ code }) => code);

function jobsOn(runner) {
  return {
    'row objects': async (name) => contents(await runner.query(...inputs(name))),
    'plain columns': async (name) => contents(await runner.query(...inputs(name, columns(name)))),
    'nested fields': async (name) =>
      contents(await runner.query('SELECT * FROM t', { t: rows(name).map((row) => ({ [name]: row })) })),
    'a resident table': async (name) =>
      contents(await runner.query(...inputs(name, await runner.table(rows(name), { types: { [name]: 'double' } })))),
    'a prepared query': async (name) =>
      contents(await (await runner.prepare(clause(name))).run({ [name]: rows(name) }, { [name]: 7 })),
    'matches()': async (name) => (await runner.query(...inputs(name))).matches(),
    explain: async (name) => ({ ...(await runner.explain(...inputs(name))), plan: 'has its keys sorted' }),
    partitions: (name) => runner.partitions(...inputs(name)),
    trace: (name) =>
      runner.trace(clause(name), { [name]: rows(name) }, { ...optionsFor(name), partition: { [name]: 3 } }),
    translate: async (name) =>
      (await runner.translate(clause(name), { to: 'trino', ...optionsFor(name) })).toLowerCase(),
    Hamelin: async (name) =>
      contents(
        await runner.query(`FROM ${name} | SET ${name} = ${name} + 1`, { [name]: rows(name) }, { language: 'hamelin' }),
      ),
    'a filter': (name) => runner.filter.toPyarrowDnf(`${name} > '2024-01-01'`, { types: { [name]: 'date' } }),
    'a stream': async (name) => {
      const late = [];
      const stream = await runner.stream(clause(name), {
        ...optionsFor(name),
        allowedLateness: 0,
        onLate: (row) => late.push(row),
      });
      for (const data of [...rows(name), columns(name), rows(name)]) late.push((await stream.push(data)).toArray());
      return [late, contents(await stream.end())];
    },
    'a name that is absent': (name) =>
      Promise.all(
        [`SELECT "${name}" FROM t`, `SELECT 1 FROM "${name}"`, `SELECT :${name}`].map((sql) =>
          codeOf(() => runner.query(sql, { t: [{ v: 1 }], u: [] })),
        ),
      ),
  };
}

const fileJobs = {
  CSV: (name) => read(`${name},v\n1,7\n,8\n`),
  JSON: (name) => read(JSON.stringify(rows(name))),
  'JSON columns': (name) => read(JSON.stringify(columns(name))),
  'JSON lines with long integers': (name) =>
    read(`{"${name}": 12345678901234567890, "v": {"${name}": "a"}}\n{"v": {"${name}": "b"}, "w": 9007199254740993}\n`),
  Arrow: async (name) => {
    const result = selectAll(rows(name));
    const bytes = await toArrowIPC(result);
    const tables = [await toArrow(result), tableFromIPC(bytes), await readTable(bytes)];
    return tables.map((table) => contents(selectAll(table)));
  },
};

/** With letter case ignored, since translations fold it. */
async function checkOrdinary(job, name) {
  const plain = 'q'.repeat(name.length);
  const shown = async (each) =>
    inspect(await job(each), { depth: null, breakLength: Infinity, compact: true, sorted: false })
      .toLowerCase()
      .replaceAll("['__proto__']:", '__proto__:');
  assert.equal(await shown(name), (await shown(plain)).replaceAll(plain, name.toLowerCase()), name);
}

for (const [place, jobs] of Object.entries({ engine: jobsOn(engine), worker: jobsOn(worker), files: fileJobs })) {
  for (const [title, job] of Object.entries(jobs)) {
    test(`${place}: ${title}`, async () => {
      for (const name of NAMES) await checkOrdinary(job, name);
    });
  }
}

test('the command line', () => {
  const sql = 'SELECT __proto__, :__proto__ AS constructor FROM t';
  const flags = ['--types', '__proto__=varchar', '--param', '__proto__=2', '--format', 'ndjson'];
  const { stdout, stderr } = newShell().run('rowrex', ['query', sql, '-', ...flags], { input: '__proto__,v\n1,7\n' });
  assert.equal(stdout, '{"__proto__":"1","constructor":2}\n', stderr);
});

test('nothing has reached Object.prototype', () => assert.deepEqual(Object.keys(Object.prototype), []));
