import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readBatches, readTable } from 'rowrex/io';
import { bytesOf, columnsOf, refusalOf, typesOf } from './file-support.mjs';
import { engine, rowsOf } from './support.mjs';

const ROWS = [
  { day: 'Mar 10 2024', price: 9.5, city: 'Zürich' },
  { day: '2024-03-11', price: 12, city: null },
];
const EXPECTED = { day: [new Date('2024-03-10'), new Date('2024-03-11')], price: [9.5, 12], city: ['Zürich', null] };
const NAMES = Object.keys(EXPECTED);
const json = JSON.stringify;
const LINES = ROWS.map((row) => `${json(row)}\n`).join('');
const byColumn = (shape) => json(Object.fromEntries(NAMES.map((name) => [name, shape(ROWS.map((row) => row[name]))])));

for (const [form, content] of Object.entries({
  'an array': json(ROWS),
  'indents and CRLF': json(ROWS, null, 2).replaceAll('\n', '\r\n'),
  'a byte-order mark': `\uFEFF${json(ROWS)}`,
  'UTF-16': Buffer.from(`\uFEFF${LINES}`, 'utf16le'),
  'Windows-1252': Buffer.from(json(ROWS), 'latin1'),
  lines: LINES,
  'blank lines, and no last line end': `\n${LINES.replace('\n', '\r\n  \r\n').trimEnd()}`,
  'a missing key': LINES.replace(',"city":null', ''),
  'Python’s NaN': json(ROWS).replace('null', 'NaN'),
  'numbers as strings': LINES.replace('9.5', '"9.5"').replace('12,', '"12",'),
  'one number as a string': LINES.replace('12,', '"12",'),
  'rows inside an answer': json({ status: 'ok', result: { rows: ROWS } }, null, 1),
  'arrays below a header': json([NAMES, ...ROWS.map(Object.values)]),
  'columns and data': json({ columns: NAMES, index: [0, 1], data: ROWS.map(Object.values) }),
  'an array for each column': byColumn((values) => values),
  'an object for each column': byColumn((values) => ({ ...values })),
})) {
  test(`the same table from JSON with: ${form}`, async () => {
    for (const name of [undefined, 'a.json', 'a.txt']) assert.deepEqual(await columnsOf(content, { name }), EXPECTED);
  });
}

test('large integers, codes and empty strings keep their values', async () => {
  const content =
    '[{"id":1234567890123456789,"huge":123456789012345678901,"zip":"10001","code":"007","s":"","n":1},{"id":1,"zip":"94110","code":"8","s":"NaN \\" Infinity","n":-Infinity}]';
  assert.deepEqual(await columnsOf(content), {
    id: [1234567890123456789n, 1n],
    huge: ['123456789012345678901', null],
    zip: ['10001', '94110'],
    code: ['007', '8'],
    s: ['', 'NaN " Infinity'],
    n: [1, -Infinity],
  });
});

test('nested objects are columns, and what fits no SQL type is its JSON', async () => {
  const rows = [
    { user: { name: 'a' }, tags: ['x'], items: [{ n: 1 }], title: 1776 },
    { user: { name: 'b' }, tags: [], items: null, title: 'Alien' },
  ];
  assert.deepEqual(await columnsOf(json(rows)), {
    'user.name': ['a', 'b'],
    tags: [['x'], []],
    items: ['[{"n":1}]', null],
    title: ['1776', 'Alien'],
  });
});

test('no rows, one row and several tables', async () => {
  assert.deepEqual(await typesOf('[]'), []);
  assert.deepEqual(await typesOf('{"count":0,"items":[]}'), []);
  assert.deepEqual(await typesOf('', { name: 'a.jsonl' }), []);
  assert.deepEqual(await columnsOf('{"a":[1]}', { name: 'a.jsonl' }), { a: [[1]] });
  const graph = json({ nodes: [{ id: 1 }], links: [{ to: 2 }] });
  assert.match(await refusalOf(graph), /'nodes', 'links'.*`path`/);
  assert.deepEqual(await columnsOf(graph, { path: 'links' }), { to: [2] });
  assert.match(await refusalOf(graph, { path: 'edges' }), /nothing at 'edges'/);
});

test('faults are refused with their place', async () => {
  for (const [content, message] of [
    ['[\n{"a":1},\n]', /not valid JSON in line 3/],
    ['[\n{"a":1},\n{"a":', /not valid JSON in line 3/],
    ['{"a":1}\n{"a":2}\n\n{"a"\n', /not valid JSON in line 4/],
    ['{"a":1}\n{"a":2}\n[3]\n', /an array in line 3/],
    ['{"a":1}\n{"a":2}\n{"a":3},{"a":4}\n', /not valid JSON in line 3/],
    ['{"a":1}\n{"a":2}\n{"a":[3\n4]}\n', /not valid JSON in line 3/],
    ['[{"a":1},2]', /a number as row 2/],
    ['{"a":1}\n{"a":2}\n\n{"a":"many"}\n', /column `a`.*'many' in row 3 \(line 4\).*`types`/],
    [`[{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}]`, /nested/],
    ['', /is empty/],
  ]) {
    assert.match(await refusalOf(content, { name: 'a.json' }), message);
  }
});

test('JSON Lines come in batches from the first line on', async () => {
  const seen = [];
  async function* pipe() {
    for (const chunk of ['{"n":1}\n{"n"', ':2}\n', '{"n":3}']) {
      seen.push('chunk');
      yield bytesOf(chunk);
    }
  }
  for await (const t of readBatches(pipe())) seen.push(...rowsOf('SELECT n FROM t', { t }).flat());
  assert.deepEqual(seen, ['chunk', 1, 'chunk', 2, 'chunk', 3]);
});

test('lines that stop being flat or alike keep the values before them', async () => {
  const first = '{"a":1,"b":null}\n{"a":2,"b":null}\n';
  for (const [last, expected] of [
    ['{"b":5,"a":3}', { a: [1, 2, 3], b: [null, null, 5] }],
    ['{"a":3}', { a: [1, 2, 3], b: [null, null, null] }],
    ['{"a":3,"b":4,"c":5}', { a: [1, 2, 3], b: [null, null, 4], c: [null, null, 5] }],
    ['{"a":3,"b":{"c":4}}', { a: [1, 2, 3], 'b.c': [null, null, 4] }],
  ])
    assert.deepEqual(await columnsOf(first + last), expected);
});

test('a stream takes a key that a batch lacks for NULL', async () => {
  const stream = engine.stream('SELECT * FROM t MATCH_RECOGNIZE (MEASURES A.n AS n, B.m AS m PATTERN (A B))');
  stream.push(await readTable(bytesOf('{"n":1}\n'), { format: 'jsonl' }));
  const found = stream.push(await readTable(bytesOf('{"m":2}\n'), { format: 'jsonl' }));
  assert.deepEqual(found.toArray(), [{ n: 1, m: 2 }]);
});
