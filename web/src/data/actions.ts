// Changes to the work's tables.
import { batch, signal } from '@preact/signals';
import { session } from '../session/client.js';
import { cellAt, type Frame } from '../session/frame.js';
import { dismiss, notify } from '../state/notices.js';
import { changeTable, replaceTables, tables } from '../state/work.js';
import { toBase64 } from '../work/base64.js';
import { keepFile } from '../work/storage.js';
import { MOST_TABLES, type Source, type TableSpec } from '../work/work.js';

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

export function setType({ name, types }: TableSpec, column: string, type: string): void {
  const others = Object.entries(types).filter(([key]) => key !== column);
  changeTable(name, { types: Object.fromEntries(type ? [...others, [column, type]] : others) });
}

export const isEditable = ({ numRows, columns }: Frame): boolean =>
  columns.length > 0 &&
  numRows * columns.length <= MOST_EDITABLE_CELLS &&
  columns.every(({ type }) => !/^(array|interval)/.test(type));

type Cells = (string | null)[][];

/** The cells of an edit whose table has not been read back yet, which the next edit must build on. */
const pendingCells = new WeakMap<Frame, Cells>();

/** Rewrites the table as CSV. Text stays text, even where all that is left of it spells numbers. */
export async function editRows(spec: TableSpec, frame: Frame, edit: (rows: Cells) => Cells): Promise<void> {
  const { columns, numRows } = frame;
  const rows = edit(
    pendingCells.get(frame) ??
      Array.from({ length: numRows }, (_, row) => columns.map((column) => cellAt(column, row))),
  );
  pendingCells.set(frame, rows);
  const text = await session.csvOf([columns.map(({ name }) => name), ...rows]);
  const texts = columns.filter(({ type }) => type === 'varchar').map(({ name }) => [name, 'varchar']);
  changeTable(spec.name, {
    source: { kind: 'text', text },
    types: { ...Object.fromEntries(texts), ...spec.types },
    read: { format: 'csv', delimiter: ',', header: 1, footer: 0, dateOrder: spec.read.dateOrder },
  });
}
