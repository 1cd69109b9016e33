// With a timeout, a search that could be long runs on rowrex's own backtracker. It must find what JavaScript's finds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, rowsOf, seededRandom } from './support.mjs';

const ATOMS = String.raw`a a b b A é 🦖 . \w \s \d [ab] [^a] [\]a-c] \p{Lu} \x61 \u0062 \uD83E\uDD96 \. \Q*\E`.split(
  ' ',
);
const ASSERTIONS = String.raw`^ $ \b \B \A \z \1 \2`.split(' ');
const QUANTIFIERS = ['*', '+', '?', '{2}', '{1,2}', '{0,}', '*?', '+?', '??', '{1,3}?'];

function randomRegex(random, depth) {
  const part = () => {
    const kind = random(depth > 0 ? 10 : 6);
    if (kind === 0) return random.pick(ASSERTIONS);
    if (kind === 6) return `${random.pick(['(?=', '(?!', '(?<=', '(?<!'])}${randomRegex(random, depth - 1)})`;
    const atom = kind < 6 ? random.pick(ATOMS) : `${random.pick(['(', '(', '(?:'])}${randomRegex(random, depth - 1)})`;
    return random(2) === 0 ? atom + random.pick(QUANTIFIERS) : atom;
  };
  const branch = () => Array.from({ length: random(4) }, part).join('');
  return random(3) === 0 ? `${branch()}|${branch()}` : branch();
}

/** Matches nothing, but looks so costly that no text counts as short enough for JavaScript's search. */
const COSTLY = '|#(?:(#)|#){40}';

test('random regular expressions match and capture the same with a timeout as without', () => {
  const random = seededRandom(7);
  const letters = [...'aaabbA é🦖1\n'];
  let changed = 0;
  for (let round = 0; round < 600; round++) {
    const flags = random.pick(['', '', '(?i)', '(?m)', '(?s)']);
    const params = { pattern: `${flags}${randomRegex(random, 2)}${COSTLY}|#(?<last>#)` };
    const s = Array.from({ length: 8 }, () => Array.from({ length: random(9) }, () => random.pick(letters)).join(''));
    const sql = `SELECT s, regexp_replace(s, :pattern, '<$0,$1,$2,\${last}>'), regexp_position(s, :pattern, 2) FROM t`;
    const expected = rowsOf(sql, { t: { s } }, { params });
    assert.deepEqual(rowsOf(sql, { t: { s } }, { params, timeoutMs: 1e6 }), expected, params.pattern);
    changed += expected.filter(([, replaced]) => /<[^,]+,[^,]/.test(replaced)).length;
  }
  assert.ok(changed > 100, `only ${changed} texts had a match with a group`);
});

test('named groups, references in any case, and long texts', () => {
  const options = { timeoutMs: 1e6 };
  assert.equal(evaluate(String.raw`regexp_replace('xéÉy', '(?i)(?<c>é)\k<c>${COSTLY}', '[$1]')`, options), 'x[é]y');
  assert.equal(evaluate("length(regexp_extract(lpad('b', 300000, 'a'), '(a|c)*b'))", options), 300_000);
});

test('long texts change case and are searched by character, whatever lies on the border of a slice', () => {
  assert.equal(evaluate("upper('é' || lpad('', 40000, '𐐨')) = 'É' || lpad('', 40000, '𐐀')"), true);
  assert.equal(evaluate("regexp_position(lpad('b', 70000, '🦖'), 'b', 69000)"), 70_000);
  assert.equal(evaluate("regexp_replace(lpad('', 10000, 'ab'), 'a', 'c') = lpad('', 10000, 'cb')"), true);
});
