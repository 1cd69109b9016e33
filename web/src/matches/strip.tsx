// A column that is not numeric, as a row of events; and the axis under either kind of chart.
import { cellAt, type FrameColumn } from '../session/frame.js';
import { colourOf } from '../ui/variable.js';
import { box, CHARACTER_WIDTH, fitted, type Geometry, type Subject } from './geometry.js';
import { labelAt, rangeOfPartition, shownMatchAt } from './lookup.js';

export const STRIP_HEIGHT = 36;

const placesOf = ({ from, to }: Geometry, stride: number): number[] =>
  Array.from({ length: Math.ceil((to - from) / stride) }, (_, index) => from + index * stride);

export function Strip({
  subject: { map, column },
  geometry,
  match,
}: {
  subject: Subject;
  geometry: Geometry;
  match?: number;
}) {
  const { x, step, from, to } = geometry;
  if (step < 6) return <path class="event" d={box(x(from), 4, x(to) - x(from), STRIP_HEIGHT - 8)} />;
  return (
    <g>
      {placesOf(geometry, 1).map((place) => {
        const shown = shownMatchAt(map, place, match);
        const text = column ? (cellAt(column, map.rowAt[place] as number) ?? 'NULL') : '';
        return (
          <g key={place} class={shown < 0 ? '' : `matched ${colourOf(labelAt(map, shown, place))}`}>
            <rect class="event" x={x(place) + 1.5} y={4} width={step - 3} height={STRIP_HEIGHT - 8} rx={5} />
            <text class="event-name" x={x(place + 0.5)} y={STRIP_HEIGHT / 2}>
              {fitted(text, step - 8)}
            </text>
          </g>
        );
      })}
    </g>
  );
}

export const orderColumnOf = ({ map, frame }: Subject): FrameColumn | undefined =>
  frame.columns.find(({ name }) => name === map.orderBy[0]);

/** To a whole number with one significant digit, or five after it. */
function roundUp(value: number): number {
  const unit = Math.max(1, 10 ** Math.floor(Math.log10(value)) / 2);
  return Math.ceil(value / unit) * unit;
}

/** The rows stand evenly apart, as the pattern sees them, and are named by their sort key. */
export function Axis({ subject, geometry }: { subject: Subject; geometry: Geometry }) {
  const { map, partition } = subject;
  const order = orderColumnOf(subject);
  const fullText = (place: number): string =>
    order
      ? (cellAt(order, map.rowAt[place] as number) ?? 'NULL')
      : String(place - rangeOfPartition(map, partition).from + 1);
  const [first, last] = [fullText(geometry.from), fullText(geometry.to - 1)];
  const isOneDay = order?.type === 'timestamp' && first.slice(0, 10) === last.slice(0, 10);
  const textAt = (place: number): string =>
    isOneDay ? fullText(place).replace(/^\S+ (\d\d:\d\d)(:00$)?/, '$1') : fullText(place);

  const samples = placesOf(geometry, Math.ceil((geometry.to - geometry.from) / 20));
  const width = Math.min(Math.max(...samples.map((place) => textAt(place).length)), 24) * CHARACTER_WIDTH;
  const stride = roundUp((width + (geometry.step > width + 6 ? 6 : 28)) / geometry.step);
  const fits = (place: number): boolean =>
    geometry.x(place + 0.5) >= width / 2 && geometry.x(place + 0.5) <= geometry.width - width / 2;
  return (
    <g>
      {placesOf(geometry, stride)
        .filter(fits)
        .map((place) => (
          <text key={place} class="tick" x={geometry.x(place + 0.5)} y={geometry.height - 10}>
            {fitted(textAt(place), width + 1)}
          </text>
        ))}
    </g>
  );
}
