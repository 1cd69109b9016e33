// Random MATCH commands, against a plain reading of docs/hamelin.md and against themselves in streams.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { comparable, engine, seededRandom } from './support.mjs';

const MINUTE = 60_000;
const options = { language: 'hamelin' };

// Each choice is its text and its meaning.
const wheres = [
  ['', () => true],
  ["| WHERE kind == 'a'", (row) => row.kind === 'a'],
  ["| WHERE kind == 'b'", (row) => row.kind === 'b'],
  ["| WHERE kind != 'a'", (row) => row.kind !== null && row.kind !== 'a'],
  ['| WHERE id % 3 > 0', (row) => row.id % 3 > 0],
];
const changes = [
  ['', (row) => row],
  ['', (row) => row],
  ['| SET v = v * 10', (row) => ({ ...row, v: row.v * 10 })],
  ['| SELECT timestamp, id, seq, g, v = -v', (row) => ({ ...row, v: -row.v })],
  ['| DROP kind', (row) => row],
  ['| SET g = h', (row) => ({ ...row, g: row.h })],
];
const quantifiers = [
  ['', 1, 1],
  ['', 1, 1],
  ['?', 0, 1],
  ['*', 0, Infinity],
  ['+', 1, Infinity],
  ['{2,3}', 2, 3],
];
const sorts = [
  ['', (row) => +row.timestamp],
  ['SORT timestamp DESC', (row) => -row.timestamp],
  ['SORT seq', (row) => row.seq],
];

function randomTable(random, firstId, minutesApart) {
  return Array.from({ length: 24 }, (_, i) => ({
    timestamp: new Date(minutesApart(i) * MINUTE),
    id: firstId + i,
    seq: i + random(3),
    kind: i === 0 ? 'a' : random.pick(['a', 'a', 'b', 'b', null]),
    g: random(2),
    h: random(2),
    v: 1 + random(5),
  }));
}

function randomQuery(random, { sources, changes, sorts }) {
  const parts = Array.from({ length: 1 + random(3) }, (_, i) => ({
    name: `d${i}`,
    from: random.pick(sources),
    where: random.pick(wheres),
    change: random.pick(changes),
    quantifier: random.pick(quantifiers),
  }));
  const [sort, bound] = [random.pick(sorts), random.pick([Infinity, 2, 5])];
  const text = `${parts.map(({ name, from, where, change }) => `DEF ${name} = FROM ${from} ${where[0]} ${change[0]};`).join('\n')}
    MATCH ${parts.map(({ name, quantifier }) => name + quantifier[0]).join(' ')}
    AGG n = count(), opening = count(d0), total = sum(v), end = last(id) BY g ${sort[0]} ${bound < Infinity ? `WITHIN ${bound}m` : ''}
    | SELECT g, id, v, n, opening, total, end`;
  return { text, parts, keyOf: sort[1], bound };
}

/** A place is an event in a group, with its fields as each part that can take it. */
function placesOf({ parts, keyOf }, tables, g) {
  const places = Object.entries(tables).flatMap(([table, rows]) =>
    rows.map((row) => ({
      row,
      as: parts.map(({ from, where, change }) => {
        const fields = from.includes(table) && where[1](row) ? change[1](row) : undefined;
        return fields?.g === g ? fields : undefined;
      }),
    })),
  );
  return places.filter(({ as }) => as.some(Boolean)).sort((a, b) => keyOf(a.row) - keyOf(b.row));
}

function expectedRows(query, tables) {
  const { parts, bound } = query;
  return [0, 1].flatMap((g) => {
    const places = placesOf(query, tables, g);
    return places.flatMap(({ row: first }, start) => {
      const search = (at, part, count) => {
        if (part === parts.length) return [];
        const [, least, most] = parts[part].quantifier;
        const fields = places[at]?.as[part];
        const fits = fields && count < most && Math.abs(fields.timestamp - first.timestamp) <= bound * MINUTE;
        const rest = fits && search(at + 1, part, count + 1);
        if (rest) return [{ ...fields, part }, ...rest];
        return count >= least && search(at, part + 1, 0);
      };
      const rows = search(start, 0, 0);
      if (!rows?.length) return [];
      const opening = rows.filter(({ part }) => part === 0).length;
      return [
        [g, rows[0].id, rows[0].v, rows.length, opening, rows.reduce((sum, { v }) => sum + v, 0), rows.at(-1).id],
      ];
    });
  });
}

test('MATCH does what its rules say, however the datasets overlap', () => {
  const random = seededRandom(1);
  let matches = 0;
  for (let round = 0; round < 400; round++) {
    // Keys tie within a table, but not between tables, whose order depends on the query.
    const u = randomTable(random, 100, (i) => i + random(3) + 0.5).map((row) => ({ ...row, seq: row.seq + 0.5 }));
    const tables = { t: randomTable(random, 0, (i) => i + random(3)), u };
    const sources = round % 2 === 0 ? [['t']] : [['t'], ['u'], ['t', 'u'], ['u', 't']];
    const query = randomQuery(random, { sources, changes, sorts });
    const rows = engine.query(query.text, tables, options).toArray().map(Object.values);
    assert.deepEqual(comparable(rows), comparable(expectedRows(query, tables)), query.text);
    matches += rows.length;
  }
  assert.ok(matches > 2000);
});

test('a stream gives each group its batch result, however the input is cut', () => {
  const random = seededRandom(2);
  const byGroup = (rows) => rows.toSorted((a, b) => a.g - b.g);
  let matches = 0;
  for (let round = 0; round < 300; round++) {
    const { text } = randomQuery(random, { sources: [['t']], changes: changes.slice(0, -1), sorts });
    const direction = text.includes('DESC') ? -1 : 1;
    const bySeq = text.includes('SORT seq');
    const allowedLateness = bySeq ? 2 : random.pick([undefined, undefined, 2 * MINUTE]);
    const t = randomTable(random, 0, (i) => direction * (Math.floor(i * 0.7) + (allowedLateness ? random(3) : 0)));
    t[1 + random(23)].timestamp = null;
    const stream = engine.stream(text, { ...options, allowedLateness });
    const rows = [];
    for (let at = 0; at < t.length; ) {
      const size = random.pick([1, 1, 2, 7]);
      rows.push(...stream.push(t.slice(at, at + size)));
      at += size;
    }
    rows.push(...stream.end());
    assert.deepEqual(byGroup(rows), byGroup(engine.query(text, { t }, options).toArray()), text);
    matches += rows.length;
  }
  assert.ok(matches > 1000);
});
