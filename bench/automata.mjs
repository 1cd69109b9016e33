// What it takes to show a pattern's automata, and to trace one attempt in a large table.
import { createEngine } from 'rowrex';
import { medianMs, table } from './timing.mjs';

const GRAPHS = ['nfa', 'dfa', 'minimalDfa', 'priorityDfa', 'backwardDfa'];

export async function automata() {
  const engine = await createEngine();
  const print = table("All of a pattern's automata: their states, with + where cut short", [
    'Pattern',
    ...GRAPHS,
    'ms',
  ]);
  for (const pattern of [
    'TOP DOWN+ UP+',
    '(A | B)* A B B',
    'PERMUTE(A, B, C, D, E)',
    '(A | B)* A (A | B){8}',
    '(A | B)* A (A | B){40}',
    'PERMUTE(A, B, C, D, E, F, G, H, I, J, K, L)',
    'A{1,200000}',
  ]) {
    const all = engine.automata(pattern);
    const sizes = GRAPHS.map((name) => `${all[name].states.length}${all[name].truncated ? '+' : ''}`);
    print([`\`${pattern.replaceAll('|', '\\|')}\``, ...sizes, await medianMs(() => engine.automata(pattern))]);
  }
}

export async function traces() {
  const engine = await createEngine();
  const rows = 1_000_000;
  const t = engine.table({
    k: Int32Array.from({ length: rows }, (_, row) => row % 1000),
    price: Float64Array.from({ length: rows }, (_, row) => Math.imul(row * row, 2654435761) >>> 24),
  });
  const dip = 'PATTERN (A B+ C+) DEFINE B AS price < PREV(price), C AS price > PREV(price)';
  const print = table('One trace in 1M resident rows', ['Start', 'Steps listed', 'Trace, ms', 'Query, ms']);
  for (const [name, partition, pattern, inputRow] of [
    ['In one of 1,000 partitions', 'PARTITION BY k', dip, rows / 2],
    ['At the end of a single partition', '', dip, rows - 10],
    ['The same, with a condition on the match', '', `${dip} AND price < A.price`, rows - 10],
    ['A failure that takes every row first', '', 'PATTERN (A+ B) DEFINE B AS price < 0', 0],
  ]) {
    const sql = `SELECT * FROM t MATCH_RECOGNIZE (${partition} MEASURES COUNT(*) AS n ${pattern})`;
    const trace = () => engine.trace(sql, { t }, { inputRow });
    print([name, String(trace().steps.length), await medianMs(trace), await medianMs(() => engine.query(sql, { t }))]);
  }
  t.dispose();
}
