import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { newShell } from './shell.mjs';
import { engine } from './support.mjs';

const shell = newShell();
const save = (name, content) => writeFileSync(join(shell.folder, name), content);
const rowrex = (args, input) => shell.run('rowrex', args, { input });

function printed(args, input) {
  const { status, stdout, stderr } = rowrex(args, input);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  return stdout;
}
const rowsOf = (args, input) => JSON.parse(printed(['query', '--format', 'json', ...args], input));

save('prices.csv', 'day,price\n2024-03-01,10\n2024-03-02,8\n2024-03-03,9\n');
save('notes.json', '[{ "day": "2024-03-02", "note": "sale" }]');

test('one file is whatever table the query names, in either language', () => {
  assert.deepEqual(rowsOf(['SELECT MIN(price) AS low FROM shop.other', 'prices.csv']), [{ low: 8 }]);
  assert.deepEqual(rowsOf(['-l', 'hamelin', 'FROM other | AGG low = min(price)', 'prices.csv']), [{ low: 8 }]);
  const pattern =
    'DEF dear = FROM log | WHERE price > 9; DEF cheap = FROM log | WHERE price <= 9; MATCH dear cheap+ AGG n = count() SORT day | SELECT n';
  assert.deepEqual(rowsOf(['-l', 'hamelin', pattern, 'prices.csv']), [{ n: 3 }]);
  assert.deepEqual(rowsOf(['SELECT SUM(x) AS n FROM t', '-'], '{"x":1}\n{"x":2}\n'), [{ n: 3 }]);
  assert.deepEqual(rowsOf(['SELECT 1 AS n']), [{ n: 1 }]);
});

test('several files go by their stems, or by the names given', () => {
  mkdirSync(join(shell.folder, 'year=2024'));
  save('year=2024/notes.csv.gz', gzipSync('day,note\n2024-03-02,sale\n'));
  const sql = 'SELECT price, note FROM prices p JOIN notes n ON p.day = n.day';
  for (const notes of ['notes.json', 'year=2024/notes.csv.gz', 'notes=-'])
    assert.deepEqual(rowsOf([sql, 'prices.csv', notes], 'day,note\n2024-03-02,sale'), [{ price: 8, note: 'sale' }]);
  assert.equal(shell.run('bash', ['-c', "rowrex query 'SELECT x FROM t' <(echo x; echo 7)"]).stdout, 'x\n7\n');
});

test('the query comes from an argument, a file or standard input', () => {
  const sql = '-- the lowest price\nSELECT MIN(price) AS low FROM t;\n';
  save('low.sql', `\ufeff${sql}`);
  for (const source of [[sql], ['-f', 'low.sql'], ['-f', '-']])
    assert.deepEqual(rowsOf([...source, 'prices.csv'], sql), [{ low: 8 }]);
});

test("a query's file may be in UTF-16 or Windows-1252", () => {
  const sql = "SELECT 'café' AS word";
  for (const bytes of [Buffer.from(`\ufeff${sql}\r\n`, 'utf16le'), Buffer.from(sql, 'latin1')])
    assert.deepEqual(rowsOf(['-f', '-'], bytes), [{ word: 'café' }]);
});

test('parameters are values', () => {
  const values = ['n=2', 'zip=007', 'digits="12"', "text=' OR 1=1", 'none=null', 'list=[1,2]', 'id=9007199254740993'];
  const sql = `SELECT ${values.map((pair) => pair.replace(/(\w+)=.*/, ':$1 AS "$1"')).join()}, now() AS now`;
  assert.equal(
    printed(['query', sql, '--format=ndjson', '--now=2024-03-10 14:05', ...values.flatMap((pair) => ['-p', pair])]),
    `{"n":2,"zip":"007","digits":"12","text":"' OR 1=1","none":null,"list":[1,2],"id":9007199254740993,"now":"2024-03-10T14:05:00.000Z"}\n`,
  );
});

test('each format spells every type without loss', () => {
  const sql = `SELECT 9007199254740993 AS id, -1.5 AS "2", DATE '2024-03-10' AS day, TIMESTAMP '2024-03-10 14:05:06.000007' AS at,
    TRUE AS ok, NULL AS gap, '' AS empty, 'a,"b"' AS text, ARRAY[DATE '2024-03-11'] AS days, infinity() AS far`;
  const object =
    '{"id":9007199254740993,"2":-1.5,"day":"2024-03-10","at":"2024-03-10T14:05:06.000007Z","ok":true,"gap":null,"empty":"","text":"a,\\"b\\"","days":["2024-03-11"],"far":"Infinity"}';
  assert.equal(printed(['query', sql, '--format', 'ndjson']), `${object}\n`);
  assert.equal(printed(['query', sql, '--format', 'json']), `[\n  ${object}\n]\n`);
  assert.equal(
    printed(['query', sql]),
    'id,2,day,at,ok,gap,empty,text,days,far\n' +
      '9007199254740993,-1.5,2024-03-10,2024-03-10T14:05:06.000007Z,true,,"","a,""b""","[""2024-03-11""]",Infinity\n',
  );
  const arrow = shell.run('rowrex', ['query', sql, '--format', 'arrow'], { encoding: 'buffer' }).stdout;
  assert.equal(printed(['query', 'SELECT * FROM t', '-', '--format', 'ndjson'], arrow), `${object}\n`);
});

test('no rows are still a whole document, and a row of NULL is still a row', () => {
  const expected = { csv: 'x\n', json: '[]\n', ndjson: '', table: 'x\n-\n' };
  for (const [format, text] of Object.entries(expected))
    assert.equal(printed(['query', 'SELECT 1 AS x WHERE FALSE', '--format', format]), text);
  assert.equal(printed(['query', 'SELECT NULL AS x']), 'x\n""\n');
});

test('in CSV, formulas stay text and numbers stay numbers', () => {
  const texts = ['=1+1', '+x', '-x', '@x', ' =x', '\t=x', '＝x', 'a;=x', 'a\n=x', 'a-b'];
  assert.equal(
    printed(['query', 'SELECT text AS "=h", n FROM t', '-'], JSON.stringify(texts.map((text) => ({ text, n: -5 })))),
    [
      "'=h,n",
      "'=1+1,-5",
      "'+x,-5",
      "'-x,-5",
      "'@x,-5",
      "' =x,-5",
      '"\'\t=x",-5',
      "'＝x,-5",
      '"a;=x",-5',
      '"a\n=x",-5',
      'a-b,-5',
      '',
    ].join('\n'),
  );
});

test('a table aligns wide characters', () => {
  const sql = "SELECT * FROM (VALUES ('東京都', 1), ('e\u0301', 100)) AS t (city, n)";
  assert.equal(
    printed(['query', sql, '--format', 'table']),
    'city      n\n------  ---\n東京都    1\ne\u0301       100\n',
  );
});

test('control characters in data do not reach a terminal, and reach a file unchanged', () => {
  const text = 'a\x1b[2J\x07\x9b\r\u202eb';
  save('controls.json', JSON.stringify([{ [text]: text, x: text }]));
  const commands = ['table', 'csv', 'json', 'ndjson'].map((format) => `query 'SELECT * FROM t' --format ${format}`);
  for (const command of [...commands, "explain 'SELECT * FROM t'", "query 'SELECT CAST(x AS bigint) FROM t'"]) {
    const { shown } = shell.onTerminal(`rowrex ${command} controls.json`);
    assert.match(shown, /\[2J/);
    assert.doesNotMatch(shown, /[^\n -~]/);
  }
  assert.deepEqual(rowsOf(['SELECT x FROM t', 'controls.json']), [{ x: text }]);
  assert.equal(printed(['query', 'SELECT x FROM t', 'controls.json']), `x\n"${text}"\n`);
  assert.match(shell.onTerminal("rowrex query 'SELECT 1' --format arrow").shown, /Arrow is binary/);
});

const endless = [
  'SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN ((A | B)+ C) DEFINE C AS SUM(A.x) < 0)',
  'powers.json',
];
save('powers.json', JSON.stringify(Array.from({ length: 50 }, (_, row) => ({ x: 2 ** row }))));

test('long work shows progress on a terminal alone, and erases it', () => {
  const limits = ['--timeout-ms=900', '--backtrack-steps=1000000000000'];
  const { shown } = shell.onTerminal(`rowrex query '${endless[0]}' ${endless[1]} ${limits.join(' ')}`, 'xterm');
  assert.ok(shown.includes('Matching 0%\r\x1b[Kerror: '), JSON.stringify(shown));
  assert.match(rowrex(['query', ...endless, ...limits]).stderr, /^error: [^\r]*--timeout-ms/);
});

test('errors go to standard error, and name the flag that settles them', () => {
  save('dates.csv', 'day\n03/04/2024\n05/06/2024\n');
  save('stray.csv', 'n\n1\n2\n3\n4\n5\n6\nsome\n');
  const cases = [
    [
      1,
      ['SELECT prise FROM t', 'prices.csv'],
      /did you mean `price`\?\nat line 1, column 8:\nSELECT prise FROM t\n {7}\^{5}\n$/,
    ],
    [1, ['SELECT FROM', 'missing.csv'], /line 1/],
    [1, ['SELECT * FROM t', 'missing.csv'], /cannot read missing.csv: no such file/],
    [1, ['SELECT * FROM t', '.'], /cannot read \.: /],
    [1, ['-f', 'missing.sql'], /cannot read missing.sql/],
    [1, ['SELECT day FROM t', 'dates.csv'], /--date-order/, ['--date-order', 'dmy']],
    [1, ['SELECT n FROM t', 'stray.csv'], /--types/, ['--types', 'n=varchar']],
    [1, ['SELECT :least'], /--param/, ['--param', 'least=1']],
    [1, ['SELECT * FROM t', 'prices.csv', '--output-rows=1'], /--output-rows/, ['--output-rows=9']],
    [1, [...endless, '--backtrack-steps=99'], /--backtrack-steps/],
    [1, ['SELECT * FROM t', 'prices.csv', '-t', 'day=date,prise=double'], /--types names `prise`/],
    [2, ['SELECT * FROM t'], /name its file/],
    [2, ['SELECT * FROM t', 'prices.csv', 'prices=notes.json'], /both be the table prices/],
    [2, ['SELECT 1', 'a=-', 'b=-'], /only one table/],
    [2, ['SELECT 1', '--format', 'xml'], /table, csv, json, ndjson, jsonl, arrow/],
    [2, ['SELECT 1', '--strem'], /Did you mean --stream/],
    [2, ['SELECT 1', '--types', 'x'], /COLUMN=TYPE/],
    [2, ['SELECT 1', '--now', '2024-02-30'], /a time such as/],
    [2, [], /give a query/],
    [2, ['prices.csv', 'SELECT 1'], /prices.csv is a file, but the query comes first.* -f /],
  ];
  for (const [code, args, message, remedy] of cases) {
    const { status, stdout, stderr } = rowrex(['query', ...args]);
    assert.match(stderr, message);
    assert.deepEqual([status, stdout], [code, ''], stderr);
    if (remedy) printed(['query', ...args, ...remedy]);
  }
});

test('the flags for odd files reach the reader', () => {
  const flags = ['--delimiter=:', '--header=2', '--footer=1', '--fill-short-rows', '--decimal=,', '--nulls=?'];
  assert.deepEqual(rowsOf(['SELECT * FROM t', '-', '--input-format=csv', ...flags], 'x:y\na:b\n1,5:?\n2\nsum:3\n'), [
    { a: 1.5, b: null },
    { a: 2, b: null },
  ]);
  assert.deepEqual(rowsOf(['SELECT * FROM t', '-', '--path=b'], '{"a":[{"x":1}],"b":[{"x":2}]}'), [{ x: 2 }]);
  assert.deepEqual(rowsOf(['SELECT * FROM t', '-', '--encoding=koi8-r'], Buffer.of(120, 10, 0xc4, 0xc1)), [
    { x: 'да' },
  ]);
  assert.equal(
    printed(['query', 'SELECT a FROM t', '-', '--input-format=ndjson', '--format=jsonl'], '{"a":[1]}'),
    '{"a":[1]}\n',
  );
  assert.equal(rowsOf(['SELECT * FROM t', '-', '--no-header'], 'a\nb\n').length, 2);
});

test('warnings go to standard error', () => {
  const sql = 'SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (A) DEFINE A AS price > LAST(A.price))';
  const { status, stdout, stderr } = rowrex(['query', sql, 'prices.csv']);
  assert.deepEqual([status, stdout], [0, 'n\n']);
  assert.match(stderr, /^warning: .*\nat line 1/);
});

test('a closed pipe ends it quietly, and a full disk does not', () => {
  save('many.csv', `x\n${Array.from({ length: 200_000 }, (_, row) => row).join('\n')}`);
  const piped = shell.run('bash', ['-o', 'pipefail', '-c', "rowrex query 'SELECT * FROM t' many.csv | head -n 2"]);
  assert.deepEqual([piped.status, piped.stdout, piped.stderr], [0, 'x\n0\n', '']);
  const full = shell.run('bash', ['-c', "rowrex query 'SELECT * FROM t' many.csv > /dev/full"]);
  assert.equal(full.status, 1);
  assert.match(full.stderr, /^error: cannot write the output: [^\n]*\n$/);
  assert.equal(rowsOf(['SELECT * FROM t', 'many.csv']).length, 200_000);
});

test('explain, translate and filter print what the API gives', () => {
  const sql = 'SELECT day FROM t WHERE price > 8';
  assert.equal(printed(['explain', sql]).trim(), engine.explain(sql, { t: [] }).text.trim());
  assert.deepEqual(JSON.parse(printed(['explain', sql, 'prices.csv', '--format=json'])).columns, [
    { name: 'day', type: 'date' },
  ]);
  const joined = printed(['explain', 'SELECT a.x FROM a JOIN "b c" b ON a.x = b.y', '--format=json']);
  assert.deepEqual(Object.keys(JSON.parse(joined).tables).sort(), ['a', 'b c']);
  assert.equal(printed(['translate', sql]).trim(), engine.translate(sql, { to: 'trino' }).trim());
  const filter = '-1 < a or b = 9007199254740993';
  assert.equal(printed(['filter', filter]), `${engine.filter.toPrefixNotation(filter)}\n`);
  assert.equal(printed(['filter', filter, '--to=psql']), `${engine.filter.toPsql(filter)}\n`);
  assert.equal(
    printed(['filter', filter, '--to=pyarrow-expression']),
    `${engine.filter.toPyarrowExpression(filter)}\n`,
  );
  assert.equal(printed(['filter', filter, '--to=pyarrow']), '[[["a",">",-1]],[["b","=",9007199254740993]]]\n');
  assert.equal(printed(['filter', 'a < b and c = 1', '--to=pyarrow', '--superset']), '[[["c","=",1]]]\n');
  assert.deepEqual(JSON.parse(printed(['filter', "a = 'x'", '--to=psql', '--placeholders'])).values, ['x']);
});

test('every command has help with examples', () => {
  for (const command of [[], ['query'], ['explain'], ['translate'], ['filter']])
    assert.match(printed([...command, '--help']), /^Usage: rowrex.*\nExamples:\n {2}rowrex /s);
  assert.match(printed(['--version']), /^\d+\.\d+\.\d+\n$/);
  assert.equal(rowrex([]).status, 2);
});

test('automata prints a graph for a pattern or a query, and warns if it is cut short', () => {
  const pattern = '(A | B)* A B B';
  const expected = engine.automata(pattern);
  assert.equal(printed(['automata', pattern]), expected.nfa.dot);
  assert.deepEqual(JSON.parse(printed(['automata', pattern, '--format', 'json'])), expected);
  assert.equal(
    printed(['automata', '-f', '-', '-l', 'hamelin', '--graph', 'minimalDfa', '--format', 'mermaid'], 'MATCH A B+'),
    engine.automata('A B+').minimalDfa.mermaid,
  );
  assert.match(rowrex(['automata', pattern, '--max-states', '3']).stderr, /^warning: nfa is cut short at 3 states/);
  assert.deepEqual([rowrex(['automata', 'A (']).status, rowrex(['automata', 'A', 'B']).status], [1, 2]);
});
