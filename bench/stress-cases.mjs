// Jobs that are meant to knock the engine over. The tests check how each ends, and stress.mjs how soon.

const list = (length, item, separator = ', ') => Array.from({ length }, (_, i) => item(i)).join(separator);
const nest = (depth, open, core, close) => open.repeat(depth) + core + close.repeat(depth);
const chain = (length, step) =>
  `WITH q0 AS (SELECT 1 AS x), ${list(length, (i) => `q${i + 1} AS (${step(`q${i}`)})`)} TABLE q${length}`;
const clause = (pattern, rest = '', before = '') =>
  `SELECT * FROM t MATCH_RECOGNIZE (${before} MEASURES COUNT(*) AS n PATTERN (${pattern}) ${rest})`;
const overlapping = (pattern) => clause(pattern).replace('PATTERN', 'AFTER MATCH SKIP TO NEXT ROW PATTERN');

/** Distinct doubles in no order. */
const scattered = (rows) => ({ x: new Float64Array(rows).map((_, i) => Math.sqrt((i * 7_368_787) % 15_485_863)) });
const counting = (rows) => ({ x: new Int32Array(rows).map((_, i) => i) });

/** Each job is a function of an engine and of options. `table` is made before it starts, as `t`. */
const query = (text, table = () => counting(1), own = {}) => ({
  table,
  run: (engine, t, options) => engine.query(typeof text === 'string' ? text : text(), { t }, { ...own, ...options }),
});
const filter = (target, text, options) => ({ table() {}, run: (engine) => engine.filter[target](text(), options) });

/** For each limit of docs/limits.md that the engine itself keeps: its error code, and a job that is past it. */
export const pastLimits = {
  'query text': ['query_too_long', query(() => `SELECT '${'x'.repeat(50e6)}'`)],
  'filter text': ['query_too_long', filter('toPsql', () => `a = '${'x'.repeat(50e6)}'`)],
  nesting: ['nesting_too_deep', query(() => `SELECT ${nest(100_000, '(', '1', ')')}`)],
  'chained operators': ['expression_too_large', query(() => `SELECT x${' + x'.repeat(20_000)} FROM t`)],
  'parts of an expression': [
    'expression_too_large',
    query(`SELECT ${nest(40, '(', '(x > 0)', ' BETWEEN false AND true)')} FROM t`),
  ],
  'tables and subqueries': ['query_too_large', query(chain(60, (q) => `TABLE ${q} UNION ALL TABLE ${q}`))],
  'chained queries': ['query_too_large', query(() => chain(5000, (q) => `SELECT x + 1 AS x FROM ${q}`))],
  columns: ['query_too_large', query(nest(60, 'SELECT *, * FROM (', 'SELECT 1', ')'))],
  'pattern variables': ['pattern_too_large', query(() => clause(list(20_000, (i) => `V${i}`, ' ')))],
  'NFA states': ['pattern_too_large', query(clause('((A{1000}){1000}){1000}'))],
  PERMUTE: ['pattern_too_large', query(clause(`PERMUTE(${list(30, (i) => `V${i}+`)})`))],
  'optional parts': ['pattern_too_large', query(clause('(A?){100000}'))],
  'one text': ['value_too_large', query("SELECT lpad('', 1000000000000, 'x')")],
  'one array': ['value_too_large', query('SELECT repeat(repeat(repeat(x, 9999), 9999), 9999) FROM t')],
  'output rows': ['too_many_rows', query('SELECT 1 FROM t a, t b', () => counting(1e6))],
  'rows that matches() lists': [
    'too_many_rows',
    { table: () => counting(15_000), run: (engine, t) => engine.query(overlapping('A+'), { t }).matches() },
  ],
  'backtracking steps': [
    'too_much_backtracking',
    query(clause('(A | B)+ C', 'DEFINE C AS SUM(A.x) = SUM(B.x) + 1e9'), () => scattered(60)),
  ],
  'WITHIN window': [
    'window_too_large',
    query(clause('A* B{1,2000}', 'WITHIN 200000', 'ORDER BY x'), () => counting(250_000)),
  ],
  'rows of a stream': [
    'stream_buffer_full',
    {
      table: () => counting(1e6),
      run: (engine, t) => engine.stream(clause('A+'), { limits: { bufferedRows: 1000 } }).push(t),
    },
  ],
  conjunctions: [
    'filter_too_large',
    filter('toPyarrowDnf', () => list(60, (i) => `(a${i} = 1 OR b${i} = 1)`, ' AND ')),
  ],
  'pyarrow expression': [
    'filter_too_large',
    filter('toPyarrowExpression', () => list(5000, (i) => `a > ${i}`, ' OR ')),
  ],
  placeholders: ['filter_too_large', filter('toPsql', () => `a IN (${list(70_000, String)})`, { placeholders: true })],
  'name in a filter': ['filter_too_large', filter('toPsql', () => 'a'.repeat(100_000))],
};

const text = (length, padding = 'a') => `lpad('', ${length}, '${padding}')`;

/** Queries on little data that would take minutes or for ever. */
export const endless = {
  backtracking: query(clause('(A | B)+ C', 'DEFINE C AS SUM(A.x) = SUM(B.x) + 1e9'), () => scattered(60), {
    limits: { backtrackSteps: 1e15 },
  }),
  'overlapping matches': query(overlapping('A+').replace('COUNT(*)', 'SUM(x)'), () => counting(1e6)),
  'join without keys': query('SELECT 1 FROM t a JOIN t b ON a.x + b.x < 0', () => counting(1e6)),
  'regular expression': query(`SELECT regexp_like(${text(60)} || '!', '(a+)+$')`),
  'regular expression under try': query(`SELECT try(regexp_count(${text('20000 + x')}, 'a*a*a*b')) FROM t`),
  LIKE: query(`SELECT ${text(2e6)} LIKE '%' || ${text(1e6)} || 'b'`),
  'text search': query(`SELECT strpos(${text(4e6)}, ${text(2e6)} || 'b')`),
  'text search from the end': query(`SELECT strpos(${text(4e6)}, ${text(2e6)} || 'b', -1)`),
  trim: query(`SELECT trim(${text(4e6)}, ${text(2e6, 'b')} || 'a')`),
  translate: query(`SELECT translate(${text(2e6)}, ${text(1e6, 'b')}, '')`),
  'edit distances': query(`SELECT levenshtein(${text(3000)}, lpad(CAST(x AS VARCHAR), 3000, 'b')) FROM t`, () =>
    counting(1e5),
  ),
  'one long text for many rows': query(`SELECT strpos(${text(4e6)}, 'b', x + 1) FROM t`, () => counting(1e6)),
};

const MANY = 10_000_000;
const large = (sql, rows = MANY) => query(sql, () => scattered(rows));

/** Queries that are slow in one step, because their text, their table or one value is large. */
export const slow = {
  'long list': query(() => `SELECT 1 FROM t WHERE x IN (${list(120_000, String)})`),
  'many expressions': query(() => `SELECT ${list(40_000, (i) => `abs(x + ${i}) * 2`)} FROM t`),
  'long Hamelin query': query(() => `FROM t | SELECT ${list(40_000, (i) => `c${i} = x + ${i}`)}`, undefined, {
    language: 'hamelin',
  }),
  'syntax error at the end': query(() => `SELECT ${list(700, () => 'x + 1')} FROM t ORDER x`),
  'large pattern': query(clause('(A?){4000}')),
  'large PERMUTE': query(clause(`PERMUTE(${list(15, (i) => `V${i}`)})`)),
  sort: large('SELECT * FROM t ORDER BY x'),
  'sort by text': large('SELECT x FROM t ORDER BY CAST(x AS VARCHAR)', 2e6),
  grouping: large('SELECT x, COUNT(*) FROM t GROUP BY x'),
  'COUNT(DISTINCT)': large('SELECT COUNT(DISTINCT x) FROM t'),
  median: large('SELECT median(x) FROM t'),
  'ordered aggregate': large('SELECT cardinality(array_agg(x ORDER BY x)) FROM t', 2e6),
  join: large('SELECT COUNT(*) FROM t a JOIN t b USING (x)', 5e6),
  'IN subquery': large('SELECT COUNT(*) FROM t WHERE x IN (SELECT x + 1 FROM t)', 5e6),
  window: large('SELECT MAX(r) FROM (SELECT RANK() OVER (ORDER BY x) AS r FROM t)'),
  'many partitions': large(clause('A', '', 'PARTITION BY x')),
  'one text of 100 MB': query(`SELECT length(reverse(replace(upper(${text(1e8)}), 'A', 'b')))`),
  'case of 20 million letters': query(`SELECT length(upper(${text(2e7, 'é')}))`),
  'replacing 10 million matches': query(`SELECT length(regexp_replace(${text(1e7)}, 'a', 'b'))`),
  'array of 5 million texts': query(`SELECT cardinality(array_distinct(array_sort(split(${text(1e7, 'a,')}, ','))))`),
};
