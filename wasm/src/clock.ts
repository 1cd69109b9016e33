// The deadline of the query that is calling a built-in function. The core keeps it; see src/core/deadline.h.

/** The host points this at its engine before each call. */
export const clock = { millisecondsLeft: (): number => Infinity };

/** Gives up once the time is over. The core then reports the timeout. */
export function checkTime(): void {
  if (clock.millisecondsLeft() < 0) throw new RangeError('the time is over');
}
