import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine, failure } from './support.mjs';

const at = (minutes) => new Date(Date.UTC(2026, 2, 2, 12, minutes));
const logins = [
  [0, 'kim', 'failed', '10.0.0.1'],
  [1, 'root', 'failed', '10.0.0.2'],
  [2, 'root', 'failed', '10.0.0.3'],
  [2, 'root', 'logout', '10.0.0.3'],
  [3, 'root', 'failed', '10.0.0.4'],
  [4, 'root', 'failed', '10.0.0.5'],
  [6, 'root', 'ok', '10.0.0.6'],
  [9, 'kim', 'ok', '10.0.0.1'],
].map(([minutes, name, action, ip]) => ({ timestamp: at(minutes), user: { name }, action, source: { ip } }));
const t = [
  { id: 1, kind: 'a', n: 4 },
  { id: 2, kind: 'b', n: 0 },
  { id: 3, kind: 'a', n: 2 },
  { id: 4, kind: null, n: 0 },
  { id: 5, kind: 'b', n: null },
];

const run = (text, tables = { t, logins }, options = {}) =>
  engine.query(text, tables, { language: 'hamelin', ...options });
const objects = (...args) => run(...args).toArray();
const rows = (...args) => objects(...args).map(Object.values);
const list = (...args) => rows(...args).flat();
const names = (...args) => run(...args).columns.map(({ name }) => name);
const value = (expression, options) => list(`SELECT v = ${expression}`, {}, options)[0];
const refusal = (...args) => failure(() => run(...args));

const outcomes = `DEF failed = FROM logins | WHERE action == 'failed'; DEF passed = FROM logins | WHERE action == "ok";`;
const kinds = "DEF a = FROM t | WHERE kind == 'a'; DEF b = FROM t | WHERE kind == 'b';";

test("a match gives its starting row's columns, its keys and its values", () => {
  const text = `${outcomes}
    MATCH failed{3,} passed AGG tries = count(), last_ip = last(source.ip) BY user.name WITHIN 5m | SORT tries DESC | LIMIT 10`;
  const common = { 'user.name': 'root', action: 'failed', last_ip: '10.0.0.6' };
  assert.deepEqual(objects(text), [
    { ...common, timestamp: at(1), 'source.ip': '10.0.0.2', tries: 5 },
    { ...common, timestamp: at(2), 'source.ip': '10.0.0.3', tries: 4 },
  ]);
  assert.deepEqual(run(text).matches()[1].rows, [2, 4, 5, 6]);
  assert.deepEqual(run(text).matches()[1].labels, ['failed', 'failed', 'failed', 'passed']);
  assert.deepEqual(rows(text, { logins: [] }), []);
});

test('SET adds and replaces, SELECT keeps, and DROP removes', () => {
  assert.deepEqual(objects('FROM t | LET n = n + 1, m = n | SET n = n * 2 | DROP kind | LIMIT 1'), [
    { id: 1, n: 10, m: 4 },
  ]);
  assert.deepEqual(names('FROM t | SET x = 1, KIND = 2'), ['id', 'KIND', 'n', 'x']);
  assert.deepEqual(rows('FROM t | SET x = id + 1, y = x * 2 | SELECT y, z = y + 1, y | LIMIT 1'), [[4, 5, 4]]);
  assert.deepEqual(names('FROM t | SELECT id, n + 1, id, `a b` = n'), ['id', 'n + 1', 'id_1', 'a b']);
  assert.deepEqual(rows('FROM t | SET id = n, n = id | SELECT id, n | LIMIT 1'), [[4, 1]]);
  assert.deepEqual(objects('FROM t | DROP kind, n | SET kind = 1 | LIMIT 1'), [{ id: 1, kind: 1 }]);
  for (const text of ['DROP n | WHERE n > 0', 'SELECT id | SORT n', 'DROP m | SELECT id', 'SET x = m | SELECT id'])
    assert.equal(refusal(`FROM t | ${text}`).code, 'unknown_column', text);
});

test('names that differ only in case are kept apart', () => {
  const tables = { t: [{ x: 1, X: 2 }] };
  assert.deepEqual(objects('FROM t | SELECT x, X | SET y = X - x', tables), [{ x: 1, X: 2, y: 1 }]);
  assert.deepEqual(objects('FROM t | SET `X` = 5 | SET y = X - x', tables), [{ x: 1, X: 5, y: 4 }]);
  assert.equal(refusal('FROM t | SET X = 5 | SELECT x', tables).code, 'ambiguous_name');
});

test('a name stands for all the fields under it', () => {
  assert.deepEqual(names('FROM logins | DROP source, action'), ['timestamp', 'user.name']);
  assert.deepEqual(names('FROM logins | SET user.id = 1 | SELECT user'), ['user.name', 'user.id']);
  assert.deepEqual(names('FROM logins | SET user = 1'), ['timestamp', 'user', 'action', 'source.ip']);
  assert.deepEqual(list('FROM logins | SELECT who = user | WHERE who.name == "kim"'), ['kim', 'kim']);
  assert.deepEqual(objects('FROM logins | SET a.b = 1, a.c = 2 | DROP a.b | SELECT z = a | LIMIT 1'), [{ 'z.c': 2 }]);
  assert.deepEqual(list('FROM user | SELECT user.name', { user: [{ name: 'outer', user: { name: 'inner' } }] }), [
    'inner',
  ]);
});

test('commands apply in their order', () => {
  assert.deepEqual(list('FROM t | LIMIT 2 | SORT id DESC | SELECT id'), [2, 1]);
  assert.deepEqual(list('FROM t | SORT BY id DESC | LIMIT 3 | WHERE id < 5 | SELECT id'), [4, 3]);
  assert.deepEqual(list('FROM t | SORT id DESC | SORT kind ASC | SELECT id'), [3, 1, 5, 2, 4]);
  assert.deepEqual(list('FROM t | SORT id | SELECT id = -id | LIMIT 2'), [-1, -2]);
  assert.deepEqual(list('FROM t | WHERE kind == "a" | SET r = 8 / n | WHERE r > 2 | SELECT r'), [4]);
  assert.deepEqual(list('FROM t | LIMIT 1 | SELECT 8 / n'), [2]);
});

test('FROM unions its tables by name, and reads only what is needed', () => {
  const tables = { t: t.slice(0, 1), u: [{ extra: true, ID: 9, kind: 7 }], none: [] };
  assert.deepEqual(objects('FROM t, u | DROP kind', tables), [
    { id: 1, n: 4, extra: null },
    { id: 9, n: null, extra: true },
  ]);
  assert.match(refusal('FROM t, u', tables).message, /`kind`/);
  assert.equal(refusal('FROM t, u | WHERE nope', tables).code, 'unknown_column');
  assert.deepEqual(rows('FROM none, t, t | SELECT id, other', tables), [
    [1, null],
    [1, null],
  ]);
});

test('AGG groups, and names what has no name', () => {
  assert.deepEqual(objects('FROM t | AGG count(), top = max(n) BY kind | WHERE `count()` > 1'), [
    { kind: 'a', 'count()': 2, top: 4 },
    { kind: 'b', 'count()': 2, top: 0 },
  ]);
  assert.deepEqual(rows('FROM t | AGG sum(n), avg(n), min(n), count(n), first(id), last(n)'), [
    [6, 1.5, 0, 4, 1, null],
  ]);
  assert.deepEqual(rows('FROM t | SORT id DESC | AGG first(id), last(id) BY kind | LIMIT 1'), [['b', 5, 2]]);
  assert.deepEqual(rows('FROM t | WHERE false | AGG count(), first(id)'), [[0, null]]);
  assert.deepEqual(rows('FROM t | SET k = 2 | AGG count() BY k'), [[2, 5]]);
  assert.deepEqual(list('FROM logins | AGG BY user.name | SORT user.name DESC'), ['root', 'kim']);
  assert.deepEqual(objects('FROM logins | AGG n = count() BY timestamp@5m'), [
    { timestamp: at(0), n: 6 },
    { timestamp: at(5), n: 2 },
  ]);
  assert.equal(refusal('FROM t | AGG n BY kind').code, 'not_grouped');
});

test('a definition can shadow a table, and has an older spelling', () => {
  assert.deepEqual(list('DEF t = FROM t | WHERE id > 3; DEF u = FROM t | LIMIT 1; FROM u, t | SELECT id;'), [4, 4, 5]);
  assert.deepEqual(
    list('with a = from t | where id < 3 // no semicolon\n WITH b = FROM a MATCH b b SORT id | SELECT id'),
    [1],
  );
  assert.equal(refusal('DEF a = FROM t; DEF A = FROM t; FROM a').code, 'duplicate_name');
  assert.equal(refusal('DEF a = FROM a; FROM a').code, 'unknown_table');
});

test('expressions', () => {
  for (const [expression, expected] of [
    [`concat('it''s ', "a ""b""", '\\')`, `it's a "b"\\`],
    ['1 + 2 * 3 - 7 / 2 + 7 % 4', 6.5],
    ['NOT 1 == 2 AND (1 != 1 OR 2 <= 2) /* yes */', true],
    ["'a' IN ['b', 'a'] AND 1 NOT IN [2, 3] AND 1 IN (1) AND NOT 1 IN []", true],
    ['null == null AND 1 != null AND 1 IS NOT NULL', true],
    ['2 IN :wanted', true],
    ["ts('2026-03-02T13:00:00+01:00') + 1h - -5m", at(65)],
    ["ts('2026-01-31') + 1mon", new Date('2026-02-28')],
    ['1.5h', 5_400_000],
  ])
    assert.deepEqual(value(expression, { params: { wanted: [1, 2] } }), expected, expression);
});

test('every spelling of an interval', () => {
  const start = "ts('2023-01-01')";
  for (const [spellings, end] of [
    ['ms', '2023-01-01T00:00:00.002Z'],
    ['s sec secs second seconds', '2023-01-01T00:00:02Z'],
    ['m min mins minute minutes', '2023-01-01T00:02Z'],
    ['h hr hrs hour hours', '2023-01-01T02:00Z'],
    ['d day days', '2023-01-03'],
    ['w week weeks', '2023-01-15'],
    ['mon mons month months', '2023-03-01'],
    ['y yr yrs year years', '2025-01-01'],
  ])
    for (const unit of spellings.split(' ')) assert.deepEqual(value(`${start} + 2${unit}`), new Date(end), unit);
  for (const bad of ['5x', '5M', '1h30m', '1.5mon', "ts('soon')", 'now()@0m', 'now()@1.5h'])
    assert.equal(failure(() => value(bad)).phase, 'compile', bad);
});

test('truncation', () => {
  for (const [time, unit, expected] of [
    ['2026-08-13T14:44:59.5Z', '15m', '2026-08-13T14:30Z'],
    ['2026-08-13T14:44:59.5Z', 's', '2026-08-13T14:44:59Z'],
    ['2026-08-13T14:44:59.5Z', '6h', '2026-08-13T12:00Z'],
    ['2026-08-13T14:44:59.5Z', '1d', '2026-08-13'],
    ['2026-08-13', 'w', '2026-08-10'],
    ['1970-01-18', '2w', '1970-01-05'],
    ['2026-08-13', '6mon', '2026-07-01'],
    ['1999-08-13', '10y', '1990-01-01'],
    ['1969-12-31T23:44:59.5Z', '15m', '1969-12-31T23:30Z'],
  ])
    assert.deepEqual(value(`ts('${time}')@${unit}`), new Date(expected), `${time}@${unit}`);
});

test('the WITHIN command keeps the time up to now, or from now on', () => {
  const now = at(4);
  assert.deepEqual(rows('SELECT now(), today()', {}, { now }), [[now, new Date('2026-03-02')]]);
  assert.deepEqual(list('FROM logins | WITHIN -1m | SELECT timestamp', { logins }, { now }), [at(3), at(4)]);
  assert.deepEqual(list('FROM logins | WITHIN 2m | SELECT timestamp', { logins }, { now }), [at(4), at(6)]);
  assert.deepEqual(list('FROM t | WITHIN -1h', { t: { ts: [at(-57), at(-56)] } }, { now, timeColumn: 'ts' }), [
    at(-56),
  ]);
  assert.equal(refusal('FROM t | WITHIN -1h').code, 'unknown_column');
  assert.equal(refusal('FROM logins | WITHIN 5').phase, 'compile');
});

test('patterns have quantifiers, groups, aliases and tables', () => {
  const spans = (pattern) => rows(`${kinds} MATCH ${pattern} AGG last(id) SORT id | SELECT id, \`last(id)\``).join(' ');
  assert.equal(spans('a b'), '1,2 3,5');
  assert.equal(spans('(a b)+'), '1,5 3,5');
  assert.equal(spans('(a b)*'), '1,5 3,5');
  assert.equal(spans('a? b a'), '1,3 2,3');
  assert.equal(spans('(a b{1,2}){2}'), '1,5');
  assert.equal(spans('a b a'), '1,3');
  assert.equal(spans('a t b'), '3,5');
  assert.equal(spans('a a'), '1,3');
  assert.equal(spans('a a b?'), '');
  assert.equal(spans('x=t y=t{,1}'), '1,2 2,3 3,4 4,5 5,5');
  assert.equal(refusal(`${kinds} MATCH x=a x=b SORT id`).code, 'duplicate_name');
});

test("AGG in a MATCH reads all rows, or one variable's", () => {
  const values = (pattern, agg) => rows(`${kinds} MATCH ${pattern} AGG v = ${agg} SORT id | SELECT v | LIMIT 1`)[0][0];
  for (const [agg, expected] of [
    ['count()', 4],
    ['count(n)', 3],
    ['count(b)', 2],
    ['sum(n)', 6],
    ['avg(n)', 2],
    ['min(n)', 0],
    ['max(id) - min(id)', 4],
    ['first(n)', 4],
    ['last(n)', null],
    ['first(b.id)', 2],
    ['sum(a.id)', 4],
    ['first(7)', 7],
  ])
    assert.equal(values('(a b)+', agg), expected, agg);
  assert.equal(values('X=a b Y=a', 'first(Y.n) - last(X.n)'), -2);
  assert.equal(refusal(`${kinds} MATCH a b AGG abs(n) SORT id`).code, 'not_grouped');
  assert.deepEqual(objects(`${kinds} MATCH a b AGG id = last(id), sum(n) BY was = id > 0, id < 9 SORT id | LIMIT 1`), [
    { id: 2, kind: 'a', n: 4, was: true, 'id < 9': true, 'sum(n)': 4 },
  ]);
  const text =
    'DEF source = FROM logins | WHERE action == "ok"; MATCH source logins AGG ip = last(source.ip) | SELECT ip';
  assert.deepEqual(list(text), ['10.0.0.1']);
});

test('a row has the columns of the dataset that it is matched as', () => {
  const sets =
    'DEF a = FROM t | WHERE n > 0 | SET w = 8 / n, role = "opener"; DEF b = FROM t | SET w = 100 | DROP kind;';
  assert.deepEqual(
    objects(`${sets} MATCH a? b AGG total = sum(w), own = sum(b.w), k = last(kind) SORT id | WHERE id < 3`),
    [
      { id: 1, kind: 'a', n: 4, w: 2, role: 'opener', total: 102, own: 100, k: null },
      { id: 2, kind: null, n: 0, w: 100, role: null, total: 100, own: 100, k: null },
    ],
  );
  assert.deepEqual(objects('DEF a = FROM t | WHERE id == 1 | SELECT id; MATCH a? t SORT id | LIMIT 2'), [
    { id: 1, kind: null, n: null },
    { id: 2, kind: 'b', n: 0 },
  ]);
  assert.equal(refusal(`${sets} MATCH a b AGG sum(nope) SORT id`).code, 'unknown_column');
  assert.equal(refusal('DEF a = FROM t | SELECT id; MATCH a t SORT id | SELECT nope').code, 'unknown_column');
});

test('one event fills one place, however its datasets reach it', () => {
  const tables = { t: t.slice(0, 1), u: [{ id: 0, other: 1 }] };
  for (const definitions of [
    'DEF a = FROM t | WHERE n > 0; DEF b = FROM t | WHERE n > 1 | SELECT id;',
    'DEF c = FROM t | SET x = 1; DEF a = FROM c | DROP n; DEF b = FROM T;',
    'DEF a = FROM t, u | WHERE other == null; DEF b = FROM t;',
    'DEF a = FROM t, u | WHERE n > 0; DEF b = FROM u, t | WHERE n > 0;',
  ]) {
    assert.deepEqual(list(`${definitions} MATCH a b SORT id`, tables), [], definitions);
    assert.deepEqual(
      list(`${definitions} MATCH a b? AGG n = count() SORT id | SELECT id, n`, tables),
      [1, 1],
      definitions,
    );
  }
  assert.equal(refusal('DEF a = FROM t, u | WHERE nope; MATCH a t SORT id', tables).code, 'unknown_column');
});

test('datasets of one table need no union', () => {
  const text = `DEF a = FROM logins | WHERE action == 'failed' | SET who = user.name | DROP source;
    DEF b = FROM logins | WHERE action IN ['ok', 'logout'] | SELECT timestamp, who = lower(user.name);
    MATCH a b BY who WITHIN 5m`;
  assert.deepEqual(
    run(text)
      .matches()
      .map((match) => match.rows),
    [
      [2, 3],
      [5, 6],
    ],
  );
});

test('datasets of several tables are merged in order', () => {
  const alerts = [{ timestamp: at(5), user: { name: 'root' }, level: 3 }];
  const text = `${outcomes} MATCH failed alerts passed AGG level = max(level) BY user.name WITHIN 2m | SELECT source.ip, level`;
  assert.deepEqual(rows(text, { logins, alerts }), [['10.0.0.5', 3]]);
  assert.deepEqual(rows(text, { logins, alerts: [] }), []);
  assert.deepEqual(rows(text, { logins: [], alerts: [] }), []);
  assert.match(refusal(text, { logins, alerts: [{ level: 3 }] }).message, /no column `timestamp`/);
});

test('a table without a condition takes only its own rows', () => {
  const tables = { t: t.slice(0, 2), u: [{ id: 3 }, { id: 4 }] };
  assert.deepEqual(list('MATCH t u SORT id | SELECT id', tables), [2]);
  assert.deepEqual(list('MATCH u t SORT id | SELECT id', tables), []);
  assert.deepEqual(list('DEF any = FROM t, u; MATCH any u SORT id | SELECT id', tables), [2, 3]);
});

test('a row whose datasets give it different keys is in both partitions', () => {
  const payments = [
    ['x', 'y'],
    ['y', 'z'],
    ['z', 'z'],
    ['z', 'x'],
  ].map(([from, to], id) => ({ id, from, to, timestamp: at(0) }));
  const text = `DEF paid = FROM payments | SET account = to; DEF spent = FROM payments | SET account = from;
    MATCH paid spent AGG next = last(id) BY account | SELECT account, id, next | SORT id`;
  assert.deepEqual(rows(text, { payments }), [
    ['y', 0, 1],
    ['z', 1, 2],
    ['z', 2, 3],
  ]);
});

test('WITHIN measures the time column under any SORT, or else the first sort key', () => {
  const events = [
    [1, 0],
    [2, 9],
    [3, 5],
    [4, 6],
  ].map(([seq, minutes]) => ({ seq, timestamp: at(minutes), when: at(seq * 10) }));
  const starts = (rest, options, head = '') => list(`${head} MATCH e e ${rest} | SELECT seq`, { e: events }, options);
  assert.deepEqual(starts('WITHIN 3m'), [3, 4]);
  assert.deepEqual(starts('SORT timestamp DESC WITHIN 1m'), [4]);
  assert.deepEqual(starts('SORT seq WITHIN 4m'), [2, 3]);
  assert.deepEqual(starts('SORT BY when DESC WITHIN 1m'), [4]);
  assert.deepEqual(starts('WITHIN 10m', { timeColumn: 'when' }), [1, 2, 3]);
  assert.deepEqual(starts('SORT seq WITHIN 1', {}, 'DEF e = FROM e | DROP timestamp;'), [1, 2, 3]);
  assert.deepEqual(starts('SORT seq WITHIN 9m', {}, 'DEF e = FROM e | SET timestamp = when + 1s;'), []);
  const tables = { e: events.slice(0, 1), f: [{ when: at(1) }] };
  assert.deepEqual(list('MATCH f e AGG n = count() SORT when WITHIN 1m | SELECT n', tables), [2]);
  for (const bound of ['-5m', '5m - 10m', '0s', 'null', 'seq', "'5m'", '5'])
    assert.equal(failure(() => starts(`WITHIN ${bound}`)).code, 'invalid_within', bound);
});

/** Each case is a query with `»` before the place of the error, and a part of the message. */
function checkErrors(code, cases) {
  for (const [marked, message] of cases) {
    const error = refusal(marked.replace('»', ''));
    assert.deepEqual([error.code, error.span?.start], [code, marked.indexOf('»')], error.message);
    assert.ok(error.message.split('\n')[0].includes(message), error.message);
  }
}

test('a syntax error suggests its repair', () => {
  checkErrors('syntax_error', [
    ['»FORM t', 'did you mean `FROM`?'],
    ['FROM t | »WEHRE id > 1', 'did you mean `WHERE`?'],
    ['FROM t »WHERE id > 1', 'add `|`'],
    ['DEF a = FROM t »SELECT id', 'add `|`'],
    ['FROM t | WHERE id »= 1', '`==`'],
    ['FROM t | WHERE id > 1 »&& id < 3', 'AND, OR and NOT'],
    ['FROM t | WHERE id IN [1, 2»', 'add `]`'],
    ['FROM t | WHERE kind == »"a', 'never closed'],
    ['FROM t | SET »id + 1', 'has no name'],
    ['FROM t | SELECT »by', '`by`'],
    ['FROM t | »frobnicate id', 'the commands after'],
    ['FROM t | »ORDER BY id', 'SORT'],
    ['DEF a = FROM t;»', 'a pipeline belongs'],
    ['FROM t; »FROM t', 'one pipeline'],
    ['SELECT id »FROM t', 'for SQL'],
    ['MATCH t BY kind »AGG count()', 'in this order'],
    ['MATCH t WITHIN 5 »minutes', 'without a space'],
    ['MATCH t (t t»', 'add `)`'],
    ['»', 'empty'],
  ]);
  checkErrors('invalid_pattern', [['MATCH t»{3,2}', '{2,3}']]);
  checkErrors('unknown_column', [
    ['FROM logins | SET a = 1 | WHERE »user.nmae == "x"', 'did you mean `user.name`?'],
    ['FROM t | AGG total = sum(n) | SORT »totl', 'did you mean `total`?'],
    ['»MATCH t t', '`timestamp`'],
  ]);
});

test('the rest of the language is refused by name', () => {
  checkErrors('unsupported', [
    ...[
      'JOIN u ON id == u.id',
      'LOOKUP u',
      'WINDOW c = count() BY kind',
      "PARSE kind '*' AS x",
      'EXPLODE x',
      'NEST x',
      'UNNEST x',
      'APPEND u',
      'DISTINCT id',
    ].map((command) => [`FROM t | »${command}`, command.split(' ')[0]]),
    ['»UNION t, t', 'UNION'],
    ['FROM t »| MATCH t', 'MATCH after'],
    ['»FROM a = t', 'an alias in FROM'],
    ['»DEF five = 5; FROM t', 'a DEF of a value'],
    ['DEF x = »now(); FROM t', 'a DEF of anything'],
    ['FROM t | SET s »= {a: 1}', 'a struct literal'],
    ['FROM t | SET s = id »AS string', 'AS'],
    ['FROM t | SET s = case(id > 1»: 2)', 'CASE'],
    ['FROM t | WITHIN -2h»..-1h', 'a range'],
    ['FROM t | SET s = »kind[0]', 'an index'],
    ['MATCH (t »| t)', 'an alternative'],
    ['MATCH t»+? t', 'reluctant'],
  ]);
});

test('large queries run, or are refused at a limit', () => {
  const doubling = ' | SET n = if(n > 0, n + 1, n)'.repeat(60);
  assert.deepEqual(rows(`FROM t | DROP kind ${doubling} | LIMIT 2`), [
    [1, 64],
    [2, 0],
  ]);
  assert.deepEqual(
    list(`DEF a = FROM t | WHERE n > 0 ${doubling}; MATCH a t AGG s = sum(n) SORT id | SELECT s`),
    [64, 62],
  );
  assert.equal(list(`FROM t ${'| WHERE id > 1 '.repeat(5000)} | SELECT id`).length, 4);
  const chain = (length, body) =>
    `DEF d0 = FROM t; ${Array.from({ length }, (_, i) => `DEF d${i + 1} = ${body(`d${i}`)};`).join('')} MATCH d${length} t SORT id`;
  for (const [text, code] of [
    [`FROM t | WHERE ${'('.repeat(101)}true${')'.repeat(101)}`, 'nesting_too_deep'],
    [`MATCH ${'('.repeat(101)}t${')'.repeat(101)}`, 'nesting_too_deep'],
    [`FROM t | WHERE ${'NOT '.repeat(5000)}true`, 'expression_too_large'],
    [`FROM t ${'| LIMIT 9 '.repeat(5000)}`, 'query_too_large'],
    [chain(60, (before) => `FROM ${before}, ${before}`), 'query_too_large'],
    [chain(5000, (before) => `FROM ${before} | WHERE id > 0`), 'query_too_large'],
    ['MATCH t{1000000}', 'pattern_too_large'],
  ])
    assert.equal(refusal(text).code, code, text.slice(0, 60));
});

test('the cache tells languages and time columns apart', () => {
  assert.deepEqual(names('SELECT 1 + 1'), ['1 + 1']);
  assert.deepEqual(names('SELECT 1 + 1', {}, { language: 'sql' }), ['_col0']);
  assert.deepEqual(list('MATCH t | SELECT id | LIMIT 1', { t }, { timeColumn: 'id' }), [1]);
  assert.deepEqual(list('MATCH t | SELECT id | LIMIT 1', { t }, { timeColumn: 'n' }), [2]);
});
