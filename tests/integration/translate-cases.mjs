// Queries whose translations must give rowrex's own results on Trino, by what they try. A case is a query's text, or an
// object with that as `text` and options. `ordered` makes the order of rows count, and `needs` names the option without
// which the query must be refused.

const table = (columns, ...rows) => ({
  columns: columns.split(', ').map((column) => ({ name: column.split(' ')[0], type: column.split(' ')[1] })),
  rows,
});
const at = (minute) => new Date(Date.UTC(2024, 0, 31, 23, 50) + minute * 60_000).toISOString();

export const tables = {
  t: table(
    'id bigint, g varchar, n bigint, x double, ts timestamp, d date, s varchar',
    [1, 'a', 7, 1.5, at(0), '2024-01-31', '2024-01-31'],
    [2, 'b', 0, -0.25, at(1), '2024-02-01', ' 12 '],
    [3, 'a', 2, 100, at(5), '2024-02-29', 'b'],
    [4, 'a', null, 0, at(10.5), '2024-03-01', null],
    [5, 'b', 2, null, null, null, 'B'],
    [6, 'a', -9, 1e21, at(16), '2024-03-31', 'b'],
    [7, null, 4, 1e-7, at(17), '2024-04-30', 'é'],
  ),
  u: table('id bigint, label varchar', [1, 'one'], [3, 'three'], [9, 'nine']),
  logins: table(
    'timestamp timestamp, user.name varchar, user.age bigint, source.ip varchar, action varchar, seq bigint',
    [at(0), 'ann', 30, 'a', 'failed', 3],
    [at(1), 'ann', 30, 'b', 'failed', 2],
    [at(2), 'bob', 41, 'c', 'failed', 1],
    [at(3), 'ann', 30, 'c', 'failed', 4],
    [at(3.5), 'ann', 30, 'x', 'other', 5],
    [at(4), 'ann', 30, 'd', 'failed', 6],
    [at(5), 'ann', 30, 'e', 'ok', 7],
    [at(20), 'bob', 41, 'f', 'ok', 8],
  ),
  alerts: table('timestamp timestamp, user.name varchar, level bigint', [at(6), 'ann', 2], [at(21), 'bob', 5]),
  'we"ird; --': {
    columns: [
      { name: 'a"b', type: 'bigint' },
      { name: 'select', type: 'varchar' },
      { name: 'x.y', type: 'bigint', flat: true },
      { name: "it's (\n", type: 'varchar' },
    ],
    rows: [
      [1, "'; DROP TABLE t; --", 5, '@1 #2'],
      [2, '\\', 6, '(\n"'],
    ],
  },
};

const clause = (body) => `SELECT * FROM t MATCH_RECOGNIZE (${body})`;
const measures = (list, rest = 'PATTERN (A+)') => clause(`PARTITION BY g ORDER BY id MEASURES ${list} ${rest}`);
const allRows = (list, rest) => measures(list, `ALL ROWS PER MATCH ${rest}`);
const within = (order, bound, skip = 'TO NEXT ROW') =>
  clause(
    `ORDER BY ${order} MEASURES FIRST(id) AS a, COUNT(*) AS c AFTER MATCH SKIP ${skip} PATTERN (A B*) WITHIN ${bound}`,
  );
const ordered = (text) => ({ text, ordered: true });
const needs = (option, text) => ({ text, needs: option });

export const sqlCases = {
  'earlier labels': [
    `SELECT * FROM u MATCH_RECOGNIZE (ORDER BY id MEASURES PREV(CLASSIFIER()) AS was ALL ROWS PER MATCH
     PATTERN ((C | B) B A) DEFINE A AS PREV(CLASSIFIER(), 2) = 'B')`,
  ],
  'exact division': [
    'SELECT id, id / 2, n / id, x / id, 7 / 2, id % 4, x % id, id / 2 * 2 = id, 1.5 * id, 0.1 + id * 0.2 FROM t',
    'SELECT id, try(id / n), try(id / x), try(x % n), try(n / 0), div0(id, n), safe_divide(id, x) FROM t',
    "SELECT id, (ts - TIMESTAMP '2024-01-31') / INTERVAL '1' HOUR, (ts - d) / 4 FROM t",
    'SELECT g, SUM(id / n) FILTER (WHERE n <> 0), SUM(n) / COUNT(*) FROM t GROUP BY g',
    measures('SUM(A.id / A.n) AS s', 'PATTERN (A+) DEFINE A AS n <> 0'),
    'SELECT a * a * a, - -a, -(-1), a - -1 FROM (VALUES 100000, 3) AS v (a)',
  ],
  'order of rows': [
    ordered('SELECT id FROM t ORDER BY n DESC, id'),
    ordered('SELECT * FROM t ORDER BY n NULLS FIRST, -id LIMIT 4 OFFSET 1'),
    ordered('SELECT * FROM t ORDER BY 3 DESC, 1'),
    ordered('SELECT -id AS id, s FROM t ORDER BY s, id + 1'),
    ordered('SELECT g FROM (SELECT * FROM t ORDER BY x DESC) WHERE id > 1 LIMIT 4'),
    ordered('SELECT * FROM (SELECT * FROM t ORDER BY -id) ORDER BY g'),
    ordered('SELECT DISTINCT n FROM t ORDER BY -n'),
    ordered('SELECT id FROM t UNION SELECT id FROM u ORDER BY 1 DESC LIMIT 3'),
    ordered('(SELECT id FROM t ORDER BY id LIMIT 3) ORDER BY id DESC LIMIT 2'),
    ordered('VALUES (3, NULL), (1, 2.5), (2, 1)'),
    '(SELECT id FROM t ORDER BY id LIMIT 1) UNION ALL (SELECT id FROM u ORDER BY id DESC LIMIT 1)',
    'SELECT array_agg(id), string_agg(g) FROM (SELECT * FROM t ORDER BY id DESC)',
    'SELECT id, row_number() OVER (), lag(id) OVER (PARTITION BY g) FROM (SELECT * FROM t ORDER BY id DESC)',
    'SELECT * FROM (SELECT * FROM t ORDER BY -id) MATCH_RECOGNIZE (MEASURES FIRST(id) AS a PATTERN (A B))',
    'SELECT * FROM (SELECT * FROM t ORDER BY id DESC) MATCH_RECOGNIZE (ORDER BY g MEASURES MATCH_NUMBER() AS m ALL ROWS PER MATCH PATTERN (A B))',
  ],
  names: [
    'SELECT ID, t.Id, id, id AS "ID", n + 1, x AS id_1 FROM T',
    'SELECT a, "A" FROM (SELECT id AS a, n AS "A" FROM t)',
    'SELECT t.id, u.id, label FROM t JOIN u ON t.id = u.id',
    needs('tables', 'SELECT * FROM t JOIN u ON t.id = u.id'),
    needs('tables', 'SELECT *, id + 1 FROM u'),
    'SELECT 1 AS one, u.*, t.g FROM t RIGHT JOIN u ON t.id = u.id',
    'SELECT * FROM t FULL JOIN u USING (id)',
    'SELECT id, t.id, u.* FROM (SELECT id FROM t) AS t LEFT JOIN (SELECT id, label FROM u) AS u USING (id)',
    'SELECT id, u.id AS other, label FROM t LEFT JOIN u USING (id)',
    'SELECT b, v.a FROM u AS v (a, b)',
    'WITH v (a, b) AS (SELECT * FROM u), u AS (SELECT a + 1 AS a FROM v) SELECT v.b, u.a FROM v, u WHERE v.a < u.a',
    'SELECT * FROM u UNION ALL SELECT id, g FROM t',
    'SELECT column2, 1 FROM (VALUES (1, 2))',
    'SELECT user.name, l.source.ip, max(user.age) AS age FROM logins AS l GROUP BY user.name, source.ip',
    "SELECT * FROM logins MATCH_RECOGNIZE (PARTITION BY user.name ORDER BY timestamp MEASURES LAST(F.source.ip) AS ip PATTERN (F+) DEFINE F AS source.ip < 'd')",
    clause('PARTITION BY g, g ORDER BY g, id, id MEASURES COUNT(*) AS c ALL ROWS PER MATCH PATTERN (A B)'),
    clause('PARTITION BY g ORDER BY id MEASURES COUNT(*) AS g, SUM(n) AS c, MAX(n) AS C PATTERN (A B)'),
    clause('PARTITION BY id % 2 ORDER BY -id MEASURES FIRST(id) AS a PATTERN (A B)'),
    clause('PARTITION BY id % 2 ORDER BY -id MEASURES FIRST(id) AS a ALL ROWS PER MATCH PATTERN (A B)'),
    allRows('CLASSIFIER() AS c, "a".id AS i, a.id AS j, CLASSIFIER(é) AS e', 'PATTERN ("a" a é?)'),
    'SELECT * FROM (SELECT id, id AS twin, n FROM t) MATCH_RECOGNIZE (ORDER BY id ALL ROWS PER MATCH PATTERN (A B))',
    'SELECT * FROM (t JOIN u USING (id)) MATCH_RECOGNIZE (ORDER BY id MEASURES LAST(label) AS l PATTERN (A+))',
    `${allRows('COUNT(*) AS c', 'PATTERN (A+)')} MATCH_RECOGNIZE (ORDER BY id MEASURES SUM(c) AS total ALL ROWS PER MATCH PATTERN (A B))`,
  ],
  'hostile names and strings': [
    'SELECT "a""b" AS ") x --", "select", "x.y", "it\'s (\n" || \'@1 #2 \'\' )\n\' AS "\'" FROM "we""ird; --"',
    "SELECT * FROM `we\"ird; --` WHERE \"select\" IN ('''; DROP TABLE t; --', '\\')",
    'SELECT "x.y" + 1 AS "t1" FROM "we""ird; --" AS t2',
    'SELECT * FROM "we""ird; --" MATCH_RECOGNIZE (ORDER BY "a""b" MEASURES CLASSIFIER() AS "/*" ALL ROWS PER MATCH PATTERN ("""" ") |") DEFINE ") |" AS """"."x.y" = 5)',
    {
      text: 'SELECT id, :text || g AS a, id - :negative, :big, :real, :list, :none, ts > :time, d >= :day FROM t LIMIT :all',
      params: {
        text: "'); DROP TABLE t; -- \\ \n 😀",
        negative: -1,
        big: 2n ** 53n,
        real: 1e-300,
        list: ["'", null],
        none: null,
        time: new Date(at(5)),
        day: '2024-02-29',
        all: 10,
      },
    },
  ],
  times: [
    "SELECT id, ts > '2024-02-01', d = '2024-02-29', s >= '2024-01-31', ts BETWEEN '2024-01-31T23:51Z' AND '2024-02-01 01:01+01:00', d IN ('2024-02-01', 'Mar 1 2024') FROM t",
    needs('types', "SELECT COALESCE(d, '2000-01-01') FROM t"),
    "SELECT id, ts - d, ts - '2024-01-31', d + INTERVAL '1' MONTH, d - INTERVAL '48 hours', ts + INTERVAL id MINUTE, epoch(ts - d), epoch(ts), EXTRACT(dow FROM d), EXTRACT(epoch FROM d) FROM t",
    "SELECT id, DATEDIFF(month, d, ts), DATEADD(hh, id, d), TIMESTAMP_DIFF(ts, d, HOUR), TIMESTAMP_TRUNC(ts, WEEK), DATE_SUB(d, INTERVAL 1 DAY), date_diff('minutes', d, ts), add_months(d, 1) FROM t",
    'SELECT id, unix_seconds(ts), unix_millis(d), unix_micros(ts), timestamp_seconds(n), timestamp_millis(n), timestamp_micros(n * 1000), make_date(2024, id, id), from_unixtime(id) FROM t',
    "SELECT CAST(v AS TIMESTAMP), CAST(v AS DATE) FROM (VALUES '2024-01-31', '2024-01-31T23:30:00.5Z', '2024-01-31 23:30-02:00') AS v (v)",
    'SELECT id, CAST(ts AS TIMESTAMP), CAST(d AS TIMESTAMP), CAST(ts AS DATE), date(ts) FROM t',
    { text: 'SELECT now(), current_date, sysdate, ts < now() FROM t', now: new Date(at(6)) },
    {
      text: "SELECT DISTINCT now() BETWEEN :start AND :start + INTERVAL '2' HOUR, getdate() > ts FROM t",
      params: { start: new Date(Date.now() - 60_000) },
    },
  ],
  'values as text': [
    'SELECT id, CAST(x AS VARCHAR), CAST(x / 3 AS VARCHAR), CAST(n AS TEXT), CAST(ts AS VARCHAR), to_char(d), CAST(s AS VARCHAR(2)), CAST(n > 0 AS VARCHAR) FROM t',
    'SELECT id, TRY_CAST(s AS BIGINT), TRY_CAST(x AS DECIMAL(4, 1)), SAFE_CAST(x AS INT64), n::DOUBLE FROM t',
    "SELECT left(v, 2), right(v, 2), right(v, 0), ends_with(v, 'c'), contains(v, 'b'), instr(v, 'c'), lpad(v, 5), octet_length(v), v ILIKE 'A%', regexp_substr(v, '[b-z]') FROM (VALUES 'abc', 'é', '', NULL) AS v (v)",
  ],
  'other dialects': [
    "SELECT id, NVL(n, 0), IFF(n > 2, 'y', 'n'), nvl2(n, 1, 2), decode(n, 2, 'two', NULL, 'none', 'other'), zeroifnull(x), nullifzero(n), n IS UNKNOWN, (n > 0) IS NOT TRUE, CASE n WHEN 2 THEN 1.5 END, trunc(x), len(s) FROM t",
    'SELECT id + 1 AS a, a * 2 AS b, n * 2 AS n, n + 1 AS c, FROM t',
    'SELECT upper(g) AS k, COUNT(*) AS c FROM t GROUP BY k HAVING c > 1',
    "SELECT g, n > 0 AS positive, 'k' AS constant, 5 AS five, SUM(id) FROM t GROUP BY ALL",
    'SELECT *, ROW_NUMBER() OVER (PARTITION BY g ORDER BY id DESC) AS place FROM t QUALIFY place = 1',
    ordered('SELECT DISTINCT g FROM t QUALIFY lag(n, 1, 0) OVER (ORDER BY id) >= 0 ORDER BY g DESC'),
    'SELECT 1 + 1 FROM dual',
    allRows(
      'LAG(n, 1, -1) AS a, LEAD(A.n, 2, id) AS b, FIRST_VALUE(n) AS c, MATCH_SEQUENCE_NUMBER() AS i, CLASSIFIER AS l, MATCH_NUMBER m, MATCH_TIMED_OUT() AS o',
      'PATTERN (A B*)',
    ),
    measures('COUNT(*) AS c, COUNT(Z.*) AS z', 'PATTERN (A Z{0} (B |)) DEFINE Z AS n > 0'),
    measures('MATCH_NUMBER() AS m', 'PATTERN (())'),
  ],
  navigation: [
    allRows(
      'FIRST(B.n) AS a, FIRST(id, 2) AS b, PREV(FIRST(B.id)) AS c, FIRST(COALESCE(B.id, -1), 1) AS e, FINAL FIRST(B.id) AS f',
      'PATTERN (A B+)',
    ),
    measures(
      'COUNT(*) AS c',
      'PATTERN (A B+) DEFINE B AS PREV(id) NOT IN (SELECT id + 2 FROM u) AND A.id IN (SELECT id FROM u)',
    ),
    'SELECT id, m OVER w, COUNT(*) OVER w, first_value(n) OVER w, row_number() OVER w FROM t JOIN (VALUES 1) AS v (k) ON k = 1 WINDOW w AS (ORDER BY id MEASURES COALESCE(n, 0) AS m ROWS BETWEEN CURRENT ROW AND 2 FOLLOWING PATTERN (A*) DEFINE A AS n > k)',
    "SELECT *, c OVER (ORDER BY ts MEASURES COUNT(*) AS c ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING PATTERN (A+) WITHIN INTERVAL '5' MINUTE) FROM t",
  ],
  aggregates: [
    measures(
      "COUNT(DISTINCT n) AS a, approx_distinct(s) AS b, COUNT(A.*) FILTER (WHERE n > 0) AS c, string_agg(x, '/') AS e, median(n) AS f, approx_percentile(id, 0.5) AS h, array_agg(n) FILTER (WHERE id > 3) AS i, array_agg(DISTINCT s) AS j, array_agg(n IGNORE NULLS ORDER BY id) AS k, sum_if(A.id, A.n > 0) AS l, harmonic_mean(id) AS m, MAX(DISTINCT n) AS o",
    ),
    "SELECT g, SUM(DISTINCT n), median(ts), listagg(DISTINCT s, ';' ORDER BY id DESC), array_agg(n ORDER BY id) FILTER (WHERE id > 4), avg_if(id, n > 0), min_by(id, n), COUNT(*) FILTER (WHERE n > 0) FROM t GROUP BY g",
    'SELECT id, COUNT(DISTINCT n) OVER w, SUM(n) FILTER (WHERE id <> 3) OVER w, median(id) OVER w, lag(n) IGNORE NULLS OVER w, rank() OVER (ORDER BY n DESC) FROM t WINDOW w AS (ORDER BY id ROWS 2 PRECEDING)',
  ],
  WITHIN: [
    within('ts', "INTERVAL '5' MINUTE"),
    within('ts DESC', "INTERVAL '330' SECOND"),
    within('ts NULLS FIRST', "INTERVAL '1' HOUR", 'PAST LAST ROW'),
    within('d', "INTERVAL '1' MONTH"),
    within('d DESC', "INTERVAL '1' MONTH"),
    within('d', "INTERVAL '36' HOUR"),
    within('n, id', '2'),
    within('x DESC', '1.75'),
    within('id * id', '3 * 4'),
    clause("ORDER BY ts MEASURES COUNT(*) AS c ALL ROWS PER MATCH PATTERN (A*) WITHIN INTERVAL '5' MINUTE"),
    { text: within('ts', ':minutes * INTERVAL 1 MINUTE'), params: { minutes: 6 } },
  ],
};

const hamelin = (text, options) => ({ text, language: 'hamelin', ...options });
const datasets = `DEF failed = FROM logins | WHERE action == 'failed';
DEF passed = FROM logins | WHERE action == "ok";`;

export const hamelinCases = {
  'Hamelin commands': [
    hamelin('FROM t | WHERE n > 0 | SET half = n / 2 | SORT half DESC, id | LIMIT 3', { ordered: true }),
    hamelin('FROM t | SORT id DESC | WHERE n != 0 | SELECT g, twice = n * 2', { ordered: true }),
    hamelin('FROM t | SORT x | LIMIT 4 | DROP s, d', { ordered: true }),
    hamelin('FROM u | SET label = upper(label)'),
    hamelin('FROM t | SET n = n + 1 | DROP x | SELECT id, n'),
    hamelin('FROM t | SORT id | AGG c = count(), total = sum(n), f = first(n), l = last(s) BY g | SORT g', {
      ordered: true,
    }),
    hamelin("FROM logins | WHERE source.ip IN ['a', 'c'] | SELECT user, ip = source.ip, slot = timestamp@15m"),
    hamelin('FROM logins | SET source.port = 1 | DROP user.age', { needs: 'tables' }),
    hamelin('FROM logins | WITHIN -10m | SELECT seq, t = today()', { now: new Date(at(12)) }),
    hamelin('FROM logins, alerts | SELECT timestamp, user.name'),
    hamelin('FROM logins, alerts', { needs: 'tables' }),
    hamelin("FROM logins, alerts | WHERE level > 2 OR source.ip == 'a' | SELECT user.name, level, source.ip, action"),
    hamelin('FROM logins, alerts | AGG n = count(), top = max(level) BY user.name'),
    hamelin('FROM u | SET a = id + 1, b = a * 2'),
  ],
  'Hamelin matches': [
    hamelin(
      `${datasets} MATCH failed{3,} passed AGG tries = count(), last_ip = last(source.ip) BY user.name WITHIN 5m | SORT tries DESC | LIMIT 10`,
      { ordered: true },
    ),
    hamelin(
      `${datasets} MATCH f=failed+ passed AGG n = count(f), ip = first(f.source.ip) BY user.name | SELECT user.name, seq, n, ip`,
    ),
    hamelin(`${datasets} MATCH failed* AGG seq = max(seq) BY user.name WITHIN 2m`),
    hamelin(`${datasets} MATCH failed+ AGG n = count() SORT seq WITHIN 2m | SELECT timestamp, n`),
    hamelin(`${datasets} MATCH failed+ AGG n = count() SORT seq WITHIN 2m | SELECT seq, n`, {
      timeColumn: 'timestamp',
    }),
    hamelin(`DEF a = FROM t | SET timestamp = ts, kind = 'a' | WHERE g == 'a';
      DEF b = FROM t | SET timestamp = ts, kind = 'b' | WHERE g == 'b';
      MATCH a b? AGG k = last(kind) WITHIN 1h`),
    hamelin(`${datasets} DEF alert = FROM alerts | SET unread = 1;
      MATCH passed alert AGG at = last(timestamp) BY user.name WITHIN 1m | SELECT user.name, timestamp, at`),
    hamelin(`${datasets} MATCH failed+ AGG n = count() SORT seq WITHIN 2m`),
    hamelin(`${datasets} MATCH failed+ AGG n = count() SORT seq DESC WITHIN 2m | SELECT seq, n`),
    hamelin('DEF e = FROM t; MATCH e+ AGG n = count() SORT ts DESC WITHIN 5m | SELECT id, n'),
    hamelin('DEF e = FROM t; MATCH e{2} AGG total = sum(n) BY odd = id % 2 SORT d WITHIN 1mon'),
    hamelin(`${datasets} MATCH passed alerts AGG level = max(level), ip = first(source.ip) BY user.name SORT timestamp
      | SELECT user.name, action, level, ip`),
    hamelin(`${datasets} MATCH passed alerts AGG n = count() BY user.name WITHIN 1m`, { needs: 'tables' }),
    hamelin(`DEF a = FROM t | SET kind = 'a' | WHERE g == 'a'; DEF b = FROM t | WHERE g == 'b';
      MATCH a* b AGG k = last(kind) SORT id`),
    hamelin(`DEF old = FROM logins | SET who = user.name | WHERE seq < 4;
      DEF new = FROM logins | SET who = 'ann' | WHERE seq > 2;
      MATCH old new AGG n = sum(seq) BY who | SELECT who, seq, n`),
  ],
};
