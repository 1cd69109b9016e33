// A column that is not numeric, as a row of events.
import { cellAt } from '../session/frame.js';
import { colourOf } from '../ui/variable.js';
import { box, fitted, type Geometry, placesOf, type Subject } from './geometry.js';
import { labelAt, shownMatchAt } from './lookup.js';

export const STRIP_HEIGHT = 36;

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
