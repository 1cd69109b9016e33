// Spellings that have a fast path of their own give what the general one gives.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine, rowsOf, seededRandom } from './support.mjs';

const clause = (pattern, define) => `SELECT * FROM t MATCH_RECOGNIZE (
  PARTITION BY g MEASURES MATCH_NUMBER() AS n, CLASSIFIER() AS label ALL ROWS PER MATCH
  AFTER MATCH SKIP TO NEXT ROW PATTERN (${pattern}) SUBSET U = (A, B) DEFINE ${define})`;
const runsOn = (sql) => engine.explain(sql, { t: [] }).conditions.map((condition) => condition.runsOn);

test('a read of the match at a fixed distance needs no backtracking', () => {
  const t = { g: [1, 1, 1, 1], x: [1, 3, 2, 9] };
  for (const [pattern, define, expected] of [
    ['A B C', 'C AS x > A.x AND x < B.x', 'dfa'],
    ['A B C', 'C AS x > FIRST(x) AND x < LAST(U.x)', 'dfa'],
    ['A B+ C', 'B AS x > LAST(x, 1)', 'dfa'],
    ['A+ B C', 'C AS x > NEXT(A.x) - 2', 'dfa'],
    ['A B+ C', 'C AS x > A.x', 'backtracking'],
    ['A? B C', 'B AS x > A.x', 'backtracking'],
    ['A+ B C', 'C AS x > FIRST(A.x)', 'backtracking'],
  ]) {
    const sql = clause(pattern, define);
    assert.deepEqual(new Set(runsOn(sql)), new Set([expected]), sql);
    const withoutSteps = () => rowsOf(sql, { t }, { limits: { backtrackSteps: 1 } });
    if (expected === 'dfa') assert.notDeepEqual(withoutSteps(), []);
    else assert.throws(withoutSteps, { code: 'too_much_backtracking' });
  }
});

test('such reads find the rows that the backtracker finds', () => {
  const random = seededRandom(1);
  const { pick } = random;
  const part = (name) =>
    pick([
      name,
      name,
      name,
      name,
      `${name}+`,
      `${name}?`,
      `${name}{2}`,
      `(${name} | ${pick('ABC')})`,
      `(${name} ${pick('ABC')})+`,
    ]);
  const logical = () => `${pick(['FIRST', 'LAST', 'LAST'])}(${pick(['', 'A.', 'B.', 'C.', 'U.'])}x, ${pick('0012')})`;
  const read = () => pick([logical(), logical(), `${pick(['PREV', 'NEXT'])}(${logical()}, ${random(3)})`]);
  let fixed = 0;
  for (let round = 0; round < 600; round++) {
    const t = Array.from({ length: 40 }, () => ({ g: random(2), x: random(9) === 0 ? null : random(4) }));
    const pattern = `${pick(['', '', '', '^'])} ${[...'ABC'].map(part).join(' ')}`;
    const define = `${pick('ABCC')} AS COALESCE(${read()}, 1) ${pick(['<=', '<>'])} x`;
    const sql = clause(pattern, define);
    fixed += runsOn(sql)[0] === 'dfa';
    // A count of the match's rows keeps the condition on the backtracker.
    assert.deepEqual(rowsOf(sql, { t }), rowsOf(clause(pattern, `${define} OR COUNT(*) < 0`), { t }), sql);
  }
  assert.ok(fixed > 100, `only ${fixed} ran on the DFA`);
});

test('equality and distinctness hold for texts of different columns, and for NULL beside 0', () => {
  const t = {
    a: ['x', 'x', '', null, null],
    b: ['x', 'xy', null, '', null],
    n: [0, 1, 0, null, null],
    m: [0, 2, null, 0, null],
  };
  const expected = [
    [true, false, false],
    [false, true, true],
    [null, null, true],
    [null, null, true],
    [null, null, false],
  ];
  for (const [left, right] of [
    ['a', 'b'],
    ['CAST(n AS BIGINT)', 'CAST(m AS BIGINT)'],
  ])
    assert.deepEqual(
      rowsOf(`SELECT ${['=', '<>', 'IS DISTINCT FROM'].map((op) => `${left} ${op} ${right}`)} FROM t`, { t }),
      expected,
    );
});

test('LIKE agrees with a regular expression', () => {
  const random = seededRandom(1);
  const word = (parts, most) => Array.from({ length: random(most) }, () => random.pick(parts));
  const meanings = { '%': '.*', _: '.', 'è%': '%', è_: '_', èè: 'è', a: 'a', b: 'b', é: 'é', '😀': '😀' };
  const t = Array.from({ length: 20_000 }, () => {
    const symbols = word([...Object.keys(meanings), '%', '%', 'a', 'a'], 6);
    const text = word(['a', 'a', 'a', 'b', 'é', 'è', '%', '_', '😀'], 7).join('');
    const matches = new RegExp(`^${symbols.map((symbol) => meanings[symbol]).join('')}$`, 'u').test(text);
    return { text, pattern: symbols.join(''), matches };
  });
  assert.deepEqual(rowsOf("SELECT text, pattern FROM t WHERE (text LIKE pattern ESCAPE 'è') <> matches", { t }), []);
});

test('a time format may change from row to row, and mean something else to another function', () => {
  const t = { at: Array(3).fill(new Date('2024-03-10T14:05Z')), format: ['mm', 'mm', 'yyyy'] };
  assert.deepEqual(rowsOf('SELECT format_datetime(at, format), to_char(at, format) FROM t', { t }), [
    ['05', '03'],
    ['05', '03'],
    ['2024', '2024'],
  ]);
});
