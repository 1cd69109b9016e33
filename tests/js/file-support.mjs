import assert from 'node:assert/strict';
import { RowrexError } from 'rowrex';
import { readTable } from 'rowrex/io';
import { engine } from './support.mjs';

export const bytesOf = (content) => (typeof content === 'string' ? Buffer.from(content) : content);

/** A result's columns as plain arrays. */
export const arraysOf = (result) =>
  Object.fromEntries(Object.entries(result.toColumns()).map(([name, values]) => [name, [...values]]));

/** `options` are those of the file and of the query together. */
async function selectAll(content, { types, dateOrder, ...options } = {}) {
  return engine.query('SELECT * FROM t', { t: await readTable(bytesOf(content), options) }, { types, dateOrder });
}

export const columnsOf = async (content, options) => arraysOf(await selectAll(content, options));
export const typesOf = async (content, options) => (await selectAll(content, options)).columns.map(({ type }) => type);

/** The message of the error that reading and querying a file ends with. */
export async function refusalOf(content, options) {
  const error = await selectAll(content, options).then(
    (result) => assert.fail(`read as ${JSON.stringify(result.columns)}`),
    (caught) => caught,
  );
  assert.ok(error instanceof RowrexError && error.phase === 'input', error);
  return error.message;
}
