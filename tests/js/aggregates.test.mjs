// Each aggregate must give the same answer wherever it stands. GROUP BY is checked against plain JavaScript, and the
// other places against GROUP BY.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listFunctions } from '../../scripts/function-reference.mjs';
import { comparable, queryFailure, rowsOf, seededRandom } from './support.mjs';

const random = seededRandom(7);
const t = Array.from({ length: 90 }, (_, id) => ({
  id,
  x: random(8) === 0 ? null : (1 + random(40)) / 4,
  y: ((id * 37) % 97) - 40,
}));

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const products = (a, b) => sum(a.map((value, i) => (value - mean(a)) * (b[i] - mean(b))));
const slope = (x, y) => products(x, y) / products(x, x);
const sorted = (values) => values.toSorted((a, b) => a - b);
const percentile = (values, fraction) =>
  sorted(values)[Math.min(Math.floor(fraction * values.length), values.length - 1)];
const median = (values) => mean(sorted(values).slice((values.length - 1) >> 1, (values.length >> 1) + 1));
const manyFractions = Array.from({ length: 21 }, (_, i) => i / 20);

/** From the x and y of the rows that have an x, and from all rows. `#` stands for a pattern variable's prefix. */
const aggregates = {
  'count(#x)': (x) => x.length,
  'count_if(#x > 5)': (x) => x.filter((value) => value > 5).length,
  'sum(#x)': sum,
  'sum_if(#x, #y > 0)': (x, y) => sum(x.filter((_, i) => y[i] > 0)),
  'avg(#x)': mean,
  'avg_if(#x, #y > 0)': (x, y) => mean(x.filter((_, i) => y[i] > 0)),
  'min(#x)': (x) => Math.min(...x),
  'max(#x)': (x) => Math.max(...x),
  'min_by(#id, #y)': (_x, _y, rows) => rows.toSorted((a, b) => a.y - b.y)[0].id,
  'max_by(#id, #y)': (_x, _y, rows) => rows.toSorted((a, b) => b.y - a.y)[0].id,
  'any_value(#x * 0)': () => 0,
  'bool_and(#x > 1)': (x) => x.every((value) => value > 1),
  'bool_or(#x > 9)': (x) => x.some((value) => value > 9),
  'array_agg(#x)': (_x, _y, rows) => rows.map(({ x }) => x),
  'listagg(#x)': (x) => x.join(''),
  'string_agg(#x)': (x) => x.join(','),
  "string_agg(#x, '|')": (x) => x.join('|'),
  'approx_distinct(#x)': (x) => new Set(x).size,
  'approx_count_distinct(to_char(#x))': (x) => new Set(x).size,
  'var_pop(#x)': (x) => products(x, x) / x.length,
  'var_samp(#x)': (x) => products(x, x) / (x.length - 1),
  'stddev_pop(#x)': (x) => Math.sqrt(products(x, x) / x.length),
  'stddev_samp(#x)': (x) => Math.sqrt(products(x, x) / (x.length - 1)),
  'covar_pop(#y, #x)': (x, y) => products(x, y) / x.length,
  'covar_samp(#y, #x)': (x, y) => products(x, y) / (x.length - 1),
  'corr(#y, #x)': (x, y) => products(x, y) / Math.sqrt(products(x, x) * products(y, y)),
  'regr_slope(#y, #x)': slope,
  'regr_intercept(#y, #x)': (x, y) => mean(y) - slope(x, y) * mean(x),
  'geometric_mean(#x)': (x) => x.reduce((product, value) => product * value) ** (1 / x.length),
  'harmonic_mean(#x)': (x) => 1 / mean(x.map((value) => 1 / value)),
  'median(#x)': median,
  'median(#x - 5)': (x) => median(x) - 5,
  'median(DISTINCT #x)': (x) => median([...new Set(x)]),
  "median(#x * INTERVAL '1' SECOND)": (x) => median(x) * 1000,
  'approx_percentile(#x, 0.9)': (x) => percentile(x, 0.9),
  'approx_percentile(CAST(#y AS BIGINT), 0.25)': (_x, _y, rows) =>
    percentile(
      rows.map(({ y }) => y),
      0.25,
    ),
  [`approx_percentile(#x, ARRAY[${manyFractions.map((fraction) => fraction.toFixed(2))}])`]: (x) =>
    manyFractions.map((fraction) => percentile(x, fraction)),
};

/** Sums in another order differ in their last digits. */
function assertClose(actual, expected, message) {
  assert.equal(actual.length, expected.length, message);
  for (const [i, value] of actual.entries()) {
    if (typeof value === 'number' && typeof expected[i] === 'number')
      assert.ok(Math.abs(value - expected[i]) < 1e-9, `${message}, row ${i}: ${value} is not ${expected[i]}`);
    else assert.deepEqual(value, expected[i], `${message}, row ${i}`);
  }
}

const column = (sql, table = t) => rowsOf(sql, { t: table }).map((row) => row.at(-1));
const matched = (clause) => `SELECT v FROM t MATCH_RECOGNIZE (ORDER BY id ${clause})`;

for (const [template, reference] of Object.entries(aggregates)) {
  const call = template.replaceAll('#', '');
  /** The aggregate of each list of rows, by GROUP BY. */
  const grouped = (lists) =>
    column(
      `SELECT ${call} FROM t GROUP BY g ORDER BY g`,
      lists.flatMap((rows, g) => rows.map((row) => ({ ...row, g }))),
    );

  test(`${call.slice(0, 50)} is the same everywhere`, () => {
    const groups = [t, t.slice(0, 31), t.slice(40, 60)];
    const expected = groups.map((rows) => {
      const present = rows.filter(({ x }) => x !== null);
      return reference(
        present.map(({ x }) => x),
        present.map(({ y }) => y),
        rows,
      );
    });
    assertClose(grouped(groups), expected, 'GROUP BY');

    const running = grouped(t.map((_, id) => t.slice(0, id + 1)));
    const allRows = 'ALL ROWS PER MATCH PATTERN (A+) DEFINE A AS TRUE';
    assertClose(column(matched(`MEASURES RUNNING ${call} AS v ${allRows}`)), running, 'RUNNING');
    assertClose(
      column(matched(`MEASURES FINAL ${call} AS v ${allRows}`)),
      t.map(() => expected[0]),
      'FINAL',
    );

    // The wide frame saves and restores, where the narrow one starts over.
    for (const width of [3, 40]) {
      const frames = grouped(t.map((_, id) => t.slice(Math.max(id - width, 0), id + 2)));
      assertClose(
        column(`SELECT ${call} OVER (ORDER BY id ROWS BETWEEN ${width} PRECEDING AND 1 FOLLOWING) FROM t`),
        frames,
        `${width} PRECEDING`,
      );
    }

    // A takes every row, and then gives them back one by one. B ends the search at the first wrong value, or at row 1.
    const wrong = `${template.replaceAll('#', 'A.')} IS DISTINCT FROM LAST(A.expected)`;
    const withExpected = `(SELECT *, ${call} OVER (ORDER BY id) AS expected FROM t)`;
    const search = `MEASURES B.id AS v PATTERN (^ A+ B) DEFINE B AS ${wrong} OR id = 1`;
    assert.deepEqual(column(matched(search).replace('FROM t', `FROM ${withExpected}`)), [1], 'DEFINE');
  });
}

test('every aggregate is among those cases', async () => {
  const names = (await listFunctions()).filter(({ section }) => /aggregates/i.test(section)).map(({ name }) => name);
  const tested = Object.keys(aggregates).map((call) => call.split('(')[0]);
  assert.deepEqual(names.toSorted(), [...new Set(tested)].filter((name) => name !== 'approx_count_distinct').sort());
});

test('an aggregate in DEFINE takes new rows after it has given some back', () => {
  // Which rows are A's changes with every way to split the run, so rows leave and others come.
  const rows = t.slice(0, 12).map((row) => ({ ...row, x: row.x ?? 0 }));
  const subsets = Array.from({ length: 2 ** 11 }, (_, bits) =>
    rows.slice(0, 11).filter((_, i) => (bits & (1024 >> i)) === 0),
  );
  for (const target of new Set([100, 900, 1500, 2040].map((index) => median(subsets[index].map(({ x }) => x))))) {
    const first = subsets.find((subset) => median(subset.map(({ x }) => x)) === target);
    const sql = matched(`MEASURES array_agg(A.id) AS v PATTERN (^ (A | B){11} C) DEFINE C AS median(A.x) = ${target}`);
    assert.deepEqual(column(sql, rows), [first.map(({ id }) => id)]);
  }
});

test('of no values, counts are 0 and the others NULL', () => {
  const calls = Object.keys(aggregates).map((template) => template.replaceAll('#', ''));
  assert.deepEqual(rowsOf(`SELECT ${calls} FROM t WHERE id < 0`, { t }), [
    calls.map((call) => (/^count|distinct\(/.test(call) ? 0 : null)),
  ]);
});

test('variance keeps its digits far from zero', () => {
  const x = [4, 7, 13, 16].map((value) => 1e12 + value);
  assert.deepEqual(comparable(rowsOf('SELECT variance(x), corr(x, -x) FROM t', { t: { x } })), comparable([[30, -1]]));
});

test('a median neither overflows nor mixes up signs, and takes times', () => {
  assert.deepEqual(column('SELECT median(x) FROM t', { x: [1.7e308, 1.7e308] }), [1.7e308]);
  assert.deepEqual(
    column('SELECT median(x) OVER (ORDER BY id) FROM t', { id: [1, 2, 3, 4], x: [-Infinity, -2, 0, 1] }),
    [-Infinity, -Infinity, -2, -1],
  );
  assert.deepEqual(column('SELECT median(x) FROM t', { x: [new Date(-4000), new Date(2000)] }), [new Date(-1000)]);
});

test('percentiles of a large group are exact, however its values are spread', () => {
  const spreads = [
    (i) => (i * 7919) % 5003,
    (i) => (-1.1) ** (i % 3000),
    (i) => (i % 50 === 0 ? 1e300 : i % 3),
    () => 7,
  ];
  for (const spread of spreads) {
    const x = Array.from({ length: 40_000 }, (_, i) => spread(i));
    const sql = 'SELECT median(x), approx_percentile(x, ARRAY[0, 0.01, 0.99, 1]) FROM t';
    assert.deepEqual(rowsOf(sql, { t: { x } }), [[median(x), [0, 0.01, 0.99, 1].map((part) => percentile(x, part))]]);
  }
});

test('a percentile must be one fraction from 0 to 1', () => {
  assert.match(queryFailure('SELECT approx_percentile(x, 50) FROM t', { t }).message, /from 0 to 1/);
  assert.match(queryFailure('SELECT approx_percentile(x, id / 100) FROM t', { t }).message, /same in all rows/);
});
