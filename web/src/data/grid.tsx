import type { ComponentChildren, TargetedKeyboardEvent } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { cellAt, type Frame, type FrameColumn } from '../session/frame.js';
import { clamp } from '../ui/clamp.js';
import { CellEditor } from './cell-editor.js';
import { useRowWindow } from './use-row-window.js';

interface Props {
  label: string;
  frame: Frame;
  /** The row to bring into view. */
  focusRow?: number;
  /** A row to keep in view too, with as little scrolling as it takes. */
  followedRow?: number;
  /** What stands under a column's name. By default its type. */
  typeCell?(column: FrameColumn): ComponentChildren;
  /** A column after the row numbers, with its width in characters. */
  lead?: { title: string; width: number; cell(row: number): ComponentChildren };
  markOf?(row: number): 'picked' | 'related' | undefined;
  onPick?(row: number): void;
  /** The cursor moves to a picked row, and to `focusRow`. */
  onCursor?(row: number): void;
  onEdit?(row: number, column: number, text: string): void;
}

const CHARACTER_WIDTH = 7.6;
const MOST_SHOWN_CHARACTERS = 300;

const pixels = (characters: number): number => Math.ceil(characters * CHARACTER_WIDTH + 22);

function widthOf(column: FrameColumn, numRows: number): number {
  const stride = Math.ceil(numRows / 200);
  let characters = Math.max(column.name.length, Math.min(column.type.length, 10) + 2);
  for (let row = 0; row < numRows; row += stride) characters = Math.max(characters, cellAt(column, row)?.length ?? 4);
  return pixels(Math.min(characters, 40));
}

/** A table of any length, which has elements only for the rows in view. */
export function Grid(props: Props) {
  const { label, frame, focusRow, followedRow, typeCell, lead, markOf, onPick, onCursor, onEdit } = props;
  const { columns, numRows } = frame;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const table = useRef<HTMLTableElement>(null);
  const view = useRowWindow(scroller, numRows);
  const [cursor, setCursor] = useState({ row: 0, column: 0 });
  const [isEditing, setEditing] = useState(false);
  const widths = useMemo(() => columns.map((column) => widthOf(column, numRows)), [columns, numRows]);
  const allWidths = [pixels(String(numRows).length), ...(lead ? [pixels(lead.width)] : []), ...widths];

  useLayoutEffect(() => {
    if (focusRow === undefined) return;
    onCursor?.(focusRow);
    // A row that was picked in this very table stays under the pointer.
    if (focusRow === cursor.row && view.rows.includes(focusRow)) return;
    view.lead(focusRow);
    setCursor((old) => ({ ...old, row: focusRow }));
  }, [focusRow, view.height > 0]);

  useLayoutEffect(() => void (followedRow === undefined || view.reveal(followedRow)), [followedRow]);

  function moveTo(wantedRow: number, wantedColumn: number): void {
    const [row, column] = [clamp(wantedRow, 0, numRows - 1), clamp(wantedColumn, 0, columns.length - 1)];
    setCursor({ row, column });
    view.reveal(row);
    if (column !== cursor.column)
      table.current?.querySelectorAll('th.named')[column]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    onCursor?.(row);
    onPick?.(row);
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>): void {
    if (event.target !== event.currentTarget || numRows === 0) return;
    const rows = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -view.fitting,
      PageDown: view.fitting,
      Home: -numRows,
      End: numRows,
      ' ': 0,
    }[event.key];
    const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const opens = event.key === 'Enter' || event.key === 'F2';
    if (rows === undefined && across === undefined && !opens) return;
    event.preventDefault();
    moveTo(cursor.row + (rows ?? 0), cursor.column + (across ?? 0));
    if (opens && onEdit) setEditing(true);
  }

  function cell(row: number, column: FrameColumn, index: number) {
    const text = cellAt(column, row);
    const isCursor = row === cursor.row && index === cursor.column;
    function finish(edited: string | undefined, refocus: boolean): void {
      setEditing(false);
      if (refocus) table.current?.focus();
      if (edited !== undefined) onEdit?.(row, index, edited);
    }
    const classes = [column.numbers && 'number', text === null && 'null', isCursor && 'cursor'];
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the table takes the keys
      <td
        key={index}
        id={`${id}-${row}-${index}`}
        class={classes.filter(Boolean).join(' ')}
        onClick={() => (isCursor && isEditing) || moveTo(row, index)}
        onDblClick={() => setEditing(onEdit !== undefined)}
      >
        {isCursor && isEditing && onEdit ? (
          <CellEditor label={`${column.name} in row ${row}`} text={text ?? ''} onFinish={finish} />
        ) : (
          (text?.slice(0, MOST_SHOWN_CHARACTERS) ?? 'NULL')
        )}
      </td>
    );
  }

  return (
    <div class="grid" ref={scroller} onScroll={view.onScroll}>
      <div
        style={{ height: `${view.height + view.scrollRange}px`, minWidth: `${allWidths.reduce((a, b) => a + b)}px` }}
      >
        <div class="grid-window" style={{ height: `${view.height}px` }}>
          <table
            role="grid"
            ref={table}
            tabIndex={0}
            aria-label={label}
            aria-rowcount={numRows + 1}
            aria-readonly={!onEdit}
            aria-activedescendant={
              view.rows.includes(cursor.row) && cursor.column < columns.length
                ? `${id}-${cursor.row}-${cursor.column}`
                : undefined
            }
            onKeyDown={onKeyDown}
          >
            <colgroup>
              {allWidths.map((width, index) => (
                <col key={index} style={{ width: `${width}px` }} />
              ))}
              <col />
            </colgroup>
            <thead>
              <tr aria-rowindex={1}>
                <th class="number">#</th>
                {lead && <th>{lead.title}</th>}
                {columns.map((column, index) => (
                  <th key={index} class={column.numbers ? 'named number' : 'named'}>
                    <div>{column.name}</div>
                    {typeCell?.(column) ?? <small title={column.type}>{column.type.split(' ')[0]}</small>}
                  </th>
                ))}
                <td class="filler" />
              </tr>
            </thead>
            <tbody>
              {view.rows.map((row) => (
                <tr key={row} aria-rowindex={row + 2} aria-selected={markOf?.(row) === 'picked'} class={markOf?.(row)}>
                  <th class="number" onClick={() => moveTo(row, cursor.column)}>
                    {row}
                  </th>
                  {lead && (
                    // biome-ignore lint/a11y/useKeyWithClickEvents: the table takes the keys
                    <td class="lead" onClick={() => moveTo(row, cursor.column)}>
                      {lead.cell(row)}
                    </td>
                  )}
                  {columns.map((column, index) => cell(row, column, index))}
                  <td class="filler" />
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </div>
    </div>
  );
}
