// Compares random queries with Trino. ROWREX_SEED and ROWREX_QUERIES choose other and more of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { comparable, engine, queryFailure } from '../js/support.mjs';
import { queryGenerators } from './random-queries.mjs';
import { queryTrino } from './trino.mjs';

const seed = Number(process.env.ROWREX_SEED ?? 1);
const count = Number(process.env.ROWREX_QUERIES ?? 600);
/** Trino spends part of each query waiting. */
const AT_ONCE = 4;
const shares = { matchRecognize: 0.35, windowPattern: 0.25 };

async function compare({ sql, ordered }) {
  const expected = await queryTrino(sql);
  if (expected.error) {
    assert.match(expected.error.message, /AFTER MATCH SKIP/);
    return assert.match(queryFailure(sql).code, /^skip_to_/);
  }
  const result = engine.query(sql);
  assert.deepEqual(comparable(result.toArray().map(Object.values), ordered), comparable(expected.rows, ordered));
}

for (const kind of Object.keys(queryGenerators(seed))) {
  test(`random queries agree with Trino: ${kind}, seed ${seed}`, async () => {
    const generate = queryGenerators(seed)[kind];
    const queries = Array.from({ length: Math.ceil(count * (shares[kind] ?? 0.1)) }, generate).values();
    const failures = [];
    const work = async () => {
      for (const query of queries)
        await compare(query).catch((error) => failures.push(`${query.sql}\n${error.message}`));
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    assert.equal(failures.length, 0, `${failures.length} differ, among them:\n${failures.slice(0, 5).join('\n\n')}`);
  });
}
