import { useRef, useState } from 'preact/hooks';
import type { Diagnostic } from 'rowrex/worker';
import { datasets } from '../examples/datasets.js';
import type { Frame } from '../session/frame.js';
import { type LoadedTable, loaded, run } from '../state/run.js';
import { changeTable, example, tableNamed } from '../state/work.js';
import { Segments } from '../ui/choices.js';
import { clamp } from '../ui/clamp.js';
import { count, Problem } from '../ui/text.js';
import type { TableSpec } from '../work/work.js';
import { addFiles, shownTable } from './actions.js';
import { copyRow, deleteRow, isEditable, isReplaced } from './editing.js';
import { InputGrid } from './input-grid.js';
import { PasteDialog } from './paste-dialog.js';
import { SettingsDialog } from './settings-dialog.js';

/** No table has this name. */
const CLAUSE_INPUT = '';

function originOf({ source }: TableSpec): string | undefined {
  if (source.kind === 'dataset') return datasets.get(source.id)?.credit;
  if (source.kind !== 'text') return `From ${source.fileName}, which stays on this machine.`;
  return example.value?.tables.some((table) => table.source.kind === 'text') ? 'Made-up data.' : undefined;
}

function RowButtons({ spec, frame, row }: { spec: TableSpec; frame: Frame; row?: number }) {
  const at = clamp(row ?? frame.numRows, 0, frame.numRows - 1);
  const isOff = isReplaced(spec, frame);
  return (
    <>
      <button
        type="button"
        class="quiet"
        title="Adds a copy of the current row, to edit"
        disabled={isOff}
        onClick={() => copyRow(spec, frame, at)}
      >
        Add row
      </button>
      <button
        type="button"
        class="quiet"
        disabled={isOff || row === undefined || frame.numRows === 0}
        onClick={() => deleteRow(spec, frame, at)}
      >
        Delete row
      </button>
    </>
  );
}

/** Dates that can be read either way round are the usual reason, and the page has buttons where the API has an option. */
function Unreadable({ spec, reason }: { spec: TableSpec; reason: Diagnostic }) {
  const message = reason.message.replace(/; set the `dateOrder` option.*/, '');
  const orderButton = (dateOrder: 'dmy' | 'mdy', title: string) => (
    <button type="button" onClick={() => changeTable(spec.name, ({ read }) => ({ read: { ...read, dateOrder } }))}>
      {title}
    </button>
  );
  return (
    <Problem problem={{ ...reason, message }} tone="warning">
      {message !== reason.message && [orderButton('dmy', 'Day first'), orderButton('mdy', 'Month first')]}
    </Problem>
  );
}

function TableBody({ table: { spec, value, problem } }: { table: LoadedTable }) {
  const [row, setRow] = useState<number>();
  if (problem) {
    return (
      <div class="panel-body">
        <Problem problem={problem} />
        {Object.keys(spec.types).length > 0 && (
          <button type="button" onClick={() => changeTable(spec.name, () => ({ types: {} }))}>
            Detect the types again
          </button>
        )}
      </div>
    );
  }
  const { frame, unreadable } = value;
  return (
    <>
      {unreadable.map((reason) => (
        <Unreadable key={reason.message} spec={spec} reason={reason} />
      ))}
      <InputGrid frame={frame} spec={spec} onCursor={setRow} />
      <div class="bar footer">
        <span class="note">
          {originOf(spec)} {isEditable(frame) && spec.source.kind !== 'dataset' && 'Double-click a cell to edit it.'}
        </span>
        {isEditable(frame) && <RowButtons spec={spec} frame={frame} row={row} />}
      </div>
    </>
  );
}

export function DataPanel() {
  const [dialog, setDialog] = useState<'paste' | { settingsOf: TableSpec }>();
  const picker = useRef<HTMLInputElement>(null);
  const source = run.value?.matches?.source;
  const made = typeof source === 'object' ? source : undefined;
  const choices = [
    ...(made ? [{ id: CLAUSE_INPUT, title: 'pattern’s input' }] : []),
    ...loaded.value.map(({ spec }) => ({ id: spec.name, title: spec.name })),
  ];
  const matched = loaded.value.find(({ value }) => value && value.frame === run.value?.input)?.spec.name;
  const chosen = choices.find(({ id }) => id === shownTable.value)?.id ?? matched ?? choices[0]?.id;
  const table = loaded.value.find(({ spec }) => spec.name === chosen);
  const frame = table ? table.value?.frame : made;
  const current = table && tableNamed(table.spec.name);
  const close = (): void => setDialog(undefined);

  return (
    <section class="panel data" aria-label="Data">
      <div class="bar">
        <h2>Data</h2>
        {choices.length > 1 ? (
          <Segments
            label="Table"
            choices={choices}
            chosen={chosen as string}
            onChoose={(name) => {
              shownTable.value = name;
            }}
          />
        ) : (
          <code class="table-name">{chosen}</code>
        )}
        <span class="note push">{frame && count(frame.numRows, 'row')}</span>
        <button type="button" class="quiet" onClick={() => setDialog('paste')}>
          Paste
        </button>
        <button type="button" class="quiet" onClick={() => picker.current?.click()}>
          Open file
        </button>
        <button
          type="button"
          class="quiet"
          disabled={!current}
          onClick={() => setDialog(current && { settingsOf: current })}
        >
          Settings
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget: input }) => {
            addFiles([...(input.files ?? [])]);
            input.value = '';
          }}
        />
      </div>
      {table && <TableBody key={table.spec.name} table={table} />}
      {!table && made && <InputGrid frame={made} />}
      {!table && !made && (
        <p class="empty">Drop a CSV, JSON, Arrow or Parquet file anywhere on the page, or paste rows.</p>
      )}
      {dialog === 'paste' && <PasteDialog name={table?.spec.name ?? 'data'} onClose={close} />}
      {typeof dialog === 'object' && <SettingsDialog spec={dialog.settingsOf} onClose={close} />}
    </section>
  );
}
