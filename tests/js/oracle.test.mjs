// Generated clauses, with every option, against the backtracker of pattern-oracle.mjs. ROWREX_ORACLE_QUERIES sets how many.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { attempt, byKey, randomPattern, randomRows } from './pattern-oracle.mjs';
import { queryFailure, rowsOf, seededRandom } from './support.mjs';

const QUERIES = Number(process.env.ROWREX_ORACLE_QUERIES ?? 2000);

/** Conditions on the rows of a variable `X`. Each gets their values so far, and the tested row's value. */
const labelConditions = [
  ['COUNT(X.*) < 3', (values) => values.length < 3],
  ['v >= X.v', (values, v) => v >= values.at(-1)],
  ['v IS DISTINCT FROM FIRST(X.v)', (values, v) => v !== values[0]],
  ['v IS DISTINCT FROM LAST(X.v, 1)', (values, v) => v !== values.at(-2)],
  ['COALESCE(SUM(X.v), 0) % 4 <> 3', (values) => values.reduce((sum, v) => sum + v, 0) % 4 !== 3],
  ['COALESCE(MAX(X.v) - MIN(X.v), 0) < 3', (values) => Math.max(...values) - Math.min(...values) < 3],
];

function withLabelCondition(random, name, condition, variables) {
  const [sql, holds] = random.pick(labelConditions);
  const read = random.pick(variables);
  return {
    sql: `${condition.sql} AND ${sql.replaceAll('X.', `${read}.`)}`,
    holds: (rows, row, start, labels) =>
      condition.holds(rows, row, start) &&
      holds(
        [...labels, name].flatMap((label, index) => (label === read ? [rows[start + index].v] : [])),
        rows[row].v,
      ),
  };
}

const OUTPUTS = [
  'ONE ROW PER MATCH',
  'ALL ROWS PER MATCH',
  'ALL ROWS PER MATCH OMIT EMPTY MATCHES',
  'ALL ROWS PER MATCH WITH UNMATCHED ROWS',
];

function randomQuery(random) {
  const pattern = randomPattern(random, { anchors: true });
  const variables = Object.keys(pattern.conditions);
  for (const name of variables) {
    if (random(5) === 0)
      pattern.conditions[name] = withLabelCondition(random, name, pattern.conditions[name], variables);
  }
  const bound = random(3) === 0 ? 1 + random(6) : Infinity;
  const output = random.pick(OUTPUTS);
  const skip = random.pick(['PAST LAST ROW', 'PAST LAST ROW', 'TO NEXT ROW', 'TO NEXT ROW', 'TO FIRST', 'TO LAST']);
  const target = skip.endsWith('ROW') ? '' : pattern.text.match(/[ABC]/g).at(-1);
  const sql = `SELECT k, n, first_id, last_id, label, total, size FROM t MATCH_RECOGNIZE (
    PARTITION BY k ORDER BY ts
    MEASURES MATCH_NUMBER() AS n, FIRST(id) AS first_id, LAST(id) AS last_id, CLASSIFIER() AS label,
      SUM(${variables[0]}.v) AS total, FINAL COUNT(*) AS size
    ${output} AFTER MATCH SKIP ${skip} ${target}
    PATTERN (${pattern.text}) ${bound < Infinity ? `WITHIN ${bound}` : ''}
    DEFINE ${variables.map((name) => `${name} AS ${pattern.conditions[name].sql}`).join(', ')})`;
  return { sql, pattern, summed: variables[0], bound, output, skip, target };
}

/** The output rows of one match, which has the `labels` on the `rows`. */
function outputOf({ output, summed }, k, n, rows, labels) {
  if (labels === '') return output.includes('OMIT') ? [] : [[k, n, null, null, null, null, 0]];
  let total = null;
  const all = rows.map(({ id, v }, index) => {
    if (labels[index] === summed) total += v;
    return [k, n, rows[0].id, id, labels[index], total, labels.length];
  });
  return output.startsWith('ONE') ? all.slice(-1) : all;
}

/** What one partition gives, or null if a match has no row to skip to. */
function expectedOf(query, rows) {
  const { pattern, bound, output, skip, target } = query;
  const expected = [];
  for (let start = 0, n = 1, covered = 0; start < rows.length; ) {
    const { k, ts } = rows[start];
    const { match } = attempt(pattern, rows, start, rows.findLastIndex((row) => row.ts <= ts + bound) + 1);
    if (match !== undefined) {
      expected.push(...outputOf(query, k, n++, rows.slice(start, start + match.length), match));
      covered = Math.max(covered, start + match.length);
    } else if (output.includes('UNMATCHED') && start >= covered) {
      expected.push([k, null, null, null, null, null, null]);
    }
    const steps = {
      'PAST LAST ROW': match?.length,
      'TO FIRST': match?.indexOf(target),
      'TO LAST': match?.lastIndexOf(target),
    };
    const step = match ? (steps[skip] ?? 1) : 1;
    if (step < 1) return null;
    start += step;
  }
  return expected;
}

test(`${QUERIES} generated queries agree with a plain backtracker`, (t) => {
  const random = seededRandom(2016);
  const seen = { withRows: 0, rows: 0, skippedToVariable: 0, badSkips: 0, bounded: 0, smallestCache: 0 };
  for (let round = 0; round < QUERIES; round++) {
    const query = randomQuery(random);
    // The oracle takes exponential time, so only a short bound allows it long partitions.
    const keys = random(10) === 0 ? 120 : 1 + random(3);
    const size = query.bound < 4 && random(8) === 0 ? 400 : 1 + random(Math.min(9 * keys, 400));
    const rows = randomRows(random, size, keys);
    const parts = Object.values(byKey(rows)).map((own) => expectedOf(query, own));
    const limits = random(3) === 0 ? { dfaCacheBytes: 0 } : {};
    const place = `round ${round}, ${JSON.stringify(limits)}: ${query.sql}`;
    if (parts.includes(null)) {
      assert.match(queryFailure(query.sql, { t: rows }, { limits }).code, /^skip_to_/, place);
      seen.badSkips++;
      continue;
    }
    const expected = parts.flat();
    assert.deepEqual(rowsOf(query.sql, { t: rows }, { limits }), expected, place);
    if (!expected.some(([, , id]) => id !== null)) continue;
    seen.withRows++;
    seen.rows += expected.length;
    if (query.target) seen.skippedToVariable++;
    if (query.bound < Infinity) seen.bounded++;
    if ('dfaCacheBytes' in limits) seen.smallestCache++;
  }
  t.diagnostic(JSON.stringify(seen));
  assert.ok(Object.values(seen).every((count) => count > QUERIES / 50));
});
