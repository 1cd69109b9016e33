// Which rows of a long table are in view. The table stays put while its container scrolls, and is filled anew.
import type { RefObject } from 'preact';
import { useState } from 'preact/hooks';
import { clamp } from '../ui/clamp.js';
import { useSize } from '../ui/use-size.js';

const ROW_HEIGHT = 26;
const HEADER_HEIGHT = 44;
/** Browsers limit an element's height, so beyond this a pixel of scrolling passes more rows. */
const MOST_SCROLL = 8_000_000;

export function useRowWindow(scroller: RefObject<HTMLElement | null>, numRows: number) {
  const { height } = useSize(scroller);
  const [wanted, setWanted] = useState(0);
  const fitting = Math.max(1, Math.floor((height - HEADER_HEIGHT) / ROW_HEIGHT));
  const lastFirst = Math.max(0, numRows - fitting);
  const scrollRange = Math.min(lastFirst * ROW_HEIGHT, MOST_SCROLL);
  const first = Math.min(wanted, lastFirst);
  const rowAtScroll = (top: number): number => Math.round((top / (scrollRange || 1)) * lastFirst);

  function scrollTo(row: number): void {
    const target = clamp(row, 0, lastFirst);
    setWanted(target);
    if (scroller.current) scroller.current.scrollTop = (target / (lastFirst || 1)) * scrollRange;
  }

  return {
    height,
    scrollRange,
    fitting,
    rows: Array.from({ length: Math.min(fitting + 1, numRows - first) }, (_, index) => first + index),
    onScroll: (): void => setWanted(rowAtScroll(scroller.current?.scrollTop ?? 0)),
    /** Scrolls as little as brings the row into view. */
    reveal(row: number): void {
      if (row < first || row >= first + fitting) scrollTo(row < first ? row : row - fitting + 1);
    },
    /** Brings the row near the top, unless it is in view with some rows after it. */
    lead(row: number): void {
      if (height > 0 && (row < first || row > first + fitting * 0.6)) scrollTo(row - (fitting > 3 ? 1 : 0));
    },
  };
}
