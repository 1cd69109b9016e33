import { labelAt, shownMatchAt } from '../matches/lookup.js';
import type { Frame, FrameColumn } from '../session/frame.js';
import { run, variables } from '../state/run.js';
import { attempt, selection, selectRow } from '../state/selection.js';
import { tableNamed } from '../state/work.js';
import { Variable } from '../ui/variable.js';
import type { TableSpec } from '../work/work.js';
import { setType } from './actions.js';
import { isEditable, isReplaced, setCell } from './editing.js';
import { Grid } from './grid.js';

const TYPES = ['boolean', 'bigint', 'double', 'varchar', 'date', 'timestamp'];

const chosenType = (spec: TableSpec | undefined, column: string): string =>
  spec && Object.hasOwn(spec.types, column) ? (spec.types[column] as string) : '';

function TypeMenu({ spec, column, isOff }: { spec: TableSpec; column: FrameColumn; isOff: boolean }) {
  const [read, chosen] = [chosenType(spec, column.name), chosenType(tableNamed(spec.name), column.name)];
  const others = TYPES.filter((type) => type !== column.type);
  return (
    <select
      class="type"
      aria-label={`Type of ${column.name}`}
      disabled={isOff}
      value={isOff || chosen === read ? column.type : chosen}
      onChange={(event) => setType(spec, column.name, event.currentTarget.value)}
    >
      <option value={column.type}>{column.type}</option>
      {others.map((type) => (
        <option key={type} value={type}>
          {type}
        </option>
      ))}
      {(read || chosen) && <option value="">detect</option>}
    </select>
  );
}

/** A row's match and variable, or its variable in the attempt that the debugger shows. */
function RowLabel({ row }: { row: number }) {
  const map = run.value?.matches;
  if (attempt.value) {
    const name = attempt.value.labels.get(row);
    return name === undefined ? null : <Variable name={name} variables={variables.value} />;
  }
  const place = map?.placeOf[row] ?? -1;
  const match = map ? shownMatchAt(map, place, selection.value.match) : -1;
  if (!map || match < 0) return null;
  return (
    <>
      <span class="match-number">{map.numbers[match]}</span>
      <Variable name={map.variables[labelAt(map, match, place)] as string} variables={map.variables} />
    </>
  );
}

interface Props {
  frame: Frame;
  /** Without it, the frame is a clause's input that the query made. */
  spec?: TableSpec;
  onCursor?(row: number): void;
}

export function InputGrid({ frame, spec, onCursor }: Props) {
  const map = run.value?.input === frame ? run.value.matches : undefined;
  const { row: picked, match, variable } = selection.value;
  const tested = attempt.value?.row ?? undefined;

  function markOf(row: number): 'picked' | 'related' | undefined {
    if (row === picked) return 'picked';
    if (!map || attempt.value) return row === tested ? 'related' : undefined;
    const place = map.placeOf[row] ?? -1;
    const shown = shownMatchAt(map, place, match);
    if (shown < 0) return undefined;
    const isRelated = match === undefined ? map.variables[labelAt(map, shown, place)] === variable : shown === match;
    return isRelated ? 'related' : undefined;
  }

  const isOff = spec !== undefined && isReplaced(spec, frame);
  const longestName = map?.variables.reduce((most, { length }) => Math.max(most, length), 0) ?? 0;
  return (
    <Grid
      label="Input rows"
      frame={frame}
      focusRow={map && picked}
      followedRow={map && tested}
      lead={
        map && {
          title: 'match',
          width: Math.min(longestName, 16) + 4 + String(map.starts.length).length,
          cell: (row) => <RowLabel row={row} />,
        }
      }
      typeCell={spec && ((column) => <TypeMenu spec={spec} column={column} isOff={isOff} />)}
      markOf={map && markOf}
      onCursor={onCursor}
      onPick={map && selectRow}
      onEdit={spec && !isOff && isEditable(frame) ? (...edit) => setCell(spec, frame, ...edit) : undefined}
    />
  );
}
