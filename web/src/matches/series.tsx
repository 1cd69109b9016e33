// A numeric column. uPlot draws the line and its scale, and the matched rows go on top.
import { useLayoutEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { theme } from '../state/theme.js';
import { colourOf, shapeAt } from '../ui/variable.js';
import { type Geometry, Paths, PLOT_PADDING, type Subject } from './geometry.js';
import { holds, labelAt, shownMatchAt } from './lookup.js';

export interface Series {
  /** Places, and their values. Where many rows share a pixel, only their lowest and highest. */
  line: [number[], (number | null)[]];
  low: number;
  high: number;
  valueAt(place: number): number;
  y(value: number): number;
}

/** The places of the lowest and the highest finite value, in their order. */
function extremesOf(valueAt: Series['valueAt'], from: number, to: number): number[] {
  let [lowest, highest, least, most] = [-1, -1, Infinity, -Infinity];
  for (let place = from; place < to; place++) {
    const value = valueAt(place);
    if ((value >= least && value <= most) || !Number.isFinite(value)) continue;
    if (value < least) [lowest, least] = [place, value];
    if (value > most) [highest, most] = [place, value];
  }
  if (lowest === highest) return lowest < 0 ? [] : [lowest];
  return [Math.min(lowest, highest), Math.max(lowest, highest)];
}

export function seriesOf(rowAt: Uint32Array, numbers: Float64Array, geometry: Geometry): Series {
  const { from, to, step, plotHeight } = geometry;
  const valueAt = (place: number): number => numbers[rowAt[place] as number] as number;
  const line: Series['line'] = [[], []];
  function add(place: number, value: number | null): void {
    line[0].push(place);
    line[1].push(value);
  }
  const stride = Math.max(1, Math.floor(0.5 / step));
  let [least, most] = [Infinity, -Infinity];
  for (let first = from; first < to; first += stride) {
    const ends = extremesOf(valueAt, first, Math.min(first + stride, to));
    if (ends.length === 0) add(first, null);
    for (const place of ends) {
      add(place, valueAt(place));
      least = Math.min(least, valueAt(place));
      most = Math.max(most, valueAt(place));
    }
  }
  const [low, high] = (Number.isFinite(most - least) ? uPlot.rangeNum(least, most, 0.04, true) : [0, 1]) as [
    number,
    number,
  ];
  const y = (value: number): number => PLOT_PADDING + ((high - value) / (high - low)) * (plotHeight - 2 * PLOT_PADDING);
  return { line, low, high, valueAt, y };
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });
const tickText = (value: number): string => compact.format(value + 0);

export function Plot({ series, geometry }: { series: Series; geometry: Geometry }) {
  const parent = useRef<HTMLDivElement>(null);
  const colours = theme.value;
  useLayoutEffect(() => {
    const { line, low, high } = series;
    const style = getComputedStyle(document.documentElement);
    const colour = (name: string): string => style.getPropertyValue(name);
    const options: uPlot.Options = {
      width: geometry.width,
      height: geometry.plotHeight,
      padding: [PLOT_PADDING, 8, PLOT_PADDING, 0],
      cursor: { show: false },
      legend: { show: false },
      pxAlign: false,
      scales: { x: { time: false, range: [geometry.from - 0.5, geometry.to - 0.5] }, y: { range: [low, high] } },
      series: [
        {},
        {
          stroke: colour('--trace'),
          width: geometry.step < 2 ? 1 : 1.5,
          points: { show: geometry.step >= 9, size: 4, fill: colour('--trace') },
        },
      ],
      axes: [
        { show: false },
        {
          size: geometry.left,
          space: 30,
          font: `11px ${colour('--sans')}`,
          stroke: colour('--muted'),
          ticks: { show: false },
          grid: { stroke: colour('--line'), width: 1 },
          values: (_, ticks) => ticks.map(tickText),
        },
      ],
    };
    const plot = new uPlot(options, line, parent.current as HTMLElement);
    return () => plot.destroy();
  }, [series, colours]);
  return <div class="plot" ref={parent} />;
}

export function MatchedPoints({
  subject: { map },
  series,
  geometry,
  match,
}: {
  subject: Subject;
  series: Series;
  geometry: Geometry;
  match?: number;
}) {
  const [lines, points] = [new Paths(), new Paths()];
  const pointAt = (place: number): [number, number] | undefined => {
    const value = series.valueAt(place);
    if (!holds(geometry, place) || !Number.isFinite(value)) return undefined;
    return [geometry.x(place + 0.5), Math.round(series.y(value) * 10) / 10];
  };
  for (let place = geometry.from; place < geometry.to && geometry.step >= 0.3; place++) {
    const shown = shownMatchAt(map, place, match);
    const [point, before] = [pointAt(place), pointAt(place - 1)];
    if (shown < 0 || !point) continue;
    const variable = labelAt(map, shown, place);
    if (before && place > (map.starts[shown] as number)) lines.add(variable, `M${before}L${point}`);
    if (geometry.step >= 9) points.add(variable, shapeAt(variable, ...point));
  }
  return (
    <g>
      {Array.from(lines, ([variable, d]) => (
        <path key={variable} class={`matched-line ${colourOf(variable)}`} d={d} />
      ))}
      {Array.from(points, ([variable, d]) => (
        <path key={variable} class={`matched-point ${colourOf(variable)}`} d={d} />
      ))}
    </g>
  );
}

/** What the canvas shows, as elements for a saved drawing: the line, and the scale's ends. */
export function plotElements({ line: [places, values], low, high, y }: Series, geometry: Geometry): SVGElement[] {
  const style = getComputedStyle(document.documentElement);
  function element(name: string, attributes: Record<string, string | number>, text = ''): SVGElement {
    const made = document.createElementNS('http://www.w3.org/2000/svg', name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
    made.textContent = text;
    return made;
  }
  const stroke = (value: number | null, at: number): string =>
    value === null
      ? ''
      : `${typeof values[at - 1] === 'number' ? 'L' : 'M'}${geometry.x((places[at] as number) + 0.5)} ${y(value).toFixed(1)}`;
  const d = values.map(stroke).join('');
  const label = {
    x: geometry.left - 6,
    fill: style.getPropertyValue('--muted'),
    'text-anchor': 'end',
    'font-size': 11,
    'font-family': 'sans-serif',
  };
  return [
    element('path', { d, fill: 'none', stroke: style.getPropertyValue('--trace'), 'stroke-width': 1.5 }),
    ...[low, high].map((value) => element('text', { ...label, y: y(value) + 4 }, tickText(value))),
  ];
}
