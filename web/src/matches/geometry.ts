// Where a chart draws things.
import type { Frame, FrameColumn } from '../session/frame.js';
import type { MatchMap } from '../session/match-map.js';
import { clamp } from '../ui/clamp.js';
import type { Range } from './lookup.js';

export const LANE_HEIGHT = 22;
export const AXIS_HEIGHT = 22;
export const PLOT_PADDING = 10;
export const CHARACTER_WIDTH = 6.7;

/** One partition, and the column to show of it. */
export interface Subject {
  map: MatchMap;
  frame: Frame;
  partition: number;
  column?: FrameColumn;
}

export interface Geometry extends Range {
  width: number;
  height: number;
  left: number;
  /** Pixels for each row. */
  step: number;
  plotHeight: number;
  /** The left edge of a place. */
  x(place: number): number;
  placeAt(x: number): number;
  laneTop(lane: number): number;
}

const leftOf = ({ column }: Subject): number => (column?.numbers ? 54 : 8);

export function geometryOf(subject: Subject, range: Range, width: number, plotHeight: number): Geometry {
  const left = leftOf(subject);
  const step = Math.max(width - left - 8, 1) / (range.to - range.from);
  const laneTop = (lane: number): number => plotHeight + 2 + lane * LANE_HEIGHT;
  return {
    ...range,
    width,
    height: laneTop(subject.map.laneCounts[subject.partition] ?? 0) + AXIS_HEIGHT,
    left,
    step,
    plotHeight,
    x: (place) => Math.round((left + (place - range.from) * step) * 10) / 10,
    placeAt: (x) => clamp(Math.floor(range.from + (x - left) / step), range.from, range.to - 1),
    laneTop,
  };
}

export const placesOf = ({ from, to }: Geometry, stride: number): number[] =>
  Array.from({ length: Math.ceil((to - from) / stride) }, (_, index) => from + index * stride);

/** About `size` places around `centre`, inside `whole`. */
export function rangeAround(centre: number, size: number, whole: Range): Range {
  const length = Math.min(Math.max(Math.round(size), 3), whole.to - whole.from);
  const from = clamp(Math.round(centre - length / 2), whole.from, whole.to - length);
  return { from, to: from + length };
}

export const box = (x: number, y: number, width: number, height: number): string =>
  `M${x} ${y}h${width}v${height}h${-width}z`;

/** As much of the text as fits. */
export function fitted(text: string, width: number): string {
  const room = Math.floor(width / CHARACTER_WIDTH);
  if (text.length <= room) return text;
  return room < 4
    ? [...text].slice(0, Math.max(room, 0)).join('').slice(0, 1)
    : `${[...text].slice(0, room - 1).join('')}…`;
}

/** Gathers many shapes into one path for each variable. */
export class Paths extends Map<number, string> {
  add(variable: number, path: string): void {
    this.set(variable, (this.get(variable) ?? '') + path);
  }
}
