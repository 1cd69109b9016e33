// The rows around the one being tested, with the variables that the attempt has given them.
import { useRef } from 'preact/hooks';
import type { Trace, TraceStep } from 'rowrex/worker';
import { columnToShow } from '../matches/column-to-show.js';
import { rangeAround } from '../matches/geometry.js';
import { partitionAt, rangeOfPartition } from '../matches/lookup.js';
import { cellAt, type Frame } from '../session/frame.js';
import type { MatchMap } from '../session/match-map.js';
import { selectRow } from '../state/selection.js';
import { useSize } from '../ui/use-size.js';
import { colourOf, Variable } from '../ui/variable.js';
import { outcomes } from './narration.js';

const CELL_WIDTH = 84;

interface Props {
  map: MatchMap;
  frame: Frame;
  trace: Trace;
  step?: TraceStep;
  held: Map<number, string>;
}

export function Tape({ map, frame, trace, step, held }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const room = Math.max(3, Math.floor(useSize(list).width / CELL_WIDTH));
  const start = map.placeOf[trace.inputRow] as number;
  const current = start - trace.startRow + (step?.row ?? trace.startRow);
  const first = Math.max(start - 1, current - room + 2);
  const { from, to } = rangeAround(first + room / 2, room, rangeOfPartition(map, partitionAt(map, start)));
  const column = columnToShow(map, frame);
  return (
    <ol class="tape" ref={list} aria-label="Rows of the attempt">
      {Array.from(map.rowAt.subarray(from, to), (row, index) => {
        const label = held.get(row);
        const isTested = step !== undefined && step.outcome !== 'accept' && from + index === current;
        const colour = label === undefined ? '' : `held ${colourOf(map.variables.indexOf(label))}`;
        return (
          <li key={row}>
            <button
              type="button"
              class={`${colour} ${isTested ? 'tested' : ''} ${isTested && !colour ? `refused ${outcomes[step.outcome].tone}` : ''}`}
              aria-current={isTested && 'step'}
              onClick={() => selectRow(row)}
            >
              <small>{`row ${row}`}</small>
              <b>{column && (cellAt(column, row) ?? 'NULL')}</b>
              {label === undefined ? (
                <small>{isTested && step.variable !== null ? `not ${step.variable}` : '\u00a0'}</small>
              ) : (
                <Variable name={label} variables={map.variables} />
              )}
            </button>
          </li>
        );
      })}
    </ol>
  );
}
