import type { TargetedKeyboardEvent, TargetedPointerEvent } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { cellAt, textAt } from '../session/frame.js';
import { selection, selectRow } from '../state/selection.js';
import { clamp } from '../ui/clamp.js';
import { downloadSvg } from '../ui/download.js';
import { IconButton } from '../ui/icon.js';
import { reveal } from '../ui/reveal.js';
import { count } from '../ui/text.js';
import { Axis, orderColumnOf } from './axis.js';
import { AXIS_HEIGHT, geometryOf, rangeAround, type Subject } from './geometry.js';
import { Lanes, matchUnder } from './lanes.js';
import { holds, type Range, rangeOfMatch, rangeOfPartition } from './lookup.js';
import { MatchedPoints, Plot, plotElements, seriesOf } from './series.js';
import { STRIP_HEIGHT, Strip } from './strip.js';

const EVENT_WIDTH = { least: 56, most: 104 };
const LEAST_DRAG = 8;

function readout(subject: Subject, place: number): string {
  const row = subject.map.rowAt[place] as number;
  const columns = [...new Set([orderColumnOf(subject), subject.column])].filter((column) => column !== undefined);
  return [`row ${row}`, ...columns.map((column) => `${column.name} ${cellAt(column, row) ?? 'NULL'}`)].join(' · ');
}

interface Props {
  subject: Subject;
  width: number;
  seriesHeight: number;
}

export function Chart({ subject, width: room, seriesHeight }: Props) {
  const { map, partition, column } = subject;
  const svg = useRef<SVGSVGElement>(null);
  const [zoomed, setZoomed] = useState<Range>();
  const [pointer, setPointer] = useState<{ x: number; downAt?: number }>();
  const whole = rangeOfPartition(map, partition);
  const size = whole.to - whole.from;
  const numbers = column?.numbers;
  const { from, to } = zoomed ?? (numbers ? whole : rangeAround(whole.from, room / EVENT_WIDTH.least, whole));
  const width = numbers ? room : Math.min(room, (to - from) * EVENT_WIDTH.most + 16);
  const geometry = useMemo(
    () => geometryOf(subject, { from, to }, width, numbers ? seriesHeight : STRIP_HEIGHT),
    [subject, from, to, width, numbers, seriesHeight],
  );
  const series = useMemo(
    () => numbers && seriesOf(map.rowAt, numbers, geometry),
    [map.rowAt, numbers, from, to, width, seriesHeight],
  );

  const { row, match } = selection.value;
  const place = row === undefined ? -1 : (map.placeOf[row] ?? -1);
  const picked =
    match !== undefined && holds(whole, map.starts[match] as number) ? rangeOfMatch(map, match) : undefined;
  const drawing = useMemo(
    () => (
      <>
        <Lanes subject={subject} geometry={geometry} />
        <Axis subject={subject} geometry={geometry} />
      </>
    ),
    [subject, geometry],
  );
  const rows = useMemo(
    () =>
      series ? (
        <MatchedPoints {...{ subject, series, geometry, match }} />
      ) : (
        <Strip {...{ subject, geometry, match }} />
      ),
    [subject, series, geometry, match],
  );

  // Follows the selection, but lets the user zoom away from it.
  useLayoutEffect(() => {
    if (!holds(whole, place)) return;
    const length = picked ? picked.to - picked.from : 0;
    if (picked && length * geometry.step < 4)
      setZoomed(rangeAround(picked.from + length / 2, Math.max(length * 8, 60), whole));
    else if (!holds(geometry, place)) setZoomed(rangeAround(place, to - from, whole));
    reveal(svg.current?.closest('.chart'));
  }, [row, match]);

  const zoom = (factor: number): void =>
    setZoomed(rangeAround(holds(geometry, place) ? place : (from + to) / 2, (to - from) * factor, whole));

  function onPointerUp({ offsetX, offsetY }: TargetedPointerEvent<SVGSVGElement>): void {
    const downAt = pointer?.downAt;
    setPointer({ x: offsetX });
    if (downAt === undefined) return;
    const [start, end] = [geometry.placeAt(downAt), geometry.placeAt(offsetX)];
    if (Math.abs(offsetX - downAt) >= LEAST_DRAG)
      setZoomed(rangeAround((start + end + 1) / 2, Math.abs(end - start) + 1, whole));
    else selectRow(map.rowAt[end] as number, matchUnder(subject, geometry, end, offsetY));
  }

  function onKeyDown(event: TargetedKeyboardEvent<SVGSVGElement>): void {
    const move = { ArrowLeft: -1, ArrowRight: 1, Home: -size, End: size }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    selectRow(map.rowAt[clamp((holds(whole, place) ? place : from - 1) + move, whole.from, whole.to - 1)] as number);
  }

  const save = (): void =>
    downloadSvg(
      'chart.svg',
      svg.current as SVGSVGElement,
      (copy) => series && copy.prepend(...plotElements(series, geometry)),
    );

  const title = textAt(map.titles, partition) || (map.keyNames.length > 0 ? '(empty)' : 'All rows');
  const found = count(
    (map.firstMatches[partition + 1] as number) - (map.firstMatches[partition] as number),
    'match',
    'matches',
  );
  const shownPlace = pointer ? geometry.placeAt(pointer.x) : place;
  const bottom = geometry.height - AXIS_HEIGHT;
  const span = (range: Range) => {
    const [left, right] = [range.from, range.to].map((at) => geometry.x(clamp(at, from, to))) as [number, number];
    return { x: left, width: right > left ? Math.max(right - left, 2) : 0, y: 1, height: bottom - 2 };
  };

  return (
    <figure class="chart">
      <figcaption class="bar">
        <b>{title}</b>
        <span class="note">{`${found} in ${count(size, 'row')}`}</span>
        <span class="note readout">{holds(whole, shownPlace) && readout(subject, shownPlace)}</span>
        <IconButton icon="plus" label={`Zoom in on ${title}`} isOff={to - from <= 3} onClick={() => zoom(0.5)} />
        <IconButton icon="minus" label={`Zoom out of ${title}`} isOff={to - from === size} onClick={() => zoom(2)} />
        <IconButton
          icon="fit"
          label={`Show all of ${title}`}
          isOff={to - from === size}
          onClick={() => setZoomed(whole)}
        />
        <IconButton icon="download" label={`Save ${title} as SVG`} onClick={save} />
      </figcaption>
      <div class="chart-body">
        {series && <Plot series={series} geometry={geometry} />}
        <svg
          ref={svg}
          width={width}
          height={geometry.height}
          role="img"
          tabindex={0}
          aria-label={`${title}: ${found}. The arrow keys move through its rows.`}
          onKeyDown={onKeyDown}
          onPointerDown={({ offsetX, pointerId, currentTarget, button }) => {
            if (button !== 0) return;
            currentTarget.setPointerCapture(pointerId);
            setPointer({ x: offsetX, downAt: offsetX });
          }}
          onPointerMove={({ offsetX }) => setPointer((old) => ({ ...old, x: offsetX }))}
          onPointerUp={onPointerUp}
          onPointerLeave={() => setPointer(undefined)}
        >
          {holds(geometry, shownPlace) && <rect class="hovered" {...span({ from: shownPlace, to: shownPlace + 1 })} />}
          {drawing}
          {rows}
          {picked && <rect class="picked-match" rx={5} {...span(picked)} />}
          {holds(geometry, place) && <path class="picked-row" d={`M${geometry.x(place + 0.5)} 7l-5-7h10z`} />}
          {pointer?.downAt !== undefined && (
            <rect
              class="brush"
              x={Math.min(pointer.x, pointer.downAt)}
              width={Math.abs(pointer.x - pointer.downAt)}
              height={bottom}
            />
          )}
        </svg>
      </div>
      {to - from < size && (
        <input
          type="range"
          aria-label={`First row shown of ${title}`}
          min={0}
          max={size - (to - from)}
          value={from - whole.from}
          onInput={(event) => {
            const first = whole.from + event.currentTarget.valueAsNumber;
            setZoomed({ from: first, to: first + to - from });
          }}
        />
      )}
    </figure>
  );
}
