import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Frame } from '../session/frame.js';
import type { MatchMap } from '../session/match-map.js';
import { selection, selectMatch } from '../state/selection.js';
import { clamp } from '../ui/clamp.js';
import { IconButton } from '../ui/icon.js';
import { count } from '../ui/text.js';
import { useSize } from '../ui/use-size.js';
import { colourOf, Variable } from '../ui/variable.js';
import { Chart } from './chart.js';
import { columnToShow } from './column-to-show.js';
import { partitionAt, rangeOfPartition } from './lookup.js';

const CHARTS_ON_A_PAGE = 6;
/** The height of a chart's caption, lane and axis. */
const CHART_TRIM = 84;

function Legend({ variables }: { variables: string[] }) {
  const chosen = selection.value.variable;
  return (
    <fieldset class="legend" aria-label="Pattern variables">
      {variables.map((name) => (
        <button
          type="button"
          key={name}
          aria-pressed={name === chosen}
          onClick={() => {
            selection.value = name === chosen ? {} : { variable: name };
          }}
        >
          <Variable name={name} variables={variables} />
        </button>
      ))}
    </fieldset>
  );
}

function MatchPager({ total }: { total: number }) {
  const { match } = selection.value;
  const go = (step: number): void => selectMatch(((match ?? (step > 0 ? -1 : 0)) + step + total) % total);
  return (
    <span class="pager">
      <IconButton icon="back" label="Previous match" isOff={total === 0} onClick={() => go(-1)} />
      <span aria-live="polite">
        {match === undefined
          ? count(total, 'match', 'matches')
          : `Match ${(match + 1).toLocaleString('en-US')} of ${total.toLocaleString('en-US')}`}
      </span>
      <IconButton icon="forward" label="Next match" isOff={total === 0} onClick={() => go(1)} />
    </span>
  );
}

/** `room` is the height that the charts may share. */
export function Charts({ map, frame, room }: { map: MatchMap; frame: Frame; room: number }) {
  const list = useRef<HTMLDivElement>(null);
  const { width } = useSize(list);
  const [columnName, setColumnName] = useState<string>();
  const [wantedPage, setPage] = useState(0);
  const column = frame.columns.find(({ name }) => name === columnName) ?? columnToShow(map, frame);
  const partitions = map.laneCounts.length;
  const lastPage = Math.max(Math.ceil(partitions / CHARTS_ON_A_PAGE) - 1, 0);
  const page = clamp(wantedPage, 0, lastPage);
  const first = page * CHARTS_ON_A_PAGE;
  const subjects = useMemo(
    () =>
      Array.from({ length: Math.min(CHARTS_ON_A_PAGE, partitions - first) }, (_, index) => ({
        map,
        frame,
        column,
        partition: first + index,
      })),
    [map, frame, column, first, partitions],
  );

  const { row, match, variable } = selection.value;
  const place = row === undefined ? -1 : (map.placeOf[row] ?? -1);
  useLayoutEffect(() => {
    if (place >= 0) setPage(Math.floor(partitionAt(map, place) / CHARTS_ON_A_PAGE));
  }, [map, place]);
  const spotlight =
    match === undefined && variable !== undefined ? colourOf(map.variables.indexOf(variable)) : undefined;

  return (
    <section class="charts" aria-label="Charts">
      <div class="bar">
        <Legend variables={map.variables} />
        <span class="push" />
        <label class="inline">
          Show
          <select value={column?.name} onChange={(event) => setColumnName(event.currentTarget.value)}>
            {frame.columns.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <MatchPager total={map.starts.length} />
      </div>
      <div class="chart-list" data-spotlight={spotlight}>
        <div ref={list}>
          {width > 0 &&
            subjects.map((subject) => {
              const { from, to } = rangeOfPartition(map, subject.partition);
              return (
                <Chart
                  key={`${from} ${to}`}
                  subject={subject}
                  width={width}
                  seriesHeight={clamp(Math.floor(room / Math.min(partitions, 4)) - CHART_TRIM, 120, 320)}
                />
              );
            })}
        </div>
        {partitions === 0 && <p class="empty">No rows reach the pattern.</p>}
      </div>
      {(lastPage > 0 || map.emptyMatches > 0) && (
        <div class="bar footer">
          <span class="note">
            {map.emptyMatches > 0 && `Not drawn: ${count(map.emptyMatches, 'match', 'matches')} of no rows.`}
          </span>
          {lastPage > 0 && (
            <span class="pager">
              <IconButton
                icon="back"
                label="Previous partitions"
                isOff={page === 0}
                onClick={() => setPage(page - 1)}
              />
              {`${first + 1}–${first + subjects.length} of ${count(partitions, 'partition')}`}
              <IconButton
                icon="forward"
                label="Next partitions"
                isOff={page === lastPage}
                onClick={() => setPage(page + 1)}
              />
            </span>
          )}
        </div>
      )}
    </section>
  );
}
