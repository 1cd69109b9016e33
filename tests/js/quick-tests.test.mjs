// Plain conditions on the match are computed in their own way. Inside COALESCE they are not, and mean the same.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine } from 'rowrex';
import { randomPattern } from './pattern-oracle.mjs';
import { engine, seededRandom } from './support.mjs';

function randomCondition(random, variables) {
  const variable = () => random.pick(['', 'U.', ...variables.map((name) => `${name}.`)]);
  const column = () => random.pick(['whole', 'real', 'sparse']);
  const leaves = [
    () => `${random(4)}`,
    () => column(),
    () => `PREV(${variable()}${column()}, ${random(3)})`,
    () => `FIRST(${variable()}${column()})`,
    () => `LAST(${variable()}${column()})`,
    () => `(${variable()}${column()} ${random.pick(['* 2', '+ 1', '/ 2'])})`,
    () =>
      `${random.pick(['SUM', 'AVG', 'COUNT', 'MIN', 'MAX'])}(${variable()}${column()}${random.pick(['', '', ' * 0.5', ' - 1'])})`,
    () => `COUNT(${variable()}*)`,
  ];
  const term = (depth) => {
    if (depth === 0 || random(2) === 0) return random.pick(leaves)();
    if (random(5) === 0) return `ABS(${term(depth - 1)})`;
    return `(${term(depth - 1)} ${random.pick(['+', '-', '-', '* 1.5 *', '/ 2 +'])} ${term(depth - 1)})`;
  };
  if (random(8) === 0) return `word ${random.pick(['=', '<>'])} FIRST(${variable()}word)`;
  return `${term(2)} ${random.pick(['<', '<=', '>', '>=', '=', '<>', '<>'])} ${term(1)}`;
}

test('plain conditions give what the same conditions give inside a function, in a table and a stream', () => {
  const random = seededRandom(11);
  let matches = 0;
  for (let round = 0; round < 700; round++) {
    const pattern = randomPattern(random).text;
    const variables = [...new Set(pattern.match(/[ABC]/g))];
    const conditions = variables.map(() =>
      Array.from({ length: 1 + random(2) }, () => randomCondition(random, variables)).join(' AND '),
    );
    const skip = random.pick(['TO NEXT ROW', 'TO NEXT ROW', 'PAST LAST ROW']);
    const bound = random.pick(['', '', 'WITHIN 3']);
    const sqlWith = (wrap) => `SELECT * FROM t MATCH_RECOGNIZE (
      ORDER BY id MEASURES FIRST(id) AS start, ARRAY_AGG(CLASSIFIER()) AS labels AFTER MATCH SKIP ${skip}
      PATTERN (${pattern}) ${bound} SUBSET U = (${variables.slice(0, 2)})
      DEFINE ${variables.map((name, index) => `${name} AS ${wrap(conditions[index])}`)})`;
    const rows = Array.from({ length: 9 }, (_, id) => ({
      id,
      whole: random(4),
      real: random(8) / 2,
      sparse: id > 2 && random(3) === 0 ? null : random(4),
      word: random.pick(['x', 'y', null]),
    }));
    const options = { types: { whole: 'bigint', sparse: 'double', word: 'varchar' } };
    const sql = sqlWith((condition) => condition);
    const wrapped = sqlWith((condition) => `COALESCE(${condition}, FALSE)`);
    const expected = engine.query(wrapped, { t: rows }, options).toArray();
    assert.deepEqual(engine.query(sql, { t: rows }, options).toArray(), expected, sql);
    const stream = engine.stream(sql, options);
    assert.deepEqual([...rows.flatMap((row) => stream.push([row]).toArray()), ...stream.end()], expected, sql);
    matches += expected.filter(({ start }) => start !== null).length;
  }
  assert.ok(matches > 500, `only ${matches} matches`);
});

test('a sum that overflows, or a division by zero, is an error only where its value is needed', () => {
  const run = (define, x) =>
    engine
      .query(`SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (A+ B) DEFINE ${define})`, { t: { x } })
      .toArray();
  const huge = 2n ** 62n;
  assert.throws(() => run('A AS SUM(A.x) > 0', [huge, huge, 1n]), { code: 'overflow' });
  assert.deepEqual(run('B AS SUM(A.x) > 0', [huge, huge, -huge, 1n]), [{ n: 4 }]);
  assert.throws(() => run('B AS A.x / x > 0', [1, 0]), { code: 'division_by_zero' });
  assert.throws(() => run('B AS A.x + 1 > 1 / (x - FIRST(B.x))', [null, 1]), { code: 'division_by_zero' });
  assert.deepEqual(run('B AS A.x / x > 0 AND x > A.x', [1, 0]), []);
});

test('values that a double cannot hold, and NaN and infinity, are compared and summed exactly', () => {
  const random = seededRandom(12);
  const edge = 2n ** 53n;
  const wholes = [
    0n,
    1n,
    -1n,
    edge - 2n,
    edge - 1n,
    edge,
    edge + 1n,
    -edge + 1n,
    -edge - 1n,
    2n ** 62n,
    94906267n,
    null,
  ];
  const reals = ['0', '-0', '1', '1e308', '-1e308', '5e-324', 'Infinity', '-Infinity', 'NaN', null];
  const terms = ['x', 'A.x', 'FIRST(x)', 'x - A.x', 'x + A.x', 'x * A.x', 'A.x + 1', 'SUM(x)', 'MIN(x)', 'MAX(B.x)'];
  const outcomes = new Set();
  for (let round = 0; round < 1500; round++) {
    const isReal = random(2) === 0;
    const choices = Array.from({ length: 3 }, () => random.pick(isReal ? reals : wholes));
    const t = { raw: Array.from({ length: 5 }, () => random.pick(choices)) };
    const right = random.pick([...terms, '0', '1', '9007199254740991', '9007199254740993', 'x / A.x', 'AVG(x)']);
    const condition = `${random.pick(terms)} ${random.pick(['<', '<=', '=', '<>', '>=', '>'])} ${right}`;
    const outcomeOf = (define) => {
      const sql = `SELECT * FROM (SELECT CAST(raw AS ${isReal ? 'double' : 'bigint'}) AS x FROM t) MATCH_RECOGNIZE (
        MEASURES COUNT(*) AS n AFTER MATCH SKIP TO NEXT ROW PATTERN (A B*) DEFINE B AS ${define})`;
      try {
        return engine.query(sql, { t }).toColumns().n.join();
      } catch (error) {
        return error.code;
      }
    };
    const expected = outcomeOf(`COALESCE(${condition}, FALSE)`);
    assert.equal(outcomeOf(condition), expected, `${condition} over ${t.raw}`);
    outcomes.add(expected);
  }
  assert.ok(outcomes.has('overflow') && outcomes.has('division_by_zero') && outcomes.size > 20);
});

test("a user's function or aggregate under a built-in name is the one that a condition calls", async () => {
  const own = await createEngine();
  const t = { x: [1, 2, 3, 4] };
  const lengths = (define) =>
    own.query(`SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (A+) DEFINE A AS ${define})`, { t });
  for (const name of ['sum', 'avg', 'min', 'max']) {
    own.defineAggregate(name, { args: ['double'], returns: 'double', init: () => 10, step: (total) => total + 1 });
    assert.deepEqual(lengths(`${name}(x) <= 12`).toArray(), [{ n: 2 }, { n: 2 }], name);
  }
  own.defineFunction('abs', { args: ['double'], returns: 'double', call: (x) => x * 10 });
  assert.deepEqual(lengths('abs(x - FIRST(x)) <= 10').toArray(), [{ n: 2 }, { n: 2 }]);
});
