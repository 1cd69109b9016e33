// Questions to a MatchMap.
import type { MatchMap } from '../session/match-map.js';

/** How many of the ascending values lie at or below the limit. */
export function countUpTo(values: Uint32Array, limit: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((values[middle] as number) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Places from `from` up to, but not including, `to`. */
export interface Range {
  from: number;
  to: number;
}

export const partitionAt = (map: MatchMap, place: number): number => countUpTo(map.bounds, place) - 1;

export const rangeOfPartition = ({ bounds }: MatchMap, partition: number): Range => ({
  from: bounds[partition] as number,
  to: bounds[partition + 1] as number,
});

export const rangeOfMatch = ({ starts, lengths }: MatchMap, match: number): Range => ({
  from: starts[match] as number,
  to: (starts[match] as number) + (lengths[match] as number),
});

export const holds = ({ from, to }: Range, place: number): boolean => place >= from && place < to;

/** The variable that a match gives to a place inside it. */
export const labelAt = (map: MatchMap, match: number, place: number): number =>
  map.labels[(map.labelStarts[match] as number) + place - (map.starts[match] as number)] as number;

/** The match that a place is shown in: the selected one if that holds it. -1 for none. */
export const shownMatchAt = (map: MatchMap, place: number, selected: number | undefined): number =>
  selected !== undefined && holds(rangeOfMatch(map, selected), place) ? selected : (map.matchAt[place] ?? -1);
