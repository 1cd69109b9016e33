// Adds and removes the work's tables, and sets their types.
import { batch, signal } from '@preact/signals';
import { dismiss, notify } from '../state/notices.js';
import { changeTable, replaceTables, tables } from '../state/work.js';
import { toBase64 } from '../work/base64.js';
import { keepFile } from '../work/storage.js';
import { MOST_TABLES, type Source, type TableSpec } from '../work/work.js';

/** Larger data is kept beside the work, and stays out of links. */
const MOST_INLINE_BYTES = 200_000;

/** The name of the table in the data panel. */
export const shownTable = signal<string | undefined>(undefined);

async function sourceOf(file: File): Promise<Source> {
  if (file.size <= MOST_INLINE_BYTES)
    return { kind: 'bytes', fileName: file.name, base64: toBase64(new Uint8Array(await file.arrayBuffer())) };
  const { key, saved } = keepFile(file);
  await saved.catch(() =>
    notify({
      topic: 'saving',
      tone: 'error',
      text: `This browser cannot keep ${file.name}. Open it again after a reload.`,
    }),
  );
  return { kind: 'file', fileName: file.name, key };
}

/** The examples' own data makes way. The user's stays, unless a new table has its name. */
function addTables(added: TableSpec[]): void {
  const unique = added.filter((table, index) => added.findLastIndex(({ name }) => name === table.name) === index);
  dismiss('data');
  batch(() => {
    replaceTables((own) => {
      const all = [...own.filter(({ name }) => !unique.some((table) => table.name === name)), ...unique];
      if (all.length <= MOST_TABLES) return all;
      notify({ topic: 'data', tone: 'error', text: `The page holds ${MOST_TABLES} tables at most. Remove one first.` });
      return tables.peek();
    });
    shownTable.value = unique[0]?.name;
  });
}

const nameOf = (fileName: string): string =>
  (fileName.split('.')[0] || 'data').replace(/[^\p{L}\p{N}_]+/gu, '_').replace(/^(?=\d)/, '_');

let lastAddition = Promise.resolve();

/** Keeping a large file takes a while, and it must not replace one that was opened after it. */
function addInTurn(read: () => Promise<Pick<TableSpec, 'name' | 'source'>[]>): void {
  lastAddition = lastAddition.then(read).then(
    (added) => addTables(added.map((table) => ({ ...table, types: {}, read: {} }))),
    ({ message }) => notify({ topic: 'data', tone: 'error', text: `That file could not be read. ${message}` }),
  );
}

export function addFiles(files: File[]): void {
  const read = async (file: File) => ({ name: nameOf(file.name), source: await sourceOf(file) });
  if (files.length > 0) addInTurn(() => Promise.all(files.map(read)));
}

export function addText(name: string, text: string): void {
  const isLarge = text.length > MOST_INLINE_BYTES;
  addInTurn(async () => [
    { name, source: isLarge ? await sourceOf(new File([text], `${name}.txt`)) : { kind: 'text', text } },
  ]);
}

export function removeTable(removed: string): void {
  replaceTables(() => tables.peek().filter(({ name }) => name !== removed));
}

export function setType({ name }: TableSpec, column: string, type: string): void {
  changeTable(name, ({ types }) => {
    const others = Object.entries(types).filter(([key]) => key !== column);
    return { types: Object.fromEntries(type ? [...others, [column, type]] : others) };
  });
}
