// The built module has no function names, so this finds out by sabotage which instructions a condition runs on: in a copy
// whose SIMD comparisons are all negated, a condition that uses them holds for just the other rows. Scalar code would
// not notice.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createEngine } from 'rowrex/slim';
import { root } from '../../scripts/process.mjs';
import { functionBodies } from '../../scripts/shrink.mjs';
import { engine, seededRandom } from './support.mjs';

const SIMD_PREFIX = 0xfd;
/** A multiple of any vector's length, so that no row is left to a scalar tail. */
const ROWS = 4096;

/** Each pair of opcodes is a comparison and its negation: < and >=, > and <=, = and <>. */
const KINDS = {
  double: {
    negations: [
      [[0x49], [0x4c]],
      [[0x4a], [0x4b]],
      [[0x47], [0x48]],
    ],
    make: (n) => n + 0.5,
    Values: Float64Array,
  },
  bigint: {
    negations: [
      [
        [0xd8, 1],
        [0xdb, 1],
      ],
      [
        [0xd9, 1],
        [0xda, 1],
      ],
      [
        [0xd6, 1],
        [0xd7, 1],
      ],
    ],
    make: (n) => BigInt(n) << 40n,
    Values: BigInt64Array,
  },
};

/** The prefix's byte also occurs inside numbers. Only where it starts an instruction is 0xff there an unknown one. */
function startsInstruction(wasm, body, at) {
  body[at] = 0xff;
  try {
    new WebAssembly.Module(wasm);
    return false;
  } catch (error) {
    return /invalid opcode/i.test(error.message);
  } finally {
    body[at] = SIMD_PREFIX;
  }
}

function withNegated(negations) {
  const wasm = readFileSync(`${root}dist/rowrex.wasm`);
  const swaps = negations.flatMap((pair) => [pair, pair.toReversed()]);
  for (const body of functionBodies(wasm)) {
    for (let at = body.indexOf(SIMD_PREFIX); at >= 0; at = body.indexOf(SIMD_PREFIX, at + 1)) {
      const swap = swaps.find(([from]) => from.every((byte, index) => body[at + 1 + index] === byte));
      if (swap && startsInstruction(wasm, body, at)) body.set(swap[1], at + 1);
    }
  }
  return createEngine({ wasm });
}

const rowsWhere = (running, condition, t) =>
  running
    .query(`SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (A) DEFINE A AS ${condition})`, { t })
    .matches()
    .map(({ rows }) => rows[0]);

for (const [type, { negations, make, Values }] of Object.entries(KINDS)) {
  test(`row conditions compare values of type ${type} with SIMD instructions`, async () => {
    const sabotaged = await withNegated(negations);
    const random = seededRandom(1);
    const column = () => Values.from({ length: ROWS }, () => make(1 + random(3)));
    const t = { a: column(), b: column() };
    for (const operator of ['<', '<=', '>', '>=', '=', '<>']) {
      const condition = `a ${operator} b`;
      assert.deepEqual(rowsWhere(sabotaged, condition, t), rowsWhere(engine, `NOT (${condition})`, t), condition);
    }
    const rowByRow = 'a < b OR COUNT(*) < 0';
    assert.deepEqual(rowsWhere(sabotaged, rowByRow, t), rowsWhere(engine, rowByRow, t), 'scalar code is unharmed');
  });
}
