// Random patterns, and a plain backtracker over their trees that shares nothing with the engine.

/** Rows have a `tags` text that lists the variables which they satisfy, and a number `v`. */
const conditions = [
  (name) => ({ sql: `tags LIKE '%${name}%'`, holds: (rows, row) => rows[row].tags.includes(name) }),
  (name) => ({
    sql: `tags LIKE '%${name}%' AND v >= FIRST(v)`,
    holds: (rows, row, start) => rows[row].tags.includes(name) && rows[row].v >= rows[start].v,
  }),
  (name) => ({
    sql: `tags LIKE '%${name}%' AND SUM(v) <= 6`,
    holds: (rows, row, start) =>
      rows[row].tags.includes(name) && rows.slice(start, row + 1).reduce((sum, { v }) => sum + v, 0) <= 6,
  }),
  () => ({ sql: 'v >= PREV(v, 2)', holds: (rows, row) => row >= 2 && rows[row].v >= rows[row - 2].v }),
];

const quantifiers = [
  ['*', 0, Infinity],
  ['+', 1, Infinity],
  ['?', 0, 1],
  ['{2}', 2, 2],
  ['{1,3}', 1, 3],
  ['{2,}', 2, Infinity],
];

function randomTree(random, depth) {
  const kind = depth === 0 ? 0 : random(6);
  if (kind === 0) {
    const variable = random.pick(['A', 'B', 'C']);
    return { text: variable, variable };
  }
  const child = () => randomTree(random, random(depth));
  if (kind <= 2) {
    const [symbol, atLeast, atMost] = random.pick(quantifiers);
    const body = child();
    const reluctant = random(4) === 0;
    return { text: `(${body.text})${symbol}${reluctant ? '?' : ''}`, body, atLeast, atMost, reluctant };
  }
  const parts = Array.from({ length: 2 + random(2) }, child);
  const text = `(${parts.map((part) => part.text).join(kind === 3 ? ' | ' : ' ')})`;
  return kind === 3 ? { text, alternatives: parts } : { text, sequence: parts };
}

export function randomPattern(random, { anchors = false } = {}) {
  const sequence = Array.from({ length: 1 + random(3) }, () => randomTree(random, 2));
  if (anchors && random(8) === 0) sequence.unshift({ text: '^', anchor: '^' });
  if (anchors && random(6) === 0) sequence.push({ text: '$', anchor: '$' });
  const text = sequence.map((part) => part.text).join(' ');
  const readsMatch = random(2) === 0;
  const defined = [...new Set(text.match(/[ABC]/g))].map((name) => [
    name,
    (readsMatch ? random.pick(conditions) : conditions[random(8) === 0 ? 3 : 0])(name),
  ]);
  return {
    text,
    sequence,
    conditions: Object.fromEntries(defined),
    define: defined.map(([name, { sql }]) => `${name} AS ${sql}`).join(', '),
  };
}

/** With `ts` rising by 0, 1 or 2. */
export function randomRows(random, count, keys = 1) {
  let ts = 0;
  return Array.from({ length: count }, (_, id) => {
    ts += random(3);
    return { id, k: `k${random(keys)}`, ts, v: random(4), tags: `-${[...'ABC'].filter(() => random(3) > 0).join('')}` };
  });
}

/**
 * Tries one start, with the rows before `limit`. `match` is the labels of the most preferred match. `cut` is those of
 * the first path that wanted a further row, and `sawEnd` whether any path did so or tested `$` after the last row.
 */
export function attempt(pattern, rows, start, limit) {
  const labels = [];
  const outcome = { sawEnd: false };
  const row = () => start + labels.length;
  const inOrder = (parts, rest) => (parts.length === 0 ? rest() : match(parts[0], () => inOrder(parts.slice(1), rest)));
  function repeat(loop, done, rest) {
    const before = row();
    const again = () =>
      done < loop.atMost &&
      match(loop.body, () => (row() === before && done + 1 >= loop.atLeast ? rest() : repeat(loop, done + 1, rest)));
    if (done < loop.atLeast) return again();
    return loop.reluctant ? rest() || again() : again() || rest();
  }
  function match(node, rest) {
    if (node.sequence) return inOrder(node.sequence, rest);
    if (node.alternatives) return node.alternatives.some((each) => match(each, rest));
    if (node.body) return repeat(node, 0, rest);
    if (node.anchor === '^') return row() === 0 && rest();
    if (node.anchor === '$') {
      outcome.sawEnd ||= row() === rows.length;
      return row() === rows.length && rest();
    }
    if (row() === limit) {
      outcome.cut ??= labels.join('');
      outcome.sawEnd ||= limit === rows.length;
      return false;
    }
    if (!pattern.conditions[node.variable].holds(rows, row(), start, labels)) return false;
    labels.push(node.variable);
    if (rest()) return true;
    labels.pop();
    return false;
  }
  if (match(pattern, () => true)) outcome.match = labels.join('');
  return outcome;
}

export function randomClause(random, { bounded = random(3) > 0 } = {}) {
  const timeouts = bounded && random(3) === 0;
  const pattern = randomPattern(random, { anchors: !timeouts });
  const bound = bounded ? 1 + random(8) : Infinity;
  const overlaps = random(3) === 0;
  const sql = `SELECT * FROM t MATCH_RECOGNIZE (
    PARTITION BY k ORDER BY ts
    MEASURES FIRST(id) AS id, COALESCE(LISTAGG(CLASSIFIER(), ''), '') AS labels, MATCH_NUMBER() AS n, MATCH_TIMED_OUT() AS late
    ONE ROW PER MATCH ${timeouts ? 'SHOW TIMEOUT MATCHES' : ''}
    AFTER MATCH SKIP ${overlaps ? 'TO NEXT ROW' : 'PAST LAST ROW'}
    PATTERN (${pattern.text}) ${bounded ? `WITHIN ${bound}` : ''} DEFINE ${pattern.define})`;
  return { sql, pattern, bound, timeouts, overlaps };
}

/** What the clause gives for one partition. If `growing`, only what no later row could change. */
export function expectedRows({ pattern, bound, timeouts, overlaps }, rows, time, growing = false) {
  const output = [];
  let n = 1;
  for (let start = 0; start < rows.length; ) {
    const { k, id, ts } = rows[start];
    const limit = rows.findLastIndex((row) => row.ts <= ts + bound) + 1;
    const expired = time > ts + bound;
    const { match, cut, sawEnd } = attempt(pattern, rows, start, limit);
    const needsEnd = pattern.text.endsWith('$') && match !== undefined;
    if (growing && (expired ? needsEnd : sawEnd)) break;
    if (match !== undefined) output.push({ k, id: match ? id : null, labels: match, n: n++, late: false });
    else if (timeouts && expired && cut !== undefined) output.push({ k, id, labels: cut, n: null, late: true });
    start += overlaps ? 1 : match?.length || 1;
  }
  return output;
}

export function byKey(rows) {
  const groups = {};
  for (const row of rows) {
    groups[row.k] ??= [];
    groups[row.k].push(row);
  }
  return groups;
}
