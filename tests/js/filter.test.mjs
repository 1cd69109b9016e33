// The translators' formats and refusals. tests/integration/filters.test.mjs checks their rows on the real backends.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine, failure } from './support.mjs';

const { filter } = engine;

/** Each case is a filter, what it must give, and perhaps options. */
function check(method, cases) {
  for (const [text, expected, options] of cases) assert.deepEqual(filter[method](text, options), expected, text);
}

test('prefix notation shows the filter as it was written', () => {
  check('toPrefixNotation', [
    ['a.column != 0', '(!= Column<a.column> 0)'],
    ['a > 1 and b <= 3', '(AND (> Column<a> 1) (<= Column<b> 3))'],
    ['a is null or b not in (1, 2)', '(OR (ISNULL Column<a>) (NOTIN Column<b> [1,2]))'],
    ['a Or B oR (c OR d)', '(OR (OR Column<a> Column<B>) (OR Column<c> Column<d>))'],
    ['not a in (+1, -2.50, 1e3, .1e-6, 007)', '(NOT (IN Column<a> [1,-2.5,1000.0,1e-07,7]))'],
    ['NOT not (a IS NOT NULL)', '(NOT (NOT (NOTNULL Column<a>)))'],
    ['`a ``b`` c` <> "it\'s ""so"""', "(!= Column<a `b` c> 'it''s \"so\"')"],
    ['`a`.größe.in < $b', '(< Column<a.größe.in> Column<$b>)'],
    ["date not between date '2024-3-1' and null", "(NOTBETWEEN Column<date> DATE '2024-03-01' NULL)"],
    ["a like 'x!%' escape '!' and b is not true", "(AND (LIKE Column<a> 'x!%' '!') (NOTTRUE Column<b>))"],
    ['2 < 123456789012345678901234567890 -- why not', '(< 2 123456789012345678901234567890)'],
  ]);
});

test('tuples are in disjunctive normal form', () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((name) => [name, '=', 1]);
  check('toPyarrowDnf', [
    [
      "a > 1 and b <= 3 or c = 'abc'",
      [
        [
          ['a', '>', 1],
          ['b', '<=', 3],
        ],
        [['c', '=', 'abc']],
      ],
    ],
    [
      '(a = 1 or b = 1) and (c = 1 or d = 1)',
      [
        [a, c],
        [a, d],
        [b, c],
        [b, d],
      ],
    ],
    ['not (a != 1 and not (b = 1 and c = 1))', [[a], [b, c]]],

    ['2 < b', [[['b', '>', 2]]]],
    ['a not between 1 and 2.5', [[['a', '<', 1]], [['a', '>', 2.5]]]],
    [
      "s like 'ab%'",
      [
        [
          ['s', '>=', 'ab'],
          ['s', '<', 'ac'],
        ],
      ],
    ],
    [
      'a = 9007199254740993 and not b',
      [
        [
          ['a', '=', 9007199254740993n],
          ['b', '=', false],
        ],
      ],
    ],
    ["d > '2024-03-10'", [[['d', '>', new Date('2024-03-10')]]], { types: { d: 'date' } }],
    ['a > 1.5', [[['a', '>=', 2]]], { types: { a: 'bigint' } }],
    ['1 = 1 and a = 1', [[a]]],
    ['a = 1 or true', null],
  ]);
});

test('tuples treat NULL as SQL does', () => {
  const types = { s: 'varchar' };
  const isNull = [
    ['s', 'in', ['', null]],
    ['s', 'not in', ['']],
  ];
  check('toPyarrowDnf', [
    ['a is null', [[['a', 'in', [null]]]]],
    ['a is not null', [[['a', 'not in', [null]]]]],
    ['a not in (1, 2, 1)', [[['a', 'not in', [1, 2, null]]]]],
    ['a in (1, null)', [[['a', 'in', [1]]]]],
    ['a not in (1, null)', [[['a', '=', null]]]],
    ['s is null', [isNull], { types }],
    ['s is not null', [[['s', '>=', '']]], { types }],
    ["s is null or s = 'null'", [isNull, [['s', '=', 'null']]]],
  ]);
});

test('what tuples cannot say is refused by name, or left out on request', () => {
  for (const [text, message] of [
    ['a < b', /column against column.*toPyarrowExpression/],
    ["a like '%x'", /LIKE.*toPyarrowExpression/],
    ["a > timestamp '2024-01-01 00:00:00.000001'", /finer than the millisecond/],
    ['a > 99999999999999999999', /beyond 64 bits/],
  ]) {
    const error = failure(() => filter.toPyarrowDnf(`c = 1 and ${text}`));
    assert.equal(error.code, 'untranslatable_filter');
    assert.match(error.message, message);
    assert.ok(error.span.start >= 10);
    assert.deepEqual(filter.toPyarrowDnf(`c = 1 and ${text}`, { superset: true }), [[['c', '=', 1]]]);
    assert.equal(filter.toPyarrowDnf(`not (c = 1 and ${text})`, { superset: true }), null);
  }
  assert.match(failure(() => filter.toPyarrowDnf('false')).message, /FALSE without a column/);
});

test('a normal form that would blow up is refused', () => {
  const pairs = (count) => Array.from({ length: count }, (_, i) => `(a${i} = 1 or b${i} = 1)`).join(' and ');
  const chain = (count, op) => Array.from({ length: count }, (_, i) => `a <> ${i}`).join(op);
  assert.equal(filter.toPyarrowDnf(pairs(10)).length, 1024);
  assert.equal(filter.toPyarrowDnf(chain(2000, ' or ')).length, 2000);
  for (const text of [
    pairs(11),
    pairs(500),
    chain(2001, ' or '),
    chain(2001, ' and '),
    `${pairs(10)} and ${chain(90, ' and ')}`,
  ]) {
    const { phase, code } = failure(() => filter.toPyarrowDnf(text));
    assert.deepEqual([phase, code], ['limit', 'filter_too_large']);
  }
  assert.equal(failure(() => filter.toPyarrowExpression(chain(4001, ' or '))).code, 'filter_too_large');
  assert.equal(filter.toPyarrowDnf(pairs(500), { superset: true }).length, 1024);
});

test('expressions are Python source', () => {
  check('toPyarrowExpression', [
    ['a < b', "pc.field('a') < pc.field('b')"],
    ['a > 1 and (b or c is null)', "(pc.field('a') > 1) & ((pc.field('b') == True) | pc.field('c').is_null())"],
    ["`it's` = 'a\\\n'", String.raw`pc.field('it\'s') == 'a\\\x0a'`],
  ]);
});

test('PostgreSQL gets the parentheses that it needs, and text stays text', () => {
  check('toPsql', [
    ['a.column != 0', '"a.column" <> 0'],
    ["a > 1 and b <= 3 or c = 'abc'", '"a" > 1 AND "b" <= 3 OR "c" = \'abc\''],
    ["(a = 1 or b = 2) and COLOR = 'OR'", '("a" = 1 OR "b" = 2) AND "COLOR" = \'OR\''],
    ['not (a and b) or not c not in (1, 2)', 'NOT ("a" AND "b") OR NOT "c" NOT IN (1,2)'],
    ['`a"b\\` = "it\'s"', '"a""b\\" = \'it\'\'s\''],
    [String.raw`a = '\'' OR TRUE --'`, String.raw`"a" = E'\\'' OR TRUE --'`],
    [String.raw`a like 'x\%'`, String.raw`"a" LIKE E'x\\%' ESCAPE ''`],
    ["a < 'B'", '"a" < \'B\' COLLATE "C"'],
    ['a = -9007199254740993', '"a" = -9007199254740993'],
  ]);
  assert.equal(failure(() => filter.toPsql("a = '\0'")).code, 'untranslatable_filter');
});

test('placeholders carry the values apart from the text', () => {
  const text = "a > 1 and s = 'it''s' and b in (9007199254740993, 1.5, null) and d < date '2024-03-10'";
  assert.deepEqual(filter.toPsql(text, { placeholders: true }), {
    text: '"a" > $1 AND "s" = $2 AND "b" IN ($3::bigint,$4::float8,NULL) AND "d" < $5::date',
    values: [1, "it's", 9007199254740993n, 1.5, '2024-03-10'],
  });
  const many = `a in (${Array(65536).fill(1)})`;
  assert.equal(failure(() => filter.toPsql(many, { placeholders: true })).code, 'filter_too_large');
});

test('bad filter text gets an error at its place', () => {
  const types = { n: 'bigint', d: 'date' };
  for (const [text, code, column, message] of [
    ['', 'syntax_error', 1, /the filter is empty/],
    ['a >', 'syntax_error', 4, /ends too early/],
    ['a == 1', 'syntax_error', 4, /single `=`/],
    ['(a > 1', 'syntax_error', 7, /add `\)`/],
    ['a > 1 adn b < 2', 'syntax_error', 7, /did you mean `AND`/],
    ['a > 1 b < 2', 'syntax_error', 7, /join conditions/],
    ['a > 1 && b', 'syntax_error', 7, /AND, OR and NOT/],
    ["é = '😀' or b = 'x", 'syntax_error', 16, /never closed/],
    ['a in ()', 'syntax_error', 7, /between the parentheses/],
    ['a + 1 > 2', 'syntax_error', 3, /plain columns and literals/],
    ['lower(a) = 1', 'syntax_error', 6, /plain columns and literals/],
    ['a = 1; drop table t', 'syntax_error', 6, /unexpected character/],
    ["a 'x'", 'syntax_error', 1, /add a comparison/],
    ['like = 1', 'syntax_error', 1, /reserved word/],
    ['a and 5', 'type_mismatch', 7, /needs a boolean/],
    ["n = 'x'", 'type_mismatch', 1, /cannot compare bigint and varchar/],
    ["d = '2024-02-30'", 'invalid_literal', 5, /cannot read/],
    ['a < 1e999', 'invalid_literal', 5, /too large/],
    ["a like 'x!' escape '!'", 'invalid_argument', 8, /must be followed/],
  ]) {
    for (const method of ['toPrefixNotation', 'toPyarrowDnf', 'toPyarrowExpression', 'toPsql']) {
      const error = failure(() => filter[method](text, { types }));
      assert.deepEqual([error.phase, error.code, error.line, error.column], ['compile', code, 1, column], text);
      assert.match(error.message, message);
    }
  }
});

test('bad arguments and oversized filters are refused', () => {
  assert.equal(failure(() => filter.toPsql(5)).code, 'invalid_argument');
  assert.equal(failure(() => filter.toPsql('a', { placeholder: true })).code, 'invalid_option');
  assert.equal(failure(() => filter.toPsql('a', { types: { a: 'txt' } })).code, 'unknown_type');
  assert.equal(failure(() => filter.toPsql(`${'('.repeat(1e5)}a${')'.repeat(1e5)}`)).code, 'nesting_too_deep');
  assert.equal(failure(() => filter.toPsql(`${'not '.repeat(1e5)}a`)).code, 'expression_too_large');
  assert.equal(failure(() => filter.toPsql(`a = '${'x'.repeat(1e6)}'`)).code, 'query_too_long');
  assert.equal(failure(() => filter.toPsql('a'.repeat(1001))).code, 'filter_too_large');
  assert.equal(filter.toPsql(`${'not '.repeat(900)}a`).length, 3603);
});
