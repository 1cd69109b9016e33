// A result goes to a real pyarrow, and comes back in the files that it writes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readTable, toArrowIPC } from 'rowrex/io';
import { installPython } from '../../scripts/python.mjs';
import { columnsOf } from '../js/file-support.mjs';
import { engine } from '../js/support.mjs';

const result = engine.query('SELECT * FROM t', {
  t: {
    n: [2n ** 60n, null, -1n],
    x: [0.5, null, -1],
    s: ['é😀', null, ''],
    ok: [true, false, null],
    day: ['2024-03-10', null, '1969-12-31'],
    at: ['2024-03-10 14:05:00.000123', '1960-01-01 00:00:00.999999', null],
    list: [['a', null], null, []],
  },
});
const python = await installPython();
const files = python('tests/integration/arrow-files.py', Buffer.from(await toArrowIPC(result)).toString('base64'));
const fileOf = (name) => Buffer.from(files[name], 'base64');

for (const name of ['lz4', 'zstd', 'parquet', 'spark']) {
  test(`a result is the same after pyarrow has written it as ${name}`, async () => {
    const t = await readTable(fileOf(name));
    assert.equal(t.numRows, 12_000);
    const distinct = engine.query('SELECT DISTINCT * FROM t', { t });
    assert.deepEqual(distinct.toColumns({ times: 'text' }), result.toColumns({ times: 'text' }));
  });
}

test('the layouts that the JavaScript libraries do not write', async () => {
  const texts = ['é😀', null, 'a text of more than twelve bytes'];
  const lists = [[1], null, [2, 3]];
  const expected = {
    view: texts,
    large: texts,
    largeList: lists,
    wide: [-1.25, null, 2 ** 32],
    narrow: [-1.25, null, 7],
    category: texts,
    nothing: [null, null, null],
  };
  assert.deepEqual(await columnsOf(fileOf('layouts')), { ...expected, listView: lists });
  assert.deepEqual(await columnsOf(fileOf('layoutsInParquet')), expected);
  assert.deepEqual(await columnsOf(fileOf('growing')), { x: ['a', 'b', 'a', 'c'] });
});
