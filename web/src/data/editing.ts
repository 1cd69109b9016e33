// Edits of a table's rows. The page shows a table as it was last read, which the work may be ahead of.
import { cellAt, type Frame } from '../session/frame.js';
import { changeTable, tableNamed } from '../state/work.js';
import { csvOf } from '../work/csv.js';
import type { ReadSettings, Source, TableSpec } from '../work/work.js';

const MOST_EDITABLE_CELLS = 12_000;

type Row = (string | null)[];

/** By the source that edits have made: the frame that they were made on, and what each of its rows has become. */
const drafts = new WeakMap<Source, { frame: Frame; read: ReadSettings; rows: Row[][] }>();

function draftedRows({ source, read }: TableSpec, frame: Frame): Row[][] | undefined {
  const draft = drafts.get(source);
  return draft?.frame === frame && draft.read === read ? draft.rows : undefined;
}

/** Whether other data or other settings have taken the place of what is shown, so that it takes no changes. */
export function isReplaced(shown: TableSpec, frame: Frame): boolean {
  const current = tableNamed(shown.name);
  if (!current) return true;
  return !draftedRows(current, frame) && (current.source !== shown.source || current.read !== shown.read);
}

export const isEditable = ({ numRows, columns }: Frame): boolean =>
  columns.length > 0 &&
  numRows * columns.length <= MOST_EDITABLE_CELLS &&
  columns.every(({ type }) => !/^(array|interval)/.test(type));

/** Rewrites the table as CSV. Text stays text, even where all that is left of it spells numbers. */
function editRow(shown: TableSpec, frame: Frame, at: number, edit: (rows: Row[]) => Row[]): void {
  if (isReplaced(shown, frame)) return;
  const { columns, numRows } = frame;
  changeTable(shown.name, (current) => {
    const before =
      draftedRows(current, frame) ??
      Array.from({ length: numRows }, (_, row) => [columns.map((column) => cellAt(column, row))]);
    const rows = before.toSpliced(at, 1, edit(before[at] ?? []));
    const source: Source = { kind: 'text', text: csvOf([columns.map(({ name }) => name), ...rows.flat()]) };
    const { dateOrder } = current.read;
    const read: ReadSettings = { format: 'csv', delimiter: ',', header: 1, footer: 0, dateOrder };
    drafts.set(source, { frame, read, rows });
    const texts = columns.filter(({ name, type }) => type === 'varchar' && !Object.hasOwn(shown.types, name));
    return {
      source,
      read,
      types: { ...Object.fromEntries(texts.map(({ name }) => [name, 'varchar'])), ...current.types },
    };
  });
}

export const copyRow = (shown: TableSpec, frame: Frame, row: number): void =>
  editRow(shown, frame, row, (rows) => [rows[0] ?? frame.columns.map(() => '0'), ...rows]);

export const deleteRow = (shown: TableSpec, frame: Frame, row: number): void =>
  editRow(shown, frame, row, (rows) => rows.slice(1));

export const setCell = (shown: TableSpec, frame: Frame, row: number, column: number, text: string): void =>
  editRow(shown, frame, row, (rows) =>
    rows.map((cells, copy) => (copy > 0 ? cells : cells.with(column, text || null))),
  );
