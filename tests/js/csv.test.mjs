import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { readBatches, readTable } from 'rowrex/io';
import { bytesOf, columnsOf, refusalOf, typesOf } from './file-support.mjs';
import { engine, seededRandom } from './support.mjs';

const LINES = [
  'symbol,day,price,qty,ok,city,zip',
  'ACME,2024-03-10,1234.5,1200,true,Zürich,00501',
  'ACME,2024-03-11,12.25,-3,false,"Paris, TX",10001',
  'BOLT,2024-03-25,-0.125,,true,São Paulo €,02134',
];
const CLEAN = `${LINES.join('\n')}\n`;
const EXPECTED = {
  symbol: ['ACME', 'ACME', 'BOLT'],
  day: ['2024-03-10', '2024-03-11', '2024-03-25'].map((day) => new Date(day)),
  price: [1234.5, 12.25, -0.125],
  qty: [1200, -3, null],
  ok: [true, false, true],
  city: ['Zürich', 'Paris, TX', 'São Paulo €'],
  zip: ['00501', '10001', '02134'],
};
const separatedBy = (separator) => CLEAN.replace(/,(?! )/g, separator);
const SEMICOLONS = separatedBy(';');
const DECIMAL_COMMAS = SEMICOLONS.replaceAll('.', ',');
const utf16 = (text) => Buffer.from(text, 'utf16le');

const FORMS = {
  clean: CLEAN,
  'byte-order mark': `\uFEFF${CLEAN}`,
  'UTF-16': utf16(`\uFEFF${CLEAN}`),
  'UTF-16, big-endian': utf16(`\uFEFF${CLEAN}`).swap16(),
  'UTF-16 without a mark, with tabs': utf16(separatedBy('\t')),
  'Windows-1252': Buffer.from(CLEAN.replace('€', '\x80'), 'latin1'),
  'accents as characters of their own': CLEAN.normalize('NFD'),
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  CR: CLEAN.replaceAll('\n', '\r'),
  'mixed line ends': `${LINES[0]}\r\n${LINES[1]}\n${LINES[2]}\r${LINES[3]}`,
  'empty rows': `\n${LINES.join('\n\n  \n,,,,,,\n')}\n,,,,,,\n\n`,
  'a code fence': ['```csv', ...LINES, '```'].join('\n'),
  semicolons: SEMICOLONS,
  bars: separatedBy('|'),
  'decimal commas': DECIMAL_COMMAS,
  'points between thousands': DECIMAL_COMMAS.replace('1234', '1.234').replace('1200', '1.200'),
  'spaces between thousands': DECIMAL_COMMAS.replace('1234', '1\u00A0234').replace('1200', '1\u202F200'),
  'commas between thousands': CLEAN.replace('1234.5', '"1,234.5"').replace('1200', '"1,200"'),
  'a line that names the separator': `sep=;\n${SEMICOLONS}`,
  'a title': `Prices\n\n${CLEAN}`,
  'a title with commas, above decimal commas': `Prices, March, final\n${DECIMAL_COMMAS}`,
  'a title as wide as the table': `Prices,,,,,,\n,,,,,,\n${CLEAN}`,
  'export details': `Exported:,2024-04-01\nAccount:,12,EUR\n\n${CLEAN}`,
  'export details right above the names': `Account,12\nCurrency,EUR\n${CLEAN}`,
  comments: `# made by a script, with care\n# second line\n${CLEAN}`,
  'groups above the names': `Trade,,Amounts,,Other,,\n${CLEAN}`,
  'spaces around separators': CLEAN.replace(/,(?! )/g, ' , '),
  'every cell quoted': CLEAN.replace(/"[^"]*"|[^,\n]+/g, (cell) => (cell[0] === '"' ? cell : `"${cell}"`)),
  'a separator after each row': CLEAN.replaceAll('\n', ',\n'),
  'a separator after the header alone': CLEAN.replace('\n', ',\n'),
  'a separator after the rows alone': `${LINES[0]}\n${LINES.slice(1).join(',\n')},\n`,
  'booleans in any case': CLEAN.replace('true', 'TRUE').replace('false', 'False'),
  exponents: CLEAN.replace('1234.5', '1.2345E+03').replace('-0.125', '-1.25e-1'),
  'other minus signs': CLEAN.replace('-3,', '3-,').replace('-0.125', '\u22120.125'),
  'accountants’ brackets and currency': CLEAN.replace('1234.5', '"$1,234.50"').replace('-0.125', '($0.125)'),
  NA: CLEAN.replace(',,', ',NA,'),
  'other dates': CLEAN.replace('2024-03-10', 'Mar 10 2024').replace('2024-03-11', '11.03.2024'),
};

for (const [form, content] of Object.entries(FORMS)) {
  test(`the same table from a CSV file with: ${form}`, async () => {
    assert.deepEqual(await columnsOf(content), EXPECTED);
  });
}

test('the forms give the same rows when their bytes arrive one by one', async () => {
  for (const [form, content] of Object.entries(FORMS)) {
    const rows = [];
    const bytes = (async function* () {
      for (const byte of bytesOf(content)) yield Uint8Array.of(byte);
    })();
    const options = { decimal: form.includes('points') ? ',' : undefined };
    for await (const t of readBatches(bytes, options))
      rows.push(...engine.query('SELECT price, qty, city FROM t', { t }).toArray());
    assert.deepEqual(
      rows.map(Object.values),
      [0, 1, 2].map((row) => ['price', 'qty', 'city'].map((name) => EXPECTED[name][row])),
      form,
    );
  }
});

test('a file can be bytes, a buffer, a Blob, a File, random access or gzipped', async () => {
  const bytes = new Uint8Array(bytesOf(CLEAN));
  const randomAccess = { byteLength: bytes.length, slice: async (start, end) => bytes.slice(start, end) };
  for (const input of [bytes.buffer, new Blob([bytes]), new File([bytes], 'A.CSV'), randomAccess, gzipSync(bytes)])
    assert.deepEqual(await columnsOf(input), EXPECTED);
  await assert.rejects(readTable('a,b\n1,2'), /must be bytes/);
  await assert.rejects(readTable(bytes, { seperator: ';' }), /no `seperator`/);
});

test('a table can be cloned, made resident, and queried in any letter case', async () => {
  const t = engine.table(structuredClone(await readTable(bytesOf(CLEAN.replace('symbol', ' SYMBOL ')))));
  assert.deepEqual(
    t.columns.map(({ type }) => type),
    ['varchar', 'date', 'double', 'bigint', 'boolean', 'varchar', 'varchar'],
  );
  assert.deepEqual(engine.query('SELECT symbol FROM t', { t }).toColumns().symbol, EXPECTED.symbol);
});

test('repeated and missing names get names of their own', async () => {
  assert.deepEqual(await columnsOf(',x,x,x_1,,__proto__\n0,1,2,3,,4\n'), {
    column1: [0],
    x: [1],
    x_2: [2],
    x_1: [3],
    ['__proto__']: [4],
  });
  assert.deepEqual(await columnsOf(',value\n0,a\n'), { column1: [0], value: ['a'] });
  assert.deepEqual(await columnsOf(',a,b\nx,y,z\nx,y,3\n'), { column1: ['x', 'x'], a: ['y', 'y'], b: ['z', '3'] });
});

test('headers are found above one column, above no rows, and where they are years', async () => {
  assert.deepEqual(await columnsOf('name\nAnn\nBo; Cy\nDi\n'), { name: ['Ann', 'Bo; Cy', 'Di'] });
  assert.deepEqual(await columnsOf('price\n1,5\n2\n3,25\n'), { price: [1.5, 2, 3.25] });
  assert.deepEqual(await columnsOf('Prices\n\nprice\n1\n2\n'), { price: [1, 2] });
  assert.deepEqual(await columnsOf('# Exported: today\n# Source: us\nprice\n1\n2\n'), { price: [1, 2] });
  assert.deepEqual(await columnsOf('name,2023,10%\nx,5,6\n'), { name: ['x'], 2023: [5], '10%': [6] });
  assert.deepEqual(await columnsOf(`${'\n'.repeat(500_000)}0,1\n5,6\n`), { 0: [5], 1: [6] });
  assert.deepEqual(await typesOf('a;b\n'), ['unknown', 'unknown']);
  assert.deepEqual(await columnsOf('"Source","WDI",\n\n"Country","1960","1961",\n"Aruba","1","2",\n'), {
    Country: ['Aruba'],
    1960: [1],
    1961: [2],
  });
  assert.deepEqual(await columnsOf('Exported,2024-01-01\n\nday,n\nMon,1\n'), { day: ['Mon'], n: [1] });
  assert.deepEqual(await columnsOf('x;y\n1,5;2,5\n3,5;4,5\n'), { x: [1.5, 3.5], y: [2.5, 4.5] });
});

test('a lone accent reads right in each encoding, however late in the file', async () => {
  for (const word of [
    'é',
    'naïve',
    'µg',
    'Þór',
    'm²',
    'Größe',
    'ÄÖÜ',
    'BMW München',
    'It was the best café in the nation',
  ]) {
    for (const rows of [[], Array(300).fill(word), Array(9000).fill('London')]) {
      const text = ['city', ...rows, word].join('\n');
      for (const bytes of [Buffer.from(text), Buffer.from(text, 'latin1'), utf16(text), utf16(text).swap16()])
        assert.deepEqual(await columnsOf(bytes), { city: [...rows, word] });
    }
  }
});

test('titles, notes and punctuation in cells do not hide the separator', async () => {
  for (const [content, expected, options] of [
    ['Title\n\na;b\n1,5;2\n', { a: [1.5], b: [2] }],
    ['Sales, March\n\na;b\nDoe, J;2\nRoe, K;4\n', { a: ['Doe, J', 'Roe, K'], b: [2, 4] }],
    ['# one, two\n# three, four\na\tb\n1\t2\n', { a: [1], b: [2] }],
    ['a;b\n1;2\n3\n', { a: [1, 3], b: [2, null] }, { fillShortRows: true }],
    ['a;b\n1;2\n\nSource: us\n', { a: [1], b: [2] }, { footer: 1 }],
    ['a;b;\n1,5;2,5\n3,5;4,5\n', { a: [1.5, 3.5], b: [2.5, 4.5] }],
    ['1,5;2,5\n3,5;4,5\n', { column1: [1.5, 3.5], column2: [2.5, 4.5] }, { header: false }],
    ['id,tags\n1,x|y|z\n2,x|y|z\n', { id: [1, 2], tags: ['x|y|z', 'x|y|z'] }],
    ['a\tb\nDoe, J\tRome, IT\nRoe, K\tOslo, NO\n', { a: ['Doe, J', 'Roe, K'], b: ['Rome, IT', 'Oslo, NO'] }],
    ['a;b\n1;"x\ny, z\nu, v\nw"\n', { a: [1], b: ['x\ny, z\nu, v\nw'] }],
    ['a;b\n1;"x" y\n2;z\n', { a: [1, 2], b: ['"x" y', 'z'] }, { quotes: false }],
    ['Bank, Inc\nAccount, 12\na;b;c\n1;2;3\n4;5;6\n', { a: [1, 4], b: [2, 5], c: [3, 6] }],
  ]) {
    assert.deepEqual(await columnsOf(content, options), expected, content);
  }
});

test('quotes keep separators, line breaks, quotes and spaces', async () => {
  assert.deepEqual(await columnsOf('a,b\n"x, ""y""\r\nz"," p "\n5" nail, q \n'), {
    a: ['x, "y"\nz', '5" nail'],
    b: [' p ', 'q'],
  });
});

test('what would lose or invent rows is refused with its line, and an option settles it', async () => {
  for (const [content, message, options, expected] of [
    [
      'a,b\n1,2\n3\n',
      /1 cell in line 3, but 2 cells in line 1.*`fillShortRows`/,
      { fillShortRows: true },
      { a: [1, 3], b: [2, null] },
    ],
    ['a,b\n1,2\n\nSource: us\n', /line 4.*`footer`/, { footer: 1 }, { a: [1], b: [2] }],
    ['a,b\nx,2\ny,3\nTotal,5\n', /'Total' in line 4.*`footer`/, { footer: 1 }, { a: ['x', 'y'], b: [2, 3] }],
    ['a,b\nx,2\nTotal,2\n', /'Total' in line 3/, { footer: 0 }, { a: ['x', 'Total'], b: [2, 2] }],
    [
      'a,b,c\nx,2,3\n,,\nSource: us,,\n2024,,\n',
      /note 'Source: us' in line 4.* to 2/,
      { footer: 2 },
      { a: ['x'], b: [2], c: [3] },
    ],
    ['x,1\ny,2\n', /'1' in line 1.*`header`/, { header: false }, { column1: ['x', 'y'], column2: [1, 2] }],
    ['1,2\n3,4\n', /'1' in line 1/, { header: false }, { column1: [1, 3], column2: [2, 4] }],
    ['a,b\n1,2\n\nc,d,e\n3,4,5\n6,7,8\n', /3 cells in line 4/, { header: 4 }, { c: [3, 6], d: [4, 7], e: [5, 8] }],
    ['run,7\na,b\n1,2\n', /'7' in line 1/, { header: 2 }, { a: [1], b: [2] }],
    ['a,b\n1,"x\n2,y\n', /line 2 that is never closed.*`quotes`/, { quotes: false }, { a: [1, 2], b: ['"x', 'y'] }],
    [
      '"Big" sales\na,b\nc,"d"\ne,f\ng,h\n',
      /line 1 that is not closed/,
      { header: 2 },
      { a: ['c', 'e', 'g'], b: ['d', 'f', 'h'] },
    ],
    ['a\tb\n"x" y\t1\n', /line 2 that is not closed/, { quotes: false }, { a: ['"x" y'], b: [1] }],
    [
      Buffer.from('a\n\xcc\xee\xf1\xea\xe2\xe0\n', 'latin1'),
      /`encoding`/,
      { encoding: 'windows-1251' },
      { a: ['Москва'] },
    ],
  ]) {
    assert.match(await refusalOf(content), message);
    assert.deepEqual(await columnsOf(content, options), expected);
  }
  assert.match(await refusalOf('a,b\n"1\n1",2\n3,4,5\n', { name: 'x.csv' }), /^`x.csv` has 3 cells in line 4/);
  assert.deepEqual((await columnsOf('a,b\nx,1\nTotal,1\ny,2\nTotal,2\n')).b, [1, 1, 2, 2]);
});

test('what is no table is refused', async () => {
  for (const [content, message] of [
    ['', /is empty/],
    ['\uFEFF \r\n', /is empty/],
    [',,\n,,\n', /only empty cells/],
    ['PK\x03\x04\x14\0', /workbook/],
    ['<!DOCTYPE html>\n<p>Not found', /is HTML/],
    [Uint8Array.from({ length: 500 }, (_, i) => 1 + (i % 50)), /neither text/],
    [Buffer.concat([bytesOf('a\nZürich\nKöln\ncaf'), Buffer.of(0xe9, 10)]), /not all UTF-8.*'Ã¼'.*`encoding`/],
    [Buffer.concat([bytesOf(`a\nKöln\n${'x\n'.repeat(50_000)}caf`), Buffer.of(0xe9)]), /but for a byte after 'caf'/],
    [Buffer.concat([Buffer.of(97, 10, 0xe9), bytesOf(`${'\nx'.repeat(50_000)}\nKöln`)]), /not all UTF-8/],
    [gzipSync(CLEAN).subarray(0, 40), /gzip/],
  ]) {
    assert.match(await refusalOf(content), message);
  }
});

test('large files give what was written, with and without quotes', async () => {
  const random = seededRandom(7);
  const odd = ['a,b', 'say "hi"', 'two\nlines', 'x'.repeat(70_000).replaceAll('xxxxx', 'xxxx\n')];
  for (const [newline, oddEvery] of [
    ['\n', 9000],
    ['\r\n', 9000],
    ['\n', 3],
  ]) {
    const expected = { n: [], text: [] };
    const lines = ['n,text'];
    for (let row = 0; row < 40_000; row++) {
      const text = random(oddEvery) === 0 ? odd[random(oddEvery === 3 ? 3 : 4)] : random.pick(['é😀', 'plain', null]);
      expected.n.push(row);
      expected.text.push(text);
      lines.push(
        odd.includes(text)
          ? `${row},"${text.replaceAll('"', '""')}"`
          : random.pick([`${row} , ${text ?? ''}`, `"${row}","${text ?? ''}"`]),
      );
      if (random(15_000) === 0) lines.push(' ,');
    }
    const content = lines.join('\n').replaceAll('\n', newline);
    assert.deepEqual(await columnsOf(content), expected);
    const line = content.split('\n').length + 1;
    assert.match(await refusalOf(`${content}${newline}oops,x`), new RegExp(`'oops' in row 40001 \\(line ${line}\\)`));
  }
});

test('a line reads the same whatever lines come with it', async () => {
  const random = seededRandom(9);
  const outcomeOf = async (chunks) => {
    const rows = [];
    try {
      for await (const t of readBatches(Readable.from(chunks.map(bytesOf))))
        rows.push(...engine.query('SELECT * FROM t', { t }, { types: { a: 'text', b: 'text' } }).toArray());
    } catch (error) {
      return error.code;
    }
    return rows;
  };
  for (let trial = 0; trial < 1500; trial++) {
    const text = () => Array.from({ length: random(4) }, () => random.pick([...'xxxx" \t,\r\né'])).join('');
    const cell = () => random.pick([text(), `"${text()}"`]);
    const line = `${'x'.repeat(random(40))},x\n${cell()},${cell()}${random.pick(['\n', '\r\n'])}`;
    const head = 'a,b\nc,d\n';
    // A quote inside a cell sends all the lines of its chunk to the parser.
    const parsed = await outcomeOf([head, `x"x,x\n${line}`]);
    assert.deepEqual(await outcomeOf([head, 'x"x,x\n', line]), parsed, JSON.stringify(line));
  }
});

test('a batch comes as soon as its line is whole, and says which row of the stream is wrong', async () => {
  const seen = [];
  async function* pipe() {
    for (const chunk of ['n,s\n1,', 'a\n2.5,b\n3', ',c\n', 'x,d\n']) {
      seen.push('chunk');
      yield bytesOf(chunk);
    }
  }
  const readAll = async () => {
    for await (const t of readBatches(pipe()))
      seen.push(...engine.query('SELECT n FROM t', { t }, { types: { n: 'double' } }).toColumns().n);
  };
  await assert.rejects(readAll, /'x' in row 4 \(line 5\)/);
  assert.deepEqual(seen, ['chunk', 'chunk', 1, 2.5, 'chunk', 3, 'chunk']);
});
