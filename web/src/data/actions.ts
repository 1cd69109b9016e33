// Changes to the work's tables.
import { batch, signal } from '@preact/signals';
import { cellAt, type Frame } from '../session/frame.js';
import { dismiss, notify } from '../state/notices.js';
import { changeTable, replaceTables, tables } from '../state/work.js';
import { toBase64 } from '../work/base64.js';
import { csvOf } from '../work/csv.js';
import { keepFile } from '../work/storage.js';
import { MOST_TABLES, type ReadSettings, type Source, type TableSpec } from '../work/work.js';

/** Larger data is kept beside the work, and stays out of links. */
const MOST_INLINE_BYTES = 200_000;
const MOST_EDITABLE_CELLS = 12_000;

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

export async function addFiles(files: File[]): Promise<void> {
  try {
    const read = async (file: File) => ({ name: nameOf(file.name), source: await sourceOf(file), types: {}, read: {} });
    if (files.length > 0) addTables(await Promise.all(files.map(read)));
  } catch (error) {
    notify({ topic: 'data', tone: 'error', text: `That file could not be read. ${(error as Error).message}` });
  }
}

export async function addText(name: string, text: string): Promise<void> {
  const source: Source =
    text.length > MOST_INLINE_BYTES ? await sourceOf(new File([text], `${name}.txt`)) : { kind: 'text', text };
  addTables([{ name, source, types: {}, read: {} }]);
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

export const isEditable = ({ numRows, columns }: Frame): boolean =>
  columns.length > 0 &&
  numRows * columns.length <= MOST_EDITABLE_CELLS &&
  columns.every(({ type }) => !/^(array|interval)/.test(type));

type Cells = (string | null)[][];

/** The next edit may come before this one has been read back. Other data, or other settings, bring another key. */
const editedCells = new WeakMap<ReadSettings, Cells>();

/** Rewrites the table as CSV. Text stays text, even where all that is left of it spells numbers. */
export function editRows(shown: TableSpec, { columns, numRows }: Frame, edit: (rows: Cells) => Cells): void {
  changeTable(shown.name, (current) => {
    const rows = edit(
      editedCells.get(current.read) ??
        Array.from({ length: numRows }, (_, row) => columns.map((column) => cellAt(column, row))),
    );
    const read: ReadSettings = {
      format: 'csv',
      delimiter: ',',
      header: 1,
      footer: 0,
      dateOrder: current.read.dateOrder,
    };
    editedCells.set(read, rows);
    const texts = columns.filter(({ name, type }) => type === 'varchar' && !Object.hasOwn(shown.types, name));
    return {
      source: { kind: 'text', text: csvOf([columns.map(({ name }) => name), ...rows]) },
      types: { ...Object.fromEntries(texts.map(({ name }) => [name, 'varchar'])), ...current.types },
      read,
    };
  });
}
