// The matches as bars under a chart, one stretch for each run of a variable, and as bands behind it.
import { colourOf } from '../ui/variable.js';
import { box, fitted, type Geometry, LANE_HEIGHT, Paths, type Subject } from './geometry.js';
import { countUpTo, holds, labelAt, rangeOfMatch } from './lookup.js';

const BAR_HEIGHT = LANE_HEIGHT - 4;
const LEAST_WIDTH = 1.5;

interface Stretch {
  variable: number;
  x: number;
  y: number;
  width: number;
}

/** At most one for each pixel of a lane, however many rows there are. */
function stretchesOf({ map, partition }: Subject, geometry: Geometry): Stretch[] {
  const stretches: Stretch[] = [];
  const stride = Math.ceil(LEAST_WIDTH / geometry.step);
  const gap = Math.min(Math.floor(geometry.step / 4), 3);
  const drawnUpTo: number[] = [];
  const { starts, lengths, lanes } = map;
  const end = countUpTo(starts, geometry.to - 1);
  for (let match = map.firstMatches[partition] as number; match < end; match++) {
    const lane = lanes[match] as number;
    if ((starts[match] as number) + (lengths[match] as number) <= (drawnUpTo[lane] ?? 0)) continue;
    const whole = rangeOfMatch(map, match);
    const to = Math.min(whole.to, geometry.to);
    for (let from = Math.max(whole.from, geometry.from, drawnUpTo[lane] ?? 0); from < to; ) {
      const variable = labelAt(map, match, from);
      let next = from + stride;
      while (next < to && labelAt(map, match, next) === variable) next += stride;
      const x = geometry.x(from) + (from === whole.from ? gap : 0);
      const right = geometry.x(Math.min(next, geometry.to)) - (next >= whole.to ? gap : 0);
      stretches.push({ variable, x, y: geometry.laneTop(lane), width: right - x });
      drawnUpTo[lane] = from = next;
    }
  }
  return stretches;
}

export function Lanes({ subject, geometry }: { subject: Subject; geometry: Geometry }) {
  const { map, partition, column } = subject;
  const stretches = stretchesOf(subject, geometry);
  const [bars, bands] = [new Paths(), new Paths()];
  for (const { variable, x, y, width } of stretches) {
    bars.add(variable, box(x, y, width, BAR_HEIGHT));
    if (column?.numbers && map.laneCounts[partition] === 1) bands.add(variable, box(x, 0, width, y));
  }
  return (
    <g>
      {Array.from(bands, ([variable, d]) => (
        <path key={variable} class={`band ${colourOf(variable)}`} d={d} />
      ))}
      {Array.from(bars, ([variable, d]) => (
        <path key={variable} class={`lane ${colourOf(variable)}`} d={d} />
      ))}
      {stretches
        .filter(({ width }) => width >= 10)
        .map(({ variable, x, y, width }) => (
          <text key={`${x} ${y}`} class={`lane-name ${colourOf(variable)}`} x={x + width / 2} y={y + BAR_HEIGHT / 2}>
            {fitted(map.variables[variable] as string, width - 3)}
          </text>
        ))}
    </g>
  );
}

/** The match whose bar is at this place and height. */
export function matchUnder(
  { map, partition }: Subject,
  geometry: Geometry,
  place: number,
  y: number,
): number | undefined {
  const lane = Math.floor((y - geometry.laneTop(0)) / LANE_HEIGHT);
  if (lane < 0) return undefined;
  for (let match = countUpTo(map.starts, place) - 1; match >= (map.firstMatches[partition] as number); match--)
    if (map.lanes[match] === lane && holds(rangeOfMatch(map, match), place)) return match;
  return undefined;
}
