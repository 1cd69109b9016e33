// Compares functions, operators, casts and aggregates with Trino, in their values and in where they fail.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listFunctions } from '../../scripts/function-reference.mjs';
import { engine, queryFailure, rowsOf } from '../js/support.mjs';
import { aggregateCalls, aggregateGroups, refusedQueries, scalarCases, singleDepartures } from './function-cases.mjs';
import { queryTrino } from './trino.mjs';

const FAILS = Symbol('fails');

/** Where rowrex means to differ. `applies` gets the expression, its arguments as SQL, and both results. */
const departures = [
  {
    why: 'division by zero is an error for doubles too',
    applies: ({ sql, args, ours }) => /^(a [/%] b|mod)/.test(sql) && / '(0|-0.0)'$/.test(args[1]) && ours === FAILS,
  },
  {
    why: 'a negative shift is an error',
    applies: ({ sql, args, ours }) => sql.includes('_shift') && args[1] === '-1' && ours === FAILS,
  },
  {
    why: 'Trino miscounts when it searches backwards through astral characters',
    applies: ({ sql, args }) => sql === 'strpos(a, b, c)' && args[0].includes('😀') && args[2] < 0,
  },
  {
    why: 'a wrong unit is an error even beside NULL',
    applies: ({ sql, ours, theirs }) => /^date_\w+\(a,/.test(sql) && ours === FAILS && theirs === null,
  },
  {
    why: 'intervals keep microseconds',
    applies: ({ sql, ours, theirs }) =>
      /[*/]/.test(sql) && /\.\d{6}$/.test(String(ours)) && ours.slice(0, -3).replace(/^-(?=[0 :.]+$)/, '') === theirs,
  },
  {
    why: 'CAST reads a number between spaces, and the date of a timestamp',
    applies: ({ sql, args, theirs }) =>
      theirs === FAILS &&
      [
        `CAST(a AS BIGINT)' 12 '`,
        `CAST(a AS DATE)'1969-12-31 23:59:59.999'`,
        `CAST(a AS DATE)'2020-02-29 13:05'`,
      ].includes(sql + args[0]),
  },
  {
    why: "array_intersect keeps the first array's order",
    applies: ({ sql, ours, theirs }) =>
      sql.startsWith('array_intersect') && agree(ours?.toSorted(), theirs?.toSorted(), ''),
  },
  {
    why: 'array_except drops repeats even when the second array is empty',
    applies: ({ sql, args, ours, theirs }) =>
      sql.startsWith('array_except') && args[1] === 'ARRAY[]' && agree(ours, [...new Set(theirs)], ''),
  },
];
const seenDepartures = new Set();

/** Trino pads a time to its type's precision, and names the zone of one that has one. */
const withoutPadding = (text) => text.replace(/(:\d\d)(?:\.0+|(\.\d*?)0*)?(?: UTC)?$/, '$1$2');

function agree(ours, theirs, type) {
  if (Array.isArray(ours) && Array.isArray(theirs))
    return ours.length === theirs.length && ours.every((element, i) => agree(element, theirs[i], type));
  if (ours === null || theirs === null || ours === FAILS || theirs === FAILS) return ours === theirs;
  if (type.includes('timestamp')) return withoutPadding(ours) === withoutPadding(theirs);
  if (typeof ours !== 'number') return ours === theirs;
  const number = Number(theirs); // infinities and NaN come as text
  return (
    ours === number ||
    Object.is(ours, number) ||
    Math.abs(ours - number) <= 1e-13 * Math.min(Math.abs(ours), Math.abs(number))
  );
}

/**
 * Runs the expressions in both engines, and checks each row. All but doubles travel as text, since JSON would round
 * large integers. An array around each value tells NULL from the failure that `guard` catches.
 */
async function compare(expressions, { keys, from, guard = '', describe }) {
  const pairs = expressions.map((expression) => (Array.isArray(expression) ? expression : [expression, expression]));
  const typed = engine.query(`SELECT ${pairs.map(([ours]) => `${guard}(${ours})`)} ${from}`, {});
  const types = typed.columns.map(({ type }) => type);
  const query = (side) => {
    const carrier = (i) => types[i].replace(/(?<=^|\()(?!array|double)[\w ]+/, 'varchar');
    const carried = (sql, i) => (types[i].includes('double') ? sql : `CAST(${sql} AS ${carrier(i)})`);
    return `SELECT ${pairs.map((pair, i) => `${guard}(ARRAY[${carried(pair[side], i)}])`)}, ${keys} ${from} ORDER BY ${keys}`;
  };
  const trino = await queryTrino(query(1));
  assert.equal(trino.error?.message, undefined);
  const rows = rowsOf(query(0), {});
  assert.equal(rows.length, trino.rows.length);

  const differences = [];
  for (const [index, row] of rows.entries()) {
    for (const [i, [sql]] of pairs.entries()) {
      const [ours, theirs] = [row[i], trino.rows[index][i]].map((wrapped) => (wrapped === null ? FAILS : wrapped[0]));
      if (agree(ours, theirs, types[i])) continue;
      const args = describe(row.slice(pairs.length));
      const departure = departures.find(({ applies }) => applies({ sql, args, ours, theirs }));
      const show = (value) =>
        value === FAILS ? 'an error' : typeof value === 'number' ? value : JSON.stringify(value);
      if (departure) seenDepartures.add(departure);
      else differences.push(`${sql} of ${JSON.stringify(args)}: ${show(ours)}, but in Trino ${show(theirs)}`);
    }
  }
  assert.equal(differences.length, 0, `${differences.length} differ:\n${differences.slice(0, 4000).join('\n')}`);
}

for (const [name, [pools, expressions]] of Object.entries(scalarCases)) {
  test(name, () => {
    const tables = pools.map(({ type, values }, i) => {
      const rows = values.map((value, index) => `(${index}, CAST(${value} AS ${type}))`);
      return `(VALUES ${rows}) AS t${i} (i${i}, ${'abcd'[i]})`;
    });
    return compare(expressions, {
      keys: pools.map((_, i) => `i${i}`).join(),
      from: `FROM ${tables.join(' CROSS JOIN ')}`,
      guard: 'try',
      describe: (indices) => indices.map((index, i) => pools[i].values[index]),
    });
  });
}

test('aggregates', () => {
  const double = (value) => `CAST('${value}' AS DOUBLE)`.replace("'null'", 'NULL');
  const rows = aggregateGroups.flatMap((values, group) =>
    values.map((value, i) => `(${group}, ${double(value)}, ${double(values[(i + 1) % values.length])})`),
  );
  const derived = 'CAST(x AS BIGINT) AS n, CAST(CAST(x AS BIGINT) AS VARCHAR) AS t';
  return compare(aggregateCalls, {
    keys: 'g',
    from: `FROM (SELECT g, x, y, ${derived} FROM (VALUES ${rows}) AS v (g, x, y)) GROUP BY g`,
    describe: ([group]) => aggregateGroups[group],
  });
});

test('single departures are as listed', async () => {
  for (const [expression, expected] of singleDepartures) {
    const sql = `SELECT CAST(${expression} AS VARCHAR)`;
    if (expected === undefined) assert.equal(queryFailure(sql, {}).code, 'invalid_argument', sql);
    else assert.equal(rowsOf(sql, {})[0][0], expected, sql);
    assert.notEqual((await queryTrino(sql)).rows?.[0][0], expected, sql);
  }
});

test('both refuse the same queries', async () => {
  for (const sql of refusedQueries) {
    assert.notEqual(queryFailure(sql, {}).code, 'syntax_error', sql);
    assert.ok((await queryTrino(sql)).error, sql);
  }
});

test('every function that both have is compared', async () => {
  const inTrino = new Set((await queryTrino('SHOW FUNCTIONS')).rows.map(([name]) => name));
  const shared = (await listFunctions())
    .flatMap(({ name, aliases }) => [name, ...aliases])
    .filter((name) => inTrino.has(name));
  const expressions = [...Object.values(scalarCases).flatMap(([, list]) => list), ...aggregateCalls];
  const called = new Set(expressions.flatMap((expression) => [expression].flat()[0].match(/\w+(?=\()|current_date/g)));
  assert.ok(shared.length > 100);
  assert.deepEqual(
    shared.filter((name) => !called.has(name)),
    [],
  );
});

test('every listed departure occurs', () => {
  assert.deepEqual(
    departures.filter((departure) => !seenDepartures.has(departure)).map(({ why }) => why),
    [],
  );
});
