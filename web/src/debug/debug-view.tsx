import { useLayoutEffect, useState } from 'preact/hooks';
import type { Trace } from 'rowrex/worker';
import { MOST_STATES } from '../graph/automaton.js';
import { NoRun } from '../matches/no-run.js';
import { session } from '../session/client.js';
import { run, type ShownRun } from '../state/run.js';
import { selection, selectRow } from '../state/selection.js';
import { useAnswer } from '../state/use-answer.js';
import { Icon, IconButton, type IconName } from '../ui/icon.js';
import { Problem, Prose } from '../ui/text.js';
import { Checks } from './checks.js';
import type { Tone } from './narration.js';
import { RowChart } from './row-chart.js';
import { Stepper } from './stepper.js';

const verdicts: Record<Trace['outcome'], [Tone, IconName, string]> = {
  match: ['success', 'check', 'A match starts here'],
  noMatch: ['error', 'close', 'No match starts here'],
  timeout: ['warning', 'warning', 'The attempt from here times out'],
  skipped: ['warning', 'last', 'An earlier match covers this row'],
};

function Verdict({ trace: { outcome, summary, failure, skippedBy } }: { trace: Trace }) {
  const [tone, icon, title] = verdicts[outcome];
  const earlier = skippedBy?.rows[0];
  return (
    <div class={`verdict ${tone}`} role="status">
      <h2>
        <Icon name={icon} />
        {title}
      </h2>
      <p>
        <Prose text={summary} />
      </p>
      {outcome !== 'skipped' && failure && failure.stops.length > 1 && (
        <Checks checks={failure.stops.flatMap(({ check }) => check ?? [])} />
      )}
      {earlier !== undefined && (
        <button
          type="button"
          onClick={() => selectRow(earlier)}
        >{`Step through that match, from row ${earlier}`}</button>
      )}
    </div>
  );
}

function RowPicker({ row, shown: { matches, input } }: { row: number; shown: ShownRun }) {
  const place = matches?.placeOf[row] ?? -1;
  const neighbour = (step: number): number | undefined =>
    place < 0 || !matches ? row + step : matches.rowAt[place + step];
  const isRow = (other?: number): other is number =>
    other !== undefined && Number.isInteger(other) && other >= 0 && other < (input?.numRows ?? Infinity);
  const go = (other?: number): void => void (isRow(other) && selectRow(other));
  // What is on its way to being a row's number must outlast a redraw.
  const [unfinished, setUnfinished] = useState<string>();
  return (
    <>
      <label class="inline">
        <b>Why does row</b>
        <input
          type="number"
          min={0}
          max={input && input.numRows - 1}
          value={unfinished ?? row}
          onInput={({ currentTarget: { value, valueAsNumber } }) => {
            setUnfinished(isRow(valueAsNumber) ? undefined : value);
            go(valueAsNumber);
          }}
          onBlur={() => setUnfinished(undefined)}
        />
        <b>match, or not?</b>
      </label>
      <span class="pager">
        <IconButton icon="back" label="Previous row" isOff={!isRow(neighbour(-1))} onClick={() => go(neighbour(-1))} />
        <IconButton icon="forward" label="Next row" isOff={!isRow(neighbour(1))} onClick={() => go(neighbour(1))} />
      </span>
    </>
  );
}

function Debugger({ shown }: { shown: ShownRun }) {
  const { text, matches, input, outline } = shown;
  const [prune, setPrune] = useState(false);
  const row = selection.value.row ?? matches?.rowAt[matches.starts[0] ?? 0] ?? 0;
  // The row that is asked about by default shows in the chart and the table too.
  useLayoutEffect(() => void (selection.peek().row === undefined && input?.numRows && selectRow(row)), [shown]);
  const { value, problem, isPending } = useAnswer(async () => {
    const options = { pattern: outline?.index, maxStates: MOST_STATES };
    const [trace, automata] = await Promise.all([
      session.trace(text, { ...options, inputRow: row, prune }),
      session.automata(text.query, { ...options, language: text.language }),
    ]);
    if (trace.problem) return trace;
    return automata.problem
      ? automata
      : { value: { trace: trace.value, automata: automata.value, map: matches, frame: input } };
  }, [shown, row, prune]);

  return (
    <div class="debug-view" aria-busy={isPending}>
      <div class="bar">
        <RowPicker row={row} shown={shown} />
        <span class="note push">Or click any row.</span>
        <label
          class="inline"
          title="The engine reads the rows backward first, and so avoids paths that lead to no match."
        >
          <input type="checkbox" checked={prune} onChange={(event) => setPrune(event.currentTarget.checked)} />
          Use the backward pass
        </label>
      </div>
      {matches && input && <RowChart map={matches} frame={input} row={row} />}
      {problem && <Problem problem={problem} tone="warning" />}
      {value && !problem && (
        <>
          <Verdict trace={value.trace} />
          <Stepper {...value} />
        </>
      )}
    </div>
  );
}

export function DebugView() {
  const shown = run.value;
  if (!shown) return <NoRun />;
  return shown.outline ? <Debugger shown={shown} /> : <p class="empty">This query has no pattern to step through.</p>;
}
