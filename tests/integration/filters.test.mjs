// Tries translated filters on a real pyarrow and PostgreSQL. ROWREX_SEED and ROWREX_FILTERS choose other and more of them.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startPostgres } from '../../scripts/postgres.mjs';
import { installPython } from '../../scripts/python.mjs';
import { engine, rowsOf, seededRandom } from '../js/support.mjs';
import { filterGenerator, randomTable, types } from './random-filters.mjs';

const count = Number(process.env.ROWREX_FILTERS ?? 500);
const random = seededRandom(Number(process.env.ROWREX_SEED ?? 1));
const python = await installPython();
const postgres = await startPostgres();
after(postgres.stop);

const { filter } = engine;
const columns = randomTable(random);
const table = engine.table(columns, { types });
const idsWhere = (text) => rowsOf(`SELECT id FROM t WHERE ${text}`, { t: table }).flat();

function encode(key, value) {
  if (this[key] instanceof Date) return { milliseconds: this[key].getTime() };
  if (typeof value === 'bigint') return { bigint: String(value) };
  if (typeof value !== 'number' || (Number.isSafeInteger(value) && !Object.is(value, -0))) return value;
  return { float: Object.is(value, -0) ? '-0' : String(value) };
}

const select = (jobs) =>
  python('tests/integration/backends.py', JSON.stringify({ url: postgres.url, types, columns, jobs }, encode));

function translationsOf(text, options, dnfOptions) {
  const { text: psql, values } = filter.toPsql(text, { ...options, placeholders: true });
  const jobs = [
    { psql: filter.toPsql(text, options), conforming: 'on' },
    { psql: filter.toPsql(text, options), conforming: 'off' },
    { psql, values, conforming: 'on' },
    { expression: filter.toPyarrowExpression(text, options) },
  ];
  try {
    const dnf = filter.toPyarrowDnf(text, dnfOptions);
    const seeksNaN = ([name, op, values]) => name === 'measured' && op === 'in' && values.includes(null);
    if (!dnf?.flat().some(seeksNaN)) return [...jobs, { dnf }];
  } catch (error) {
    assert.match(error.message, /column against column|a LIKE pattern|FALSE without|disjunctive normal form/);
  }
  return [...jobs, { dnf: filter.toPyarrowDnf(text, { ...dnfOptions, superset: true }), superset: true }];
}

/** Gives the jobs with the rows that they selected, after checking those against the engine's. */
function compare(texts, options, dnfOptions = options) {
  const jobs = texts.flatMap((text) => translationsOf(text, options, dnfOptions).map((job) => ({ ...job, text })));
  return select(jobs).map((ids, index) => {
    const job = jobs[index];
    const expected = idsWhere(job.text);
    const message = `${JSON.stringify(job, encode)}\ngave ${ids}\nnot ${expected}`;
    assert.ok(Array.isArray(ids), message);
    assert.deepEqual(job.superset ? ids.filter((id) => expected.includes(id)) : ids, expected, message);
    return { ...job, ids };
  });
}

const textTypes = Object.fromEntries(Object.entries(types).filter(([, type]) => type === 'varchar'));

for (const typed of [true, false]) {
  test(`random filters select the same rows everywhere, ${typed ? 'with' : 'without'} types`, () => {
    const generate = filterGenerator(random, typed);
    const jobs = compare(
      Array.from({ length: count }, () => generate()),
      { types: typed ? types : {} },
      { types: typed ? types : textTypes },
    );
    const exactTuples = jobs.filter(({ dnf, superset }) => dnf && !superset);
    assert.ok(exactTuples.length > count / 2);
    assert.ok(exactTuples.filter(({ ids }) => ids.length > 0 && ids.length < table.numRows).length > count / 3);
  });
}

test('the longest and deepest filters that are translated also run', () => {
  const chain = (length, test, op) => Array.from({ length }, (_, i) => `${test} ${i + 2}`).join(op);
  let nested = 'n = 1';
  for (let i = 0; i < 100; i++) nested = `n = ${i + 3} OR x > 0 AND (${nested})`;
  compare([chain(2000, 'n =', ' OR '), chain(2000, 'n <>', ' AND '), chain(4000, 'n =', ' OR '), nested], {});
});

test('without its type, IS NULL on a text column raises in pyarrow rather than lose rows', () => {
  assert.match(select([{ dnf: filter.toPyarrowDnf('s IS NULL') }])[0], /doesn't match type of values set/);
});

test('a query over what the backends deliver for its pushed filter equals the query over all rows', () => {
  const generate = filterGenerator(random, true);
  const queries = Array.from({ length: count / 5 }, () => {
    const later = random.pick(['`a.b` > 0', 'Flag OR `a.b` IS NULL', 'NOT Flag AND c > 2', '`a.b` = 1 OR c > 2']);
    const text = `SELECT * FROM (SELECT * FROM t WHERE ${generate(1)}) MATCH_RECOGNIZE (
      PARTITION BY \`a.b\`, Flag ORDER BY id MEASURES FIRST(id) AS start, COUNT(*) AS c, LAST(s) AS s
      PATTERN (A B+) DEFINE B AS n >= PREV(n)) WHERE ${later}`;
    return { text, needs: engine.explain(text, { t: table }).tables.t };
  }).filter(({ needs }) => needs.filter !== null);
  assert.ok(queries.length > count / 10);
  const delivered = compare(
    queries.map(({ needs }) => needs.filter),
    { types },
  );
  for (const [index, { ids }] of delivered.entries()) {
    const { text, needs } = queries[Math.floor((index * queries.length) / delivered.length)];
    const part = (make) => Object.fromEntries(needs.columns.map((name) => [name, make(name)]));
    const t = part((name) => ids.map((id) => columns[name][id]));
    assert.deepEqual(rowsOf(text, { t }, { types: part((name) => types[name]) }), rowsOf(text, { t: table }), text);
  }
});

test("the formats are dframeio's, wherever those are right", () => {
  const { pick } = random;
  const numbers = [
    '0',
    '-5',
    '+7',
    '007',
    '1.0',
    '.5',
    '2.',
    '1e3',
    '1E-5',
    '0.0001',
    '1e16',
    '-123456.789e10',
    '-0.0',
  ];
  const name = () => pick(['a', 'a.column', '`b`', '`t.c`', 'Price', 'notes', '_x1', '$y', 'android', 'a.1']);
  const tests = [
    () => `${name()} ${pick(['=', '!=', '<', '<=', '>', '>='])} ${pick([...numbers, name(), name()])}`,
    () => `${name()}${pick(['=', ' != '])}${pick(["'abc'", '"é x"', "''", '\'say "hi"\''])}`,
    () => `${name()} ${pick(['in', 'IN', 'not in'])} (${pick(['1', '1, 2.5,3', '\'a\', "b"'])})`,
    () => `${name()} ${pick(['is null', 'IS NOT NULL'])}`,
  ];
  const one = () => pick(['', '', '', 'NOT ']) + pick(tests)();
  const shapes = [
    '?',
    '(?)',
    '? and ?',
    '? OR ?',
    '? and ? or ?',
    '? or ? AND ? and ?',
    '(? or ?) and (? or ?)',
    '? and (? and ?)',
  ];
  const texts = Array.from({ length: 120 }, () => pick(shapes).replaceAll('?', one));
  let tuples = 0;
  for (const [index, theirs] of python('tests/integration/dframeio_formats.py', JSON.stringify(texts)).entries()) {
    const text = texts[index];
    assert.equal(filter.toPrefixNotation(text), theirs.prefix);
    assert.equal(filter.toPsql(text), theirs.psql);
    // Its tuples for these select the wrong rows.
    if (theirs.dnf === null || /null|not in/i.test(text)) continue;
    assert.equal(JSON.stringify(filter.toPyarrowDnf(text)), JSON.stringify(theirs.dnf), text);
    tuples++;
  }
  assert.ok(tuples > 10);
});
