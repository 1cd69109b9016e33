// Many short partitions, and long runs of close matches, are each read in their own way.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { randomPattern } from './pattern-oracle.mjs';
import { engine, seededRandom } from './support.mjs';

test('many short partitions give together what each gives alone', () => {
  const random = seededRandom(14);
  let rows = 0;
  for (let round = 0; round < 40; round++) {
    const pattern = `(${randomPattern(random, { anchors: true }).text}) A?`;
    const conditions = [...new Set(pattern.match(/[ABC]/g))].map((name) => `${name} AS word <> '${'xyz'[random(3)]}'`);
    const query = engine.prepare(
      `SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k MEASURES MATCH_NUMBER() AS n, CLASSIFIER() AS label
       ALL ROWS PER MATCH PATTERN (${pattern}) DEFINE ${conditions})`,
      { limits: { dfaCacheBytes: random.pick([2000, 1e6]) } },
    );
    const parts = Array.from({ length: 100 }, (_, k) =>
      Array.from({ length: 1 + random(k === 50 ? 900 : 30) }, () => ({ k, word: 'xyz'[random(3)] })),
    );
    const expected = parts.flatMap((t) => query.run({ t }).toArray());
    assert.deepEqual(query.run({ t: parts.flat() }).toArray(), expected, pattern);
    rows += expected.length;
  }
  assert.ok(rows > 10_000, `only ${rows} rows`);
});

test('close matches are those that are found one by one, in a table and a stream, with any size of cache', () => {
  const random = seededRandom(13);
  let matches = 0;
  for (let round = 0; round < 300; round++) {
    const pattern = `${random.pick(['', '', 'A ', '(^ A | B) '])}(${randomPattern(random, { anchors: true }).text})`;
    const conditions = [...new Set(pattern.match(/[ABC]/g))].map((name) => `${name} AS v % 5 <> ${random(5)}`);
    const output = random.pick(['ONE ROW PER MATCH', 'ALL ROWS PER MATCH', 'ALL ROWS PER MATCH WITH UNMATCHED ROWS']);
    const sqlWith = (bound) => `SELECT * FROM t MATCH_RECOGNIZE (
      PARTITION BY k ORDER BY id MEASURES MATCH_NUMBER() AS n, FIRST(id) AS start, CLASSIFIER() AS label, SUM(v) AS total
      ${output} PATTERN (${pattern}) ${bound} DEFINE ${conditions})`;
    const id = Int32Array.from({ length: 300 + random(1500) }, (_, row) => row);
    const [split, repeats] = [random(id.length), random.pick([1, 1, 5, 300])];
    let value = 0;
    const v = id.map(() => {
      if (random(repeats) === 0) value = random(5);
      return value;
    });
    const t = { id, v, k: id.map((row) => (row < split ? 0 : 1)) };
    // A WITHIN that excludes nothing has each match found alone.
    const expected = engine.query(sqlWith('WITHIN 10000'), { t }).toArray();
    const options = { limits: { dfaCacheBytes: random.pick([2000, 1e6, 1e6]) } };
    assert.deepEqual(engine.query(sqlWith(''), { t }, options).toArray(), expected, sqlWith(''));

    const stream = engine.stream(sqlWith(''), options);
    const cut = random(id.length);
    const part = (...range) => Object.fromEntries(Object.entries(t).map(([name, all]) => [name, all.slice(...range)]));
    const streamed = [...stream.push(part(0, cut)), ...stream.push(part(cut)), ...stream.end()];
    assert.deepEqual(
      streamed.toSorted((a, b) => a.k - b.k),
      expected,
      sqlWith(''),
    );
    matches += expected.length;
  }
  assert.ok(matches > 50_000, `only ${matches} rows`);
});
