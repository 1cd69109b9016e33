import assert from 'node:assert/strict';
import { createEngine } from 'rowrex';
import { pushesOf, streamThrough } from './forms.mjs';
import { count, medianMs, ratio, table } from './timing.mjs';
import { tables } from './workloads.mjs';

const engine = await createEngine();
const options = { language: /** @type {const} */ ('hamelin'), timeColumn: 'ts' };

/** @param {string[]} events @param {(event: string) => string} [more] */
const datasets = (events, more = () => '') =>
  events.map((event) => `DEF ${event} = FROM t | WHERE event == '${event}' ${more(event)};`).join('\n');

/** The SQL that one would write for a MATCH over clicks. @param {string[]} events @param {string} measures @param {string} pattern */
const clause = (events, measures, pattern) => `SELECT * FROM (
  SELECT * FROM t WHERE event IN (${events.map((event) => `'${event}'`)})) MATCH_RECOGNIZE (
  PARTITION BY visitor ORDER BY ts MEASURES FIRST(ts) AS ts, ${measures} AFTER MATCH SKIP TO NEXT ROW
  PATTERN (${pattern}) WITHIN 1800 DEFINE ${events.map((event) => `${event} AS event = '${event}'`)})`;

const funnel = ['view', 'cart', 'buy'];
const pairs = {
  funnel: {
    hamelin: `${datasets(funnel)} MATCH view+ cart+ buy AGG steps = count() BY visitor WITHIN 1800 | SELECT visitor, ts, steps`,
    sql: clause(funnel, 'COUNT(*) AS steps', 'view+ cart+ buy'),
  },
  'whole first row': {
    hamelin: `${datasets(['view'])} MATCH view{3,} AGG ended = last(ts) BY visitor WITHIN 1800`,
    sql: clause(['view'], 'FIRST(event) AS event, LAST(ts) AS ended', 'view{3,}'),
  },
  'a field for each dataset': {
    hamelin: `${datasets(funnel, (event) => `| SET points = ${event.length}`)}
      MATCH view+ cart? buy AGG score = sum(points) BY visitor WITHIN 1800 | SELECT visitor, ts, score`,
    sql: clause(funnel, "SUM(IF(event = 'buy', 3, 4)) AS score", 'view+ cart? buy'),
  },
  'no pattern': {
    hamelin: "FROM t | WHERE event != 'view' | SET minute = floor(ts / 60) | WHERE minute % 2 == 0 | DROP ts",
    sql: "SELECT visitor, event, floor(ts / 60) AS minute FROM t WHERE event <> 'view' AND floor(ts / 60) % 2 = 0",
  },
  'two tables': {
    isBatchOnly: true,
    hamelin: `${datasets(['view'])} MATCH view+ u AGG steps = count() BY visitor WITHIN 1800 | SELECT visitor, ts, steps`,
    sql: `SELECT * FROM (SELECT visitor, ts, TRUE AS viewed FROM t WHERE event = 'view' UNION ALL SELECT visitor, ts, FALSE FROM u)
      MATCH_RECOGNIZE (PARTITION BY visitor ORDER BY ts MEASURES FIRST(ts) AS ts, COUNT(*) AS steps
      AFTER MATCH SKIP TO NEXT ROW PATTERN (V+ U) WITHIN 1800 DEFINE V AS viewed, U AS NOT viewed)`,
  },
  'first and last of groups': {
    isBatchOnly: true,
    hamelin: 'FROM t | AGG began = first(ts), ended = last(ts), n = count() BY visitor',
    sql: 'SELECT visitor, MIN(ts) AS began, MAX(ts) AS ended, COUNT(*) AS n FROM t GROUP BY visitor',
  },
};

/** @param {{ rows: number }} size */
export async function hamelin({ rows }) {
  const print = table(`Hamelin against the same query in SQL, over ${count(rows)} rows in columns`, [
    'Query',
    'Batch (ms)',
    'Over SQL',
    'Pushes of 1,000 (ms)',
    'Over SQL',
  ]);
  const data = { t: tables.clicks(rows), u: tables.clicks(rows / 10, 2) };
  const pushes = pushesOf(data.t, 1000);
  for (const [name, pair] of Object.entries(pairs)) {
    /** @param {(text: string, options: object) => unknown} run */
    const compare = async (run) => {
      assert.deepEqual(run(pair.hamelin, options), run(pair.sql, {}));
      const time = await medianMs(() => run(pair.hamelin, options));
      return [time, ratio(time, await medianMs(() => run(pair.sql, {})))];
    };
    print([
      name,
      ...(await compare((text, given) => engine.query(text, data, given).toColumns())),
      ...('isBatchOnly' in pair
        ? ['', '']
        : await compare((text, given) => streamThrough(engine, text, pushes, 'toColumns', given))),
    ]);
  }
}
