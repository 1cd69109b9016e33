// A numeric column. uPlot draws the line and its scale, which may have a million points; the matched rows go on top.
import { useLayoutEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { theme } from '../state/theme.js';
import { colourOf, shapeAt } from '../ui/variable.js';
import { type Geometry, Paths, PLOT_PADDING, type Subject } from './geometry.js';
import { labelAt, shownMatchAt } from './lookup.js';

export interface Series {
  /** For each place in view. */
  values: (number | null)[];
  low: number;
  high: number;
  y(value: number): number;
}

export function seriesOf({ map }: Subject, numbers: Float64Array, { from, to, plotHeight }: Geometry): Series {
  const values = new Array<number | null>(to - from);
  let [least, most] = [Infinity, -Infinity];
  for (let place = from; place < to; place++) {
    const value = numbers[map.rowAt[place] as number] as number;
    values[place - from] = Number.isFinite(value) ? value : null;
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  const [low, high] = (Number.isFinite(most - least) ? uPlot.rangeNum(least, most, 0.04, true) : [0, 1]) as [
    number,
    number,
  ];
  const y = (value: number): number => PLOT_PADDING + ((high - value) / (high - low)) * (plotHeight - 2 * PLOT_PADDING);
  return { values, low, high, y };
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });
const tickText = (value: number): string => compact.format(value + 0);

export function Plot({ series, geometry }: { series: Series; geometry: Geometry }) {
  const parent = useRef<HTMLDivElement>(null);
  const colours = theme.value;
  useLayoutEffect(() => {
    const { values, low, high } = series;
    const style = getComputedStyle(document.documentElement);
    const colour = (name: string): string => style.getPropertyValue(name);
    const options: uPlot.Options = {
      width: geometry.width,
      height: geometry.plotHeight,
      padding: [PLOT_PADDING, 8, PLOT_PADDING, 0],
      cursor: { show: false },
      legend: { show: false },
      pxAlign: false,
      scales: { x: { time: false, range: [-0.5, values.length - 0.5] }, y: { range: [low, high] } },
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
    const positions = new Float64Array(values.length).map((_, index) => index);
    const plot = new uPlot(options, [positions, values], parent.current as HTMLElement);
    return () => plot.destroy();
  }, [series, geometry, colours]);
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
    const value = series.values[place - geometry.from] ?? undefined;
    return value === undefined ? value : [geometry.x(place + 0.5), Math.round(series.y(value) * 10) / 10];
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

/** What the canvas shows, as elements for a saved drawing: each pixel's lowest and highest value, and the scale's ends. */
export function plotElements({ values, low, high, y }: Series, geometry: Geometry): SVGElement[] {
  const style = getComputedStyle(document.documentElement);
  function element(name: string, attributes: Record<string, string | number>, text = ''): SVGElement {
    const made = document.createElementNS('http://www.w3.org/2000/svg', name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
    made.textContent = text;
    return made;
  }
  const stride = Math.ceil(1 / geometry.step);
  let [d, command] = ['', 'M'];
  for (let index = 0; index < values.length; index += stride) {
    const known = values.slice(index, index + stride).filter((value) => value !== null);
    const ends = known.length > 1 ? [Math.min(...known), Math.max(...known)] : known;
    for (const value of ends) {
      d += `${command}${geometry.x(geometry.from + index + 0.5)} ${y(value).toFixed(1)}`;
      command = 'L';
    }
    if (ends.length === 0) command = 'M';
  }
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
