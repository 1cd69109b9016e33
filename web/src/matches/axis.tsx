import { cellAt, type FrameColumn } from '../session/frame.js';
import { CHARACTER_WIDTH, fitted, type Geometry, placesOf, type Subject } from './geometry.js';
import { rangeOfPartition } from './lookup.js';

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
