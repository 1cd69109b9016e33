import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine as createWorkerEngine } from 'rowrex/worker';
import { attempt, byKey, expectedRows, randomClause, randomRows } from './pattern-oracle.mjs';
import { engine, failure, seededRandom } from './support.mjs';

const clause = (text, from = 't') => `SELECT * FROM ${from} MATCH_RECOGNIZE (${text})`;
const simple = (pattern, define, from) =>
  clause(`ORDER BY ts MEASURES COUNT(*) AS n PATTERN ${pattern} DEFINE ${define}`, from);
const table = (...values) => ({ t: values.map((v, ts) => ({ ts, v })) });
const outline = ({ steps }) => steps.map(({ outcome, variable, row }) => `${outcome} ${variable ?? '-'}${row}`);
const valuesOf = ({ values }) => values.map(({ text, value }) => [text, value]);
const DIP = simple('(TOP DOWN+ UP)', 'DOWN AS v < PREV(v), UP AS v > PREV(v) AND v >= TOP.v * 0.5');

/** The labels that the steps have taken and not given back. */
function labelsAfter(steps) {
  const labels = [];
  for (const { outcome, variable, depth } of steps) {
    if (outcome === 'taken') labels.push(variable);
    if (outcome === 'backtrack') assert.equal(labels.pop(), variable);
    assert.equal(depth, labels.length);
  }
  return labels;
}

/** The most rows that the oracle takes on any way. */
function furthest(pattern, rows, start, limit) {
  let most = 0;
  const watched = ({ holds }) => ({
    holds(...args) {
      if (holds(...args)) most = Math.max(most, args[1] + 1 - start);
      return holds(...args);
    },
  });
  const conditions = Object.fromEntries(
    Object.entries(pattern.conditions).map(([name, each]) => [name, watched(each)]),
  );
  attempt({ ...pattern, conditions }, rows, start, limit);
  return most;
}

test("traces agree with the query's result and with the oracle, from every row", () => {
  const random = seededRandom(11);
  const seen = new Set();
  for (let round = 0; round < 120; round++) {
    const query = randomClause(random);
    const { sql, pattern, bound, timeouts } = query;
    const t = randomRows(random, 14, 2);
    const result = engine.query(sql, { t });
    const graphs = engine.automata(sql, { maxStates: 60 });
    const matches = [];
    for (const [k, rows] of Object.entries(byKey(t))) {
      const reported = [];
      rows.forEach(({ id, ts }, startRow) => {
        const start = round % 2 === 0 ? { inputRow: id } : { partition: { k }, startRow };
        const trace = engine.trace(
          sql,
          { t },
          { ...start, maxStates: 60, prune: random.pick([undefined, true, false]) },
        );
        const { outcome, match, steps } = trace;
        const context = `${sql} from ${id} of ${JSON.stringify(rows)}`;
        assert.deepEqual([trace.partition, trace.startRow, trace.inputRow], [{ k }, startRow, id]);
        if (outcome === 'match')
          matches.push({ partition: { k }, matchNumber: match.matchNumber, rows: match.rows, labels: match.labels });
        if (match) reported.push([match.labels.join(''), match.matchNumber, outcome === 'timeout']);
        if (outcome === 'skipped') assert.ok(trace.skippedBy.rows.includes(id), context);

        const limit = rows.findLastIndex((row) => row.ts <= ts + bound) + 1;
        const expected = attempt(pattern, rows, startRow, limit).match;
        assert.equal(steps.at(-1)?.outcome === 'accept' ? labelsAfter(steps).join('') : undefined, expected, context);
        assert.equal(trace.failure === null, expected !== undefined, context);
        if (trace.failure) {
          assert.equal(trace.failure.labels.length, furthest(pattern, rows, startRow, limit), context);
          assert.ok(trace.failure.stops.length > 0, context);
        }
        for (const step of steps) {
          seen.add(step.outcome);
          if (step.condition === null) continue;
          assert.equal(
            step.outcome !== 'failed',
            pattern.conditions[step.variable].holds(rows, step.row, startRow),
            context,
          );
          assert.ok(step.active.nfa.includes(step.state));
          if (!graphs.nfa.truncated) assert.equal(graphs.nfa.states[step.state].variable, step.variable);
          for (const name of ['dfa', 'minimalDfa'].filter((each) => !graphs[each].truncated))
            assert.ok(
              step.active[name].some((state) => graphs[name].states[state].nfaStates.includes(step.state)),
              context,
            );
          if (graphs.backwardDfa.truncated || !trace.pruned || bound !== Infinity || step.outcome === 'failed')
            continue;
          const { nfaStates } = graphs.backwardDfa.states[step.active.backwardDfa[0]];
          assert.equal(nfaStates.includes(step.state), step.outcome !== 'pruned', context);
        }
        seen.add(outcome);
      });
      const wanted = expectedRows(query, rows, timeouts ? t.at(-1).ts : -Infinity);
      assert.deepEqual(
        reported,
        wanted.map(({ labels, n, late }) => [labels, n, late]),
        sql,
      );
    }
    assert.deepEqual(matches, result.matches(), sql);
  }
  assert.equal(
    [...seen].sort().join(' '),
    'accept anchor backtrack failed match noMatch partitionEnd pruned skipped taken timeout within',
  );
});

test('a match shows each test with the values compared', () => {
  const trace = engine.trace(DIP, table(10, 8, 4, 6));
  assert.equal(trace.summary, 'Row 0 starts match 1: TOP DOWN{2} UP.');
  assert.deepEqual(outline(trace), [
    'taken TOP0',
    'taken DOWN1',
    'taken DOWN2',
    'failed DOWN3',
    'taken UP3',
    'accept -4',
  ]);
  const { condition, checks, span, active } = trace.steps[4];
  assert.equal(condition, 'v > PREV(v) AND v >= TOP.v * 0.5');
  assert.equal(DIP.slice(span.start, span.end), 'UP');
  assert.deepEqual(checks.map(valuesOf), [
    [
      ['v', 6],
      ['PREV(v)', 4],
    ],
    [
      ['v', 6],
      ['TOP.v * 0.5', 5],
      ['TOP.v', 10],
    ],
  ]);
  assert.deepEqual(engine.automata(DIP).priorityDfa.states[active.priorityDfa[0]].nfaStates, active.nfa);
});

test('a failure names the furthest row and the conjuncts that stop it, with backtracking', () => {
  const trace = engine.trace(DIP, table(10, 8, 3, 4));
  assert.deepEqual([trace.outcome, trace.ruledOut, trace.pruned], ['noMatch', false, false]);
  assert.deepEqual(outline(trace).slice(3), [
    'failed DOWN3',
    'failed UP3',
    'backtrack DOWN2',
    'failed UP2',
    'backtrack DOWN1',
    'backtrack TOP0',
  ]);
  assert.equal(
    trace.summary,
    'No match starts at row 0. The pattern gets as far as TOP DOWN{2}, but row 3 is no DOWN: `v < PREV(v)` is false ' +
      '(v is 4, PREV(v) is 3); and row 3 is no UP: `v >= TOP.v * 0.5` is false (v is 4, TOP.v * 0.5 is 5, TOP.v is 10).',
  );
});

test('a start that the backward pass rules out is explained all the same', () => {
  const reasons = (sql, tables, options) => {
    const { ruledOut, failure } = engine.trace(sql, tables, options);
    return [ruledOut, failure.labels.join(' '), ...failure.stops.map(({ message }) => message)];
  };
  assert.deepEqual(reasons(DIP, table(3, 2)), [
    true,
    'TOP DOWN',
    'the partition has no row left for DOWN',
    'the partition has no row left for UP',
  ]);
  assert.deepEqual(reasons(simple('(A)', 'A AS PREV(v) BETWEEN 1 AND 2'), table(1)), [
    true,
    '',
    'row 0 is no A: `PREV(v) BETWEEN 1 AND 2` is NULL (PREV(v) is NULL)',
  ]);
  assert.deepEqual(reasons(simple('(^ A)', 'A AS v > 1'), table(1, 2), { startRow: 1 }), [
    true,
    '',
    "`^` holds only before the partition's first row",
  ]);
  assert.deepEqual(reasons(simple('(A $)', 'A AS v = 1'), table(1, 2)), [
    true,
    'A',
    "`$` holds only after the partition's last row",
  ]);
  assert.deepEqual(reasons(simple('(A+ B) WITHIN 1', 'A AS v = 0, B AS v = 1'), table(0, 0, 1)).slice(0, 3), [
    false,
    'A A',
    'row 2 comes too late for A: `WITHIN 1` is false (the first row is 0, this row is 2)',
  ]);
});

test('an error on a row that the query never tests is shown and not thrown', () => {
  const sql = simple('(A B)', 'A AS 1 / v > 0, B AS v = 9');
  assert.equal(engine.query(sql, table(0, 1)).numRows, 0);
  assert.match(engine.trace(sql, table(0, 1)).failure.stops[0].check.error, /by zero/);
  assert.equal(failure(() => engine.trace(sql, table(0, 9))).code, failure(() => engine.query(sql, table(0, 9))).code);
});

test('a skipped row says which match skipped it, and MATCH_NUMBER counts earlier matches', () => {
  const sql = simple('(A B)', 'A AS v = MATCH_NUMBER()');
  const tables = table(1, 2, 2, 7, 2, 0);
  const traces = tables.t.map((_, startRow) => engine.trace(sql, tables, { startRow }));
  assert.deepEqual(
    traces.map(({ outcome }) => outcome),
    ['match', 'skipped', 'match', 'skipped', 'noMatch', 'noMatch'],
  );
  assert.equal(
    traces[1].summary,
    'Row 1 is not tried as a start: the search skips it after match 1, which starts at row 0. If it were tried, it would match.',
  );
  assert.deepEqual(valuesOf(traces[4].failure.stops[0].check), [
    ['v', 2],
    ['MATCH_NUMBER()', 3],
  ]);
});

test('skipping to a variable, and the smallest DFA cache, change nothing that a trace says of the query', () => {
  const random = seededRandom(12);
  const tables = table(...Array.from({ length: 60 }, () => random(9)));
  const sql = DIP.replace('PATTERN', 'AFTER MATCH SKIP TO LAST UP PATTERN');
  const traces = tables.t.map((_, inputRow) => engine.trace(sql, tables, { inputRow }));
  const matches = engine.query(sql, tables).matches();
  assert.ok(matches.some(({ rows }, i) => i > 0 && rows[0] === matches[i - 1].rows.at(-1)));
  assert.deepEqual(
    traces.flatMap(({ match }) => (match ? [match.rows] : [])),
    matches.map(({ rows }) => rows),
  );
  for (const trace of traces)
    assert.deepEqual(engine.trace(sql, tables, { inputRow: trace.inputRow, limits: { dfaCacheBytes: 0 } }), trace);
});

test('a start is found by keys, number or input row, through filters and sorting', () => {
  const [monday, tuesday] = [new Date('2024-01-01'), new Date('2024-01-02')];
  const t = [
    [monday, 5n, 3],
    [tuesday, null, 2],
    [monday, 5n, 0],
    [tuesday, null, 1],
    [monday, 5n, 1],
  ].map(([day, id, ts]) => ({ day, id, ts }));
  const sql = clause(
    'PARTITION BY day, id ORDER BY ts MEASURES COUNT(*) AS n PATTERN (A+) DEFINE A AS ts < (SELECT MAX(ts) FROM t) + :more',
    '(SELECT * FROM t WHERE ts > 0)',
  );
  const trace = (options) => engine.trace(sql, { t }, { params: { more: 1 }, ...options });
  for (const [index, { partition, rows }] of engine
    .query(sql, { t }, { params: { more: 1 } })
    .matches()
    .entries()) {
    assert.deepEqual(trace({ partition }).match.rows, rows);
    assert.deepEqual(trace({ partition: index, startRow: 1 }), trace({ inputRow: rows[1] }));
    assert.deepEqual(trace({ inputRow: rows[0] }).partition, partition);
  }
  assert.equal(trace({ partition: { DAY: '2024-01-02', id: null } }).partitionIndex, 1);
  assert.equal(
    engine.trace(clause('PARTITION BY k PATTERN (A)'), { t: [{ k: 'a' }, { k: 'b' }] }, { partition: 'b' }).inputRow,
    1,
  );
  for (const [options, code, message] of [
    [{ inputRow: 2 }, 'row_not_found', /row 2 does not reach the pattern/],
    [{ partition: 2 }, 'row_not_found', /from 0 to 1/],
    [{ startRow: 2 }, 'row_not_found', /from 0 to 1/],
    [{ partition: { day: monday, id: 6 } }, 'row_not_found', /no partition has/],
    [{ partition: { day: monday } }, 'invalid_option', /they are day, id/],
    [{ partition: { day: monday, idd: 5 } }, 'invalid_option', /no partition key `idd`/],
    [{ inputRow: 0, startRow: 0 }, 'invalid_option', /by itself/],
    [{ startRow: -1 }, 'invalid_option', /whole number/],
  ]) {
    const error = failure(() => trace(options));
    assert.deepEqual([error.code, message.test(error.message)], [code, true], error.message);
  }
  assert.equal(failure(() => engine.trace(DIP, { t: [] })).code, 'row_not_found');
});

test('aggregates, times and texts are shown as the condition saw them', () => {
  const t = [
    { ts: new Date('2024-01-01T10:00Z'), v: 4, s: "it's" },
    { ts: new Date('2024-01-01T11:30Z'), v: 3, s: null },
  ];
  const sql = simple(
    '(A B)',
    "B AS SUM(v) < 7 AND ts > FIRST(ts) + INTERVAL '1' HOUR AND (A.s IN ('x', 'y') OR PREV(v * 2) = 8)",
  );
  const { checks } = engine.trace(sql, { t }).steps[1];
  assert.deepEqual(
    checks.map(({ result }) => result),
    [false, true, true],
  );
  assert.deepEqual(valuesOf(checks[0]), [
    ['SUM(v)', 7],
    ['7', 7],
  ]);
  assert.match(`${valuesOf(checks[1])}`, /^ts,2024-01-01 11:30.*HOUR,2024-01-01 11:00.*FIRST\(ts\),2024-01-01 10:00/);
  assert.deepEqual(valuesOf(checks[2]), [
    ['A.s', "it's"],
    ["'x'", 'x'],
    ["'y'", 'y'],
    ['PREV(v * 2)', 8],
    ['8', 8],
  ]);
});

test('patterns in windows, in Hamelin and after other patterns are traced', () => {
  const windowed = (mode) => `SELECT n OVER w AS n FROM t WINDOW w AS (ORDER BY ts MEASURES COUNT(*) AS n
    ROWS BETWEEN CURRENT ROW AND 2 FOLLOWING ${mode} PATTERN (A B+ C) DEFINE B AS v < PREV(v), C AS v > PREV(v))`;
  const tables = table(9, 8, 7, 8, 9);
  const traces = tables.t.map((_, inputRow) => engine.trace(windowed(''), tables, { inputRow }));
  assert.deepEqual(
    traces.map(({ match }) => match?.rows.length ?? null),
    [...engine.query(windowed(''), tables)].map(({ n }) => n),
  );
  assert.deepEqual([traces[0].failure.stops[0].reason, traces[2].outcome], ['frameEnd', 'skipped']);
  assert.equal(failure(() => engine.trace(windowed('SEEK'), tables)).code, 'unsupported');

  const chained = clause('MEASURES COUNT(*) AS m PATTERN (X) DEFINE X AS n > 5', `(${DIP})`);
  assert.match(engine.trace(chained, table(4, 3, 4), { pattern: 1 }).summary, /`n > 5` is false \(n is 3\)/);

  const hamelin = `DEF low = FROM t | WHERE v < 8;\nDEF high = FROM t | WHERE v >= 8;\nMATCH high low{2} SORT ts`;
  assert.match(
    engine.trace(hamelin, tables, { language: 'hamelin', inputRow: 1 }).summary,
    /as far as high low, but row 3 is no low: `v < 8` is false \(v is 8\)/,
  );
});

test('a search that has failed from a place before does not go there again', () => {
  const sql = simple('((A | B)+ C)', 'C AS v > 0');
  const { steps, truncated, failure } = engine.trace(sql, table(...Array(40).fill(0)));
  assert.ok(!truncated && steps.some(({ outcome }) => outcome === 'remembered'));
  assert.equal(failure.labels.join(''), 'A'.repeat(40));
});

test('long searches are cut short and marked, and still explained', () => {
  const rows = 200_000;
  const t = { ts: Float64Array.from({ length: rows }, (_, i) => i), v: new Float64Array(rows) };
  const long = engine.trace(simple('(A+ B)', 'B AS v > 0'), { t }, { maxSteps: 10 });
  assert.deepEqual(
    [long.truncated, long.steps.length, long.failure.row, long.failure.truncated],
    [true, 10, rows, false],
  );
  const hard = engine.trace(
    simple('((A | B)+ C)', 'A AS SUM(A.ts * A.ts) >= 0, C AS v > 0 AND SUM(A.ts * A.ts) > 0'),
    { t: { ts: t.ts.slice(0, 60), v: t.v.slice(0, 60) } },
    { limits: { backtrackSteps: 50_000 } },
  );
  assert.ok(hard.failure.truncated && hard.summary.includes('cut short'));
  assert.equal(engine.trace(DIP, table(4, 3, 4), { maxSteps: 5 }).truncated, false);
});

test('a worker gives the same automata and traces', async () => {
  const worker = await createWorkerEngine();
  assert.deepEqual(await worker.automata(DIP, { word: 'TOP DOWN' }), engine.automata(DIP, { word: 'TOP DOWN' }));
  assert.deepEqual(await worker.trace(DIP, table(3, 2), { inputRow: 0 }), engine.trace(DIP, table(3, 2)));
  worker.terminate();
});
