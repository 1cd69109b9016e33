// A line on a terminal's standard error that says how far long work has come.
import { harmlessLine } from './terminal.js';

const QUIET_MS = 400;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[K';

let nextDraw = performance.now() + QUIET_MS;
let isDrawn = false;

export function showStatus(activity: string, done?: number, total?: number): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb' || performance.now() < nextDraw) return;
  nextDraw = performance.now() + REDRAW_MS;
  const share = done !== undefined && total ? ` ${Math.floor((100 * done) / total)}%` : '';
  // A line that wraps could not be erased.
  const room = (process.stderr.columns || 80) - 1 - share.length;
  process.stderr.write(ERASE_LINE + harmlessLine(activity).slice(0, room) + share);
  isDrawn = true;
}

export function clearStatus(): void {
  if (isDrawn) process.stderr.write(ERASE_LINE);
  isDrawn = false;
}
