import type { Frame, FrameColumn } from '../session/frame.js';
import type { MatchMap } from '../session/match-map.js';

/** What the conditions read tells most about the matches. The axis shows the order already. */
export function columnToShow({ reads, orderBy, keyNames }: MatchMap, { columns }: Frame): FrameColumn | undefined {
  const others = columns.filter(({ name }) => !orderBy.includes(name) && !keyNames.includes(name));
  const read = reads.flatMap((wanted) => others.filter(({ name }) => name === wanted));
  return read[0] ?? others.find(({ numbers }) => numbers) ?? others[0] ?? columns[0];
}
