import assert from 'node:assert/strict';
import { createEngine } from 'rowrex';
import { pushesOf, streamThrough, toRows } from './forms.mjs';
import { figure, medianMs, ratio, table } from './timing.mjs';
import { tables, workloads, worstCases } from './workloads.mjs';

const ROWS = 1_000_000;
const engine = await createEngine();

/** @param {string} sql @param {string} bound @returns {string} */
const within = (sql, bound) => sql.replace(/\s+DEFINE/, ` WITHIN ${bound} DEFINE`);

const bounded = {
  'v-shape WITHIN': { table: 'ticks', sql: within(workloads['v-shape'].sql, '3000') },
  'funnel WITHIN': {
    table: 'clicks',
    sql: `SELECT * FROM t MATCH_RECOGNIZE (
      PARTITION BY visitor ORDER BY ts MEASURES V.ts AS viewed, B.ts AS bought, MATCH_TIMED_OUT() AS abandoned
      ONE ROW PER MATCH SHOW TIMEOUT MATCHES PATTERN (V X*? C X*? B) WITHIN 1800
      DEFINE V AS event = 'view', C AS event = 'cart', B AS event = 'buy')`,
  },
};

export async function streams() {
  const print = table('Streams', [
    'Workload',
    'Batch (ms)',
    'Pushes of 1,000 (ms)',
    'Ratio (target 2x)',
    'The same ratio, with row objects in and out',
    'Single rows a second (target 200,000)',
  ]);
  for (const [name, { table: source, sql }] of Object.entries({ ...workloads, ...bounded })) {
    if (source === 'shuffledTicks') continue;
    const columns = tables[source](ROWS);
    const pushes = pushesOf(columns, 1000);
    assert.equal(streamThrough(engine, sql, pushes, 'toColumns'), engine.query(sql, { t: columns }).numRows);
    const batch = await medianMs(() => engine.query(sql, { t: columns }).toColumns());
    const pushed = await medianMs(() => streamThrough(engine, sql, pushes, 'toColumns'));
    const all = toRows(columns);
    const lists = Array.from({ length: ROWS / 1000 }, (_, index) => all.slice(index * 1000, (index + 1) * 1000));
    const batchOfRows = await medianMs(() => engine.query(sql, { t: all }).toArray());
    const pushedRows = await medianMs(() => streamThrough(engine, sql, lists, 'toArray'));
    const rows = all.slice(0, 100_000);
    const single = await medianMs(() => streamThrough(engine, sql, rows, 'toArray'));
    const perSecond = Math.round(rows.length / single) * 1000;
    print([name, batch, pushed, ratio(pushed, batch), ratio(pushedRows, batchOfRows), perSecond]);
  }
}

export async function failingStreams() {
  const print = table('Failing searches under WITHIN and in streams: the time of 1,000,000 rows over that of 100,000', [
    'Case',
    'Batch, WITHIN half the input',
    'Stream',
    'Stream, WITHIN half the input',
    'Target',
  ]);
  for (const [name, { sql }] of Object.entries(worstCases)) {
    /** @param {(columns: import('rowrex').Columns, wide: string) => () => unknown} actionFor */
    const growth = async (actionFor) => {
      const times = [];
      for (const rows of [ROWS / 10, ROWS]) {
        // With a last row that could close a match, the bound is all that rules the early starts out.
        const columns = tables.constant(rows);
        columns.category[rows - 1] = name === 'nested-loops' ? 'D' : 'B';
        times.push(await medianMs(actionFor(columns, within(sql, `${rows / 2}`))));
      }
      return `${figure(times[1] / times[0])}x`;
    };
    const streamed = (text, pushes) => () => streamThrough(engine, text, pushes, 'toColumns');
    print([
      name,
      await growth((t, wide) => () => engine.query(wide, { t })),
      await growth((t) => streamed(sql, pushesOf(tables.constant(t.ts.length), 1000))),
      await growth((t, wide) => streamed(wide, pushesOf(t, 1000))),
      'at most 15x',
    ]);
  }
}

export async function streamMemory() {
  const print = table('A stream with ever-new keys under WITHIN', [
    'Rows',
    'Matches',
    "The engine's heap (MB)",
    'The process (MB)',
  ]);
  const own = await createEngine();
  const running = own.stream(bounded['funnel WITHIN'].sql);
  const events = ['view', 'search', 'cart', 'help', 'buy', 'view', 'cart'];
  let matches = 0;
  for (let row = 0, next = ROWS; row < 100 * ROWS; ) {
    const push = { visitor: [], ts: new Float64Array(1000), event: [] };
    for (let index = 0, visitor = ''; index < 1000; index++, row++) {
      if (index % 5 === 0) visitor = `visitor${row}`;
      push.visitor.push(visitor);
      push.ts[index] = row;
      push.event.push(events[row % events.length]);
    }
    matches += running.push(push).numRows;
    if (row < next) continue;
    globalThis.gc?.();
    print([row, matches, own.memoryUsage().heapBytes / 1e6, process.memoryUsage.rss() / 1e6]);
    next = Math.min(next * 10, next + 45 * ROWS);
  }
  running.dispose();
}
