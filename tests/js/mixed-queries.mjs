// Good and bad calls of every kind, no two with the same text, for seeing whether the heap stays flat.
import assert from 'node:assert/strict';
import { createEngine, RowrexError } from 'rowrex';
import { randomClause, randomRows } from './pattern-oracle.mjs';
import { seededRandom } from './random.mjs';

/** Drops a word, or puts another of the text's words in its place. */
function damaged(random, text) {
  const words = text.split(/ +/);
  words[random(words.length)] = random(2) === 0 ? '' : random.pick(words);
  return words.join(' ');
}

function mixedCalls(engine, random) {
  const t = randomRows(random, 30, 3);
  const clause = () => randomClause(random).sql;
  const hamelin = (n) => `DEF a = FROM t | WHERE v < ${n}; MATCH a+ t AGG n = count() BY k SORT ts | LIMIT 3`;
  const fail = () => {
    throw new Error('on purpose');
  };
  engine.defineFunction('fail', { args: ['double'], returns: 'double', call: fail });
  engine.defineAggregate('total', { args: ['double'], returns: 'double', init: () => 0, step: (sum, x) => sum + x });
  const using = (resource, action) => {
    try {
      action(resource);
    } finally {
      resource.dispose();
    }
  };
  return [
    () => engine.query(clause(), { t }).matches(),
    () => engine.query(clause(), { t }, { limits: { outputRows: 2, backtrackSteps: 20, dfaCacheBytes: 0 } }),
    () => engine.query(damaged(random, clause()), { t }),
    (n) => engine.query(hamelin(n), { t }, { language: 'hamelin' }),
    (n) => engine.query(damaged(random, hamelin(n)), { t }, { language: 'hamelin' }),
    (n) => engine.query(`SELECT k, total(v), array_agg(upper(tags || 'é${n}')) FROM t GROUP BY k ORDER BY 2`, { t }),
    (n) => engine.query(`SELECT regexp_replace(k, 'k${n}|(', :p), ${n} / (v - v) FROM t`, { t }, { params: { p: '' } }),
    (n) => engine.query(`SELECT fail(v + ${n}) FROM t a JOIN t b USING (v)`, { t }),
    (n) => engine.query(`SELECT x, y + ${n} FROM t`, { t: { x: ['a', 'b'], y: [1, 'mixed'] } }),
    (n) => engine.query(`SELECT lpad(k, ${1e6 + n}, 'x') FROM t`, { t }, { timeoutMs: 0 }),
    () => engine.query(clause(), { t }, { onProgress: fail }),
    () => using(engine.table(t), (table) => engine.prepare(clause()).run({ t: table })),
    () =>
      using(engine.stream(clause()), (stream) => [t.slice(9), t.slice(0, random(2))].map((rows) => stream.push(rows))),
    () => random.pick([() => engine.explain(clause(), { t }), () => engine.translate(clause(), { to: 'trino' })])(),
    () => random.pick([() => engine.trace(clause(), { t }, { maxStates: 20 }), () => engine.automata('A+ (B | C)*')])(),
    (n) => engine.filter.toPyarrowDnf(damaged(random, `a > ${n} AND ( b IN ( 1 , 2 ) OR NOT c LIKE 'x%' )`)),
  ];
}

/** The engine's memory after each tenth of the calls, and how many of those failed. */
export async function memoryOverMixedCalls(count) {
  const engine = await createEngine();
  const calls = mixedCalls(engine, seededRandom(3));
  const samples = [];
  let failed = 0;
  for (let n = 1; n <= count; n++) {
    try {
      calls[n % calls.length](n);
    } catch (error) {
      assert.ok(error instanceof RowrexError && error.code !== 'internal_error', error.stack);
      failed++;
    }
    if (n % (count / 10) !== 0) continue;
    // So that the query cache holds the same at each sample.
    for (let i = 0; i < 256; i++) engine.query(`SELECT ${i}`);
    samples.push(engine.memoryUsage());
  }
  return { samples, failed };
}
