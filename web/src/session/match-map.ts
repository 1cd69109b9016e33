// Where the matches lie. A *place* counts the clause's input rows in their order, one partition after the other.
import type { Match, Partitions } from 'rowrex/worker';
import { type Frame, type FrameColumn, packFrame, packTexts, spell, type Texts } from './frame.js';

export interface MatchMap {
  /** The table that rows index, or else the clause's own input. */
  source: string | Frame;
  orderBy: string[];
  /** The columns that conditions read, and those that partition. */
  reads: string[];
  keyNames: string[];
  variables: string[];
  rowAt: Uint32Array;
  /** By row. -1 where the clause did not get it. */
  placeOf: Int32Array;
  /** By place: the last match to start at or before it that holds it, or -1. */
  matchAt: Int32Array;

  // By partition. `bounds` and `firstMatches` have one entry more.
  titles: Texts;
  bounds: Uint32Array;
  firstMatches: Uint32Array;
  laneCounts: Uint32Array;

  // By match, leaving out the empty ones.
  starts: Uint32Array;
  lengths: Uint32Array;
  numbers: Uint32Array;
  lanes: Uint32Array;
  /** Where its rows' variables begin in `labels`. */
  labelStarts: Uint32Array;
  labels: Uint16Array;
  emptyMatches: number;
  /** By result row: its match, or -1. Absent where the query reorders or drops what the clause gives. */
  matchOfResult?: Int32Array;
}

function placesOf({ partitions }: Partitions): Pick<MatchMap, 'rowAt' | 'placeOf' | 'bounds'> {
  const bounds = new Uint32Array(partitions.length + 1);
  for (const [index, { rows }] of partitions.entries()) bounds[index + 1] = (bounds[index] as number) + rows.length;
  const rowAt = new Uint32Array(bounds.at(-1) as number);
  for (const [index, { rows }] of partitions.entries()) rowAt.set(rows, bounds[index]);
  let lastRow = 0;
  for (let place = 0; place < rowAt.length; place++) lastRow = Math.max(lastRow, rowAt[place] as number);
  const placeOf = new Int32Array(lastRow + 1).fill(-1);
  for (let place = 0; place < rowAt.length; place++) {
    const row = rowAt[place] as number;
    if (placeOf[row] !== -1)
      throw new Error('an earlier clause repeats rows, so the matches have no one place among them');
    placeOf[row] = place;
  }
  return { rowAt, placeOf, bounds };
}

const MOST_LANES = 6;

/** A match takes the first lane that is free where it starts. Past the last lane, matches share. */
function assignLanes({ starts, lengths, lanes, firstMatches, laneCounts, bounds }: MatchMap): void {
  let match = 0;
  for (let partition = 0; partition < laneCounts.length; partition++) {
    const ends: number[] = [];
    for (; match < starts.length && (starts[match] as number) < (bounds[partition + 1] as number); match++) {
      const start = starts[match] as number;
      let lane = ends.findIndex((end) => end <= start);
      if (lane < 0) lane = ends.length < MOST_LANES ? ends.length : ends.indexOf(Math.min(...ends));
      ends[lane] = start + (lengths[match] as number);
      lanes[match] = lane;
    }
    laneCounts[partition] = ends.length;
    firstMatches[partition + 1] = match;
  }
}

function keysFirst({ numRows, columns }: Frame, keys: string[]): Frame {
  const rank = ({ name }: FrameColumn): number => (keys.includes(name) ? keys.indexOf(name) : keys.length);
  return { numRows, columns: columns.toSorted((a, b) => rank(a) - rank(b)) };
}

export function mapMatches(searched: Partitions, all: Match[], knownVariables: string[], resultRows: number): MatchMap {
  const matches = all.filter(({ rows }) => rows.length > 0);
  const { partitions } = searched;
  const keyNames = Object.keys(partitions[0]?.key ?? {});
  const places = placesOf(searched);
  const byMatch = (): Uint32Array => new Uint32Array(matches.length);
  const map: MatchMap = {
    ...places,
    source: searched.input
      ? keysFirst(packFrame(searched.input), [...keyNames, ...searched.orderBy])
      : (searched.table as string),
    orderBy: searched.orderBy,
    reads: searched.conditionColumns,
    keyNames,
    variables: [],
    matchAt: new Int32Array(places.rowAt.length).fill(-1),
    titles: packTexts(partitions.map(({ key }) => Object.values(key).map(spell).join(', '))),
    firstMatches: new Uint32Array(partitions.length + 1),
    laneCounts: new Uint32Array(partitions.length),
    starts: byMatch(),
    lengths: byMatch(),
    numbers: byMatch(),
    lanes: byMatch(),
    labelStarts: byMatch(),
    labels: new Uint16Array(matches.reduce((sum, { rows }) => sum + rows.length, 0)),
    emptyMatches: all.length - matches.length,
    matchOfResult: matchesOfResult(searched, all, resultRows),
  };
  const codes = new Map(knownVariables.map((variable, code) => [variable, code]));
  let labelCount = 0;
  for (const [match, { rows, labels, matchNumber }] of matches.entries()) {
    const start = map.placeOf[rows[0] as number] as number;
    map.starts[match] = start;
    map.lengths[match] = rows.length;
    map.numbers[match] = matchNumber;
    map.labelStarts[match] = labelCount;
    map.matchAt.fill(match, start, start + rows.length);
    for (const label of labels) {
      if (!codes.has(label)) codes.set(label, codes.size);
      map.labels[labelCount++] = codes.get(label) as number;
    }
  }
  map.variables = [...codes.keys()];
  assignLanes(map);
  return map;
}

/** Links result rows to matches where there is one for each match, or one for each of their rows. */
function matchesOfResult({ resultRows }: Partitions, all: Match[], numRows: number): Int32Array | undefined {
  if (resultRows === null || resultRows === 'allWithUnmatched') return undefined;
  const leastRows = resultRows === 'all' ? 1 : 0;
  const counts = all.map(({ rows }) => (resultRows === 'one' ? 1 : Math.max(rows.length, leastRows)));
  // Excluded rows and attempts that timed out break the correspondence.
  if (counts.reduce((sum, count) => sum + count, 0) !== numRows) return undefined;
  const linked = new Int32Array(numRows);
  let [row, match] = [0, 0];
  for (const [index, { rows }] of all.entries()) {
    const end = row + (counts[index] as number);
    linked.fill(rows.length > 0 ? match++ : -1, row, end);
    row = end;
  }
  return linked;
}
