import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { readBatches, readTable } from 'rowrex/io';
import { bytesOf, columnsOf, refusalOf, typesOf } from './file-support.mjs';
import { engine, rowsOf, seededRandom } from './support.mjs';

const fileOf = (cells, separator = ',') =>
  `id${separator}x\n${cells.map((cell, row) => `${row}${separator}"${cell}"\n`).join('')}`;
const read = async (content, options) => [(await typesOf(content, options))[1], (await columnsOf(content, options)).x];
const day = (text) => new Date(text);

test('a type comes from the whole column, and loses nothing', async () => {
  const many = Array.from({ length: 30_000 }, (_, i) => i);
  for (const [cells, type, values = cells] of [
    [['1', '-2', '', '+3'], 'bigint', [1, -2, null, 3]],
    [[...many, '0.5'], 'double', [...many, 0.5]],
    [[...many.map(String), '007'], 'varchar'],
    [['9223372036854775807', '1'], 'bigint', [2n ** 63n - 1n, 1n]],
    [['9223372036854775808', '1'], 'varchar'],
    [['.5', '1e3', '-Infinity', 'NaN', '100000000000000000000'], 'double', [0.5, 1000, -Infinity, null, 1e20]],
    [['1', 'NA', 'NULL', '\\N', '#N/A'], 'bigint', [1, null, null, null, null]],
    [['NA', 'DE', 'null'], 'varchar'],
    [['12,34,567', "1'000", '€ 5', '6 €'], 'bigint', [1234567, 1000, 5, 6]],
    [['True', 'false', 'NA'], 'boolean', [true, false, null]],
    [['true', 'false', 'maybe'], 'varchar'],
    [['+4915112345678', '+12025550123'], 'varchar'],
    [['192.168.100.200', '192.168.100.201'], 'varchar'],
    [['1.2.10', '1.3.11'], 'varchar'],
    [['113803', '373450', 'A/5 21171', '330877', 'PC 17599', '17463', 'PP 9549'], 'varchar'],
    [['4G', '5G'], 'varchar'],
    [['12e34567', '98e76543'], 'varchar'],
    [['4th', '10th'], 'varchar'],
    [['', ''], 'unknown', [null, null]],
  ]) {
    assert.deepEqual(await read(fileOf(cells)), [type, values], cells.slice(-3).join(' '));
  }
});

test('short texts of every length keep their identity', async () => {
  const random = seededRandom(4);
  const cells = Array.from({ length: 30_000 }, () =>
    Array.from({ length: 1 + random(18) }, () => 'aaab'[random(4)]).join(''),
  );
  assert.deepEqual(await read(fileOf(cells)), ['varchar', cells]);
});

test('decimals are the nearest doubles', async () => {
  const random = seededRandom(3);
  const digits = (most) => Array.from({ length: 1 + random(most) }, () => random(10)).join('');
  const cells = Array.from({ length: 5000 }, () => `${random.pick(['', '-'])}${1 + random(99999)}.${digits(14)}`);
  assert.deepEqual(await read(fileOf(cells)), ['double', cells.map(Number)]);
});

test('dates sort as dates, however they are spelled', async () => {
  for (const [cells, times, dateOrder] of [
    [
      ['2024/03/10 14:05', '2024/3/9 9:00'],
      ['2024-03-10T14:05Z', '2024-03-09T09:00Z'],
    ],
    [
      ['10.03.2024', '09.04.2023', 'NA'],
      ['2024-03-10', '2023-04-09', null],
    ],
    [
      ['10.03.24', '10-Mar-99'],
      ['2024-03-10', '1999-03-10'],
    ],
    [
      ['3/10/24', '12/25/23'],
      ['2024-03-10', '2023-12-25'],
    ],
    [['24/03/10'], ['2024-03-10'], 'ymd'],
    [
      ['Mar 2024', 'Sunday, March 10th, 2024'],
      ['2024-03-01', '2024-03-10'],
    ],
    [
      ['Sun, 10 Mar 2024 14:05:00 GMT', '10/Mar/2024:15:05:00 +0100', 'Sun Mar 10 2024 15:05:00 GMT+0100 (CET)'],
      Array(3).fill('2024-03-10T14:05Z'),
    ],
  ]) {
    const expected = times.map((time) => time && day(time));
    assert.deepEqual((await read(fileOf(cells), { dateOrder }))[1], expected);
    const x = cells.map((cell) => (cell === 'NA' ? null : cell));
    assert.deepEqual(rowsOf('SELECT x FROM t', { t: { x } }, { dateOrder }).flat(), expected);
  }
});

test('what could be read two ways names column, row and the option that settles it', async () => {
  for (const [content, message, options, values] of [
    [
      fileOf(['01/01/2024', '03/04/2024']),
      /'03\/04\/2024' in row 2 \(line 3\).*`dateOrder`/,
      { dateOrder: 'dmy' },
      [day('2024-01-01'), day('2024-04-03')],
    ],
    [fileOf(['25/03/24']), /day-first or year-first.*`dateOrder`/, { dateOrder: 'dmy' }, [day('2024-03-25')]],
    [
      fileOf(['Mar 1 2024', 'soon', 'Apr 1 2024']),
      /'soon' in row 2.*`types`/,
      { nulls: ['soon'] },
      [day('2024-03-01'), null, day('2024-04-01')],
    ],
    [
      fileOf(['9', '10', 'ca. 11']),
      /'ca. 11' in row 3 \(line 4\).*`types`/,
      { types: { x: 'varchar' } },
      ['9', '10', 'ca. 11'],
    ],
    [fileOf(['n/a', 'n/a', '1', 'n/a']), /'n\/a' in row 1.*`nulls`/, { nulls: ['n/a'] }, [null, null, 1, null]],
    [fileOf(['3/10/2024 9:05 CST']), /row 1.*zone.*`types`/, { types: { x: 'text' } }, ['3/10/2024 9:05 CST']],
    [fileOf(['1', '#DIV/0!']), /'#DIV\/0!' in row 2/, { nulls: ['#DIV/0!'] }, [1, null]],
    [fileOf(['$1', '$2', '€3']), /'€3' in row 3/, { types: { x: 'text' } }, ['$1', '$2', '€3']],
    [fileOf(['9 kg', '10.5 kg']), /'9 kg' in row 1.*unit.*`types`/, { types: { x: 'double' } }, [9, 10.5]],
    [fileOf(['0.5', '9007199254740993']), /row 2.*rounded.*`types`/, { types: { x: 'double' } }, [0.5, 2 ** 53]],
    [fileOf(['12', '1.234'], ';'), /'1.234' in row 2.*`decimal`/, { decimal: ',' }, [12, 1234]],
    [fileOf(['1,234'], '\t'), /'1,234' in row 1.*`decimal`/, { decimal: '.' }, [1234]],
  ]) {
    const refusal = await refusalOf(content);
    assert.match(refusal, /^column `x`/);
    assert.match(refusal, message);
    assert.deepEqual((await read(content, options))[1], values);
    assert.equal(engine.query('SELECT id FROM t', { t: await readTable(bytesOf(content)) }).numRows, values.length);
  }
});

test('`types` reads cells as asked, or says which one is not so', async () => {
  for (const [cells, x, values] of [
    [['007', '12.0', 'NA'], 'bigint', [7, 12, null]],
    [['1.50', '2024-03-10', 'NA'], 'varchar', ['1.50', '2024-03-10', 'NA']],
    [['1', '0', ''], 'boolean', [true, false, null]],
    [['1700000000000'], 'timestamp', [new Date(1.7e12)]],
  ]) {
    assert.deepEqual(await read(fileOf(cells), { types: { x } }), [x, values]);
  }
  assert.match(await refusalOf(fileOf(['1', '2.5']), { types: { x: 'bigint' } }), /'2.5' in row 2 .* no bigint/);
  assert.match(await refusalOf(fileOf(['20240310']), { types: { x: 'date' } }), /in row 1 .* no date/);
});

test('whole numbers at the start of a stream leave room for fractions, unless they are too long for that', async () => {
  const chunks = new Blob(['a,b,c\n1,9007199254740993,NA\n']).stream();
  const { value: t } = await readBatches(chunks).next();
  assert.deepEqual(
    engine.table(t).columns.map(({ type }) => type),
    ['double', 'bigint', 'unknown'],
  );
});

test('later batches of a stream are read as the first, and lose nothing by it', async () => {
  const streamed = async (cells, options) => {
    const chunks = ['id,x\n', ...cells.map((cell) => `1,${cell}\n`)].map(bytesOf);
    const stream = engine.stream('SELECT x FROM t MATCH_RECOGNIZE (ALL ROWS PER MATCH PATTERN (A))', options);
    const values = [];
    for await (const { x } of stream.transform(readBatches(Readable.from(chunks)))) values.push(x);
    return values;
  };
  assert.deepEqual(await streamed(['', 'NA', '10', '10.5']), [null, null, 10, 10.5]);
  assert.deepEqual(await streamed(['A1', '007', 'NA']), ['A1', '007', 'NA']);
  assert.deepEqual(await streamed(['10001', '00501'], { types: { x: 'varchar' } }), ['10001', '00501']);
  for (const cell of ['00501', '9007199254740993', '5 kg', 'many'])
    await assert.rejects(streamed(['10001', cell]), new RegExp(`column \`x\`.*'${cell}' in row 2 \\(line 3\\)`));
});
