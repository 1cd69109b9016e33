// A table of awkward values, and seeded random filters over it that are valid SQL too.

const texts = [
  '',
  'a',
  'A',
  'B',
  'ab',
  'a b',
  'null',
  "it's",
  'say "hi"',
  'a\\',
  "\\'; --",
  'a\\b',
  '%',
  'a_b',
  '50%',
  'a!',
];
texts.push('é', 'éa', 'Z', 'ß', 'ÿ', '日本', '\uFFFD', '\uFFFFx', '😀', '😀b', '\u{10FFFF}', 'a\nb', '$1', '(a.b)');
const day = (n, hours = 0) => new Date(Date.UTC(2024, 1, 27 + n, hours));
const times = [day(0), day(0, 5), day(1), day(2, 23), day(3), new Date(Date.UTC(2024, 1, 28, 0, 0, 0, 1))];
const huge = [
  2n ** 53n - 1n,
  2n ** 53n,
  2n ** 53n + 1n,
  2n ** 53n + 2n,
  -(2n ** 53n) - 1n,
  2n ** 63n - 1n,
  -(2n ** 63n),
];

/** Each column's type and values. */
const columns = {
  n: ['bigint', [-2n, 0n, 1n, 2n, 3n, 70000n]],
  'a.b': ['bigint', [0n, 1n, 2n]],
  big: ['bigint', [...huge, 1n, 2n]],
  x: ['double', [-1.5, -0, 0, 0.1, 1, 1.5, 2, 2 ** 53, 1e21]],
  measured: ['double', [Number.NaN, -1.5, 0, 0.1, 1, 2, 3]],
  s: ['varchar', texts],
  'It\'s "größe" \\ `%`': ['varchar', texts],
  Flag: ['boolean', [true, false]],
  d: ['date', [0, 1, 2, 3].map((n) => day(n))],
  ts: ['timestamp', times],
  zoned: ['timestamptz', times],
};

export const types = {
  id: 'bigint',
  ...Object.fromEntries(Object.entries(columns).map(([name, [type]]) => [name, type])),
};

/** In each column, one run of 16 rows is all NULL and another has none, which tries the skipping of row groups. */
export function randomTable(random) {
  const ids = Array.from({ length: 112 }, (_, id) => id);
  const fill = ([name, [, values]]) => {
    const [empty, full] = [random(7), random(7)];
    const isNull = (id) => id >> 4 === empty || (id >> 4 !== full && random(5) === 0);
    return [name, ids.map((id) => (isNull(id) ? null : random.pick(values)))];
  };
  return { id: ids, ...Object.fromEntries(Object.entries(columns).map(fill)) };
}

const quote = (text, mark = "'") => mark + text.replaceAll(mark, mark + mark) + mark;
const nameOf = (column) => (/^[\w.]+$/.test(column) ? column : quote(column, '`'));
const smallIntegers = ['-2', '0', '1', '2', '3', '70000'];
const reals = [
  '-1.5',
  '0.0',
  '-0.0',
  '0.1',
  '1.0',
  '1.5',
  '2.5',
  '1e21',
  '-1e300',
  '9007199254740992.0',
  '9223372036854775808.0',
];
const typedTimes = times.flatMap((time) => [
  `DATE '${time.toISOString().slice(0, 10)}'`,
  `TIMESTAMP '${time.toISOString().slice(0, -1).replace('T', ' ')}'`,
]);

/**
 * Without `typed`, it keeps to what the backends agree on when the translators do not know the columns' types:
 * docs/filters.md lists the rest.
 */
export function filterGenerator(random, typed) {
  const { pick } = random;
  const names = Object.keys(columns).filter((name) => typed || !['measured', 'zoned'].includes(name));
  const family = (name) => ({ double: 'bigint', timestamp: 'date' })[types[name]] ?? types[name];

  /** One list keeps to one set of literals, since a double in it would round the integers. */
  function literalsFor(name) {
    if (types[name] === 'varchar') return texts.map((text) => quote(text));
    if (types[name] === 'boolean') return ['TRUE', 'false'];
    if (family(name) !== 'bigint')
      return [...typedTimes, ...(typed ? times.map((time) => quote(time.toISOString())) : [])];
    const exact = [...smallIntegers, ...huge.map(String)];
    if (typed) return pick([exact, [...smallIntegers, ...reals]]);
    return { big: exact, x: ['-2', '1', '2', ...reals.slice(0, 7)] }[name] ?? [...smallIntegers, ...reals.slice(0, 7)];
  }

  function likePattern() {
    const pieces = ['%', '%', '_', 'a', 'b', 'é', '😀', '\\', '.', '(', "'", 'ÿ', '\uFFFF', '\u{10FFFF}', '\n'];
    const mark = pick(['', '', '!', '\\', 'é']);
    const escaped = mark ? ['%', '_', mark].map((symbol) => mark + symbol) : [];
    const parts = Array.from({ length: random(4) }, () =>
      pick([...pieces.filter((piece) => piece !== mark), ...escaped]),
    );
    return quote(parts.join('') + pick(['', '%'])) + (mark && ` ESCAPE ${quote(mark)}`);
  }

  function test() {
    const name = pick(names);
    const column = nameOf(name);
    const literals = literalsFor(name);
    const literal = () => (random(25) === 0 ? 'NULL' : pick(literals));
    const other = () =>
      nameOf(pick(names.filter((each) => (typed ? family(each) === family(name) : types[each] === types[name]))));
    const comparison = pick(['=', '!=', '<>', '<', '<=', '>', '>=']);
    const not = pick(['', 'not ']);
    const forms = [
      () => `${column} ${comparison} ${literal()}`,
      () => `${literal()} ${comparison} ${column}`,
      () => `${column} IS ${not}NULL`,
      () => `${column} ${not}in (${Array.from({ length: 1 + random(pick([3, 3, 20])) }, literal).join(', ')})`,
      () => `${column} ${not}BETWEEN ${literal()} and ${typed && random(8) === 0 ? other() : literal()}`,
      () =>
        random(2) === 0
          ? `${column} ${typed || types[name] !== 'varchar' ? comparison : '='} ${other()}`
          : `${column} = ${literal()}`,
    ];
    if (types[name] === 'varchar') forms.push(...Array(4).fill(() => `${column} ${not}LIKE ${likePattern()}`));
    if (types[name] === 'boolean')
      forms.push(
        () => column,
        () => `${column} is ${not}${pick(literals)}`,
      );
    if (random(30) === 0)
      return pick(['TRUE', 'false', 'null', `9 ${comparison} 10`, `'a' ${comparison} 'B'`, `1 ${not}IN (n, 2)`]);
    return pick(forms)();
  }

  return function filter(depth = random(4)) {
    if (depth === 0) return pick(['', '', '', 'NOT ', 'not not ']) + test();
    const part = () => (random(2) === 0 ? filter(0) : `${pick(['', 'NOT '])}(${filter(depth - 1)})`);
    return Array.from({ length: 2 + random(2) }, part).reduce(
      (left, right) => `${left} ${pick(['AND', 'or'])} ${right}`,
    );
  };
}
