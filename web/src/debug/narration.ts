import type { TraceStep } from 'rowrex/worker';

export type Tone = 'success' | 'error' | 'warning';

export const outcomes: Record<
  TraceStep['outcome'],
  { title: string; tone: Tone; tell(row: string, variable: string): string }
> = {
  taken: {
    title: 'taken',
    tone: 'success',
    tell: (row, variable) => `${row} satisfies ${variable}, and joins the attempt.`,
  },
  failed: { title: 'failed', tone: 'error', tell: (row, variable) => `${row} does not satisfy ${variable}.` },
  pruned: {
    title: 'pruned',
    tone: 'warning',
    tell: (row, variable) => `${row} satisfies ${variable}, but the backward pass knows that no match lies this way.`,
  },
  remembered: {
    title: 'known to fail',
    tone: 'warning',
    tell: (row, variable) => `${row} satisfies ${variable}, but the search has failed from here before.`,
  },
  backtrack: {
    title: 'backtrack',
    tone: 'warning',
    tell: (row, variable) => `${row} is given back, since nothing can follow it as ${variable}.`,
  },
  within: { title: 'too late', tone: 'error', tell: (row) => `${row} lies beyond the bound of \`WITHIN\`.` },
  partitionEnd: {
    title: 'no more rows',
    tone: 'error',
    tell: (_, variable) => `The partition has no further row for ${variable}.`,
  },
  frameEnd: {
    title: 'frame ends',
    tone: 'error',
    tell: (_, variable) => `The window’s frame has no further row for ${variable}.`,
  },
  anchor: { title: 'anchor', tone: 'error', tell: () => 'The anchor does not hold here.' },
  accept: { title: 'accept', tone: 'success', tell: () => 'The pattern is complete.' },
};

export const narrate = ({ outcome, inputRow, variable }: TraceStep): string =>
  outcomes[outcome].tell(
    inputRow === null ? 'The next row' : `Row ${inputRow}`,
    variable === null ? 'the pattern' : `\`${variable}\``,
  );

/** The rows that the attempt holds after a step, with their variables. */
export function heldAfter(steps: TraceStep[], index: number): Map<number, string> {
  const held: [number, string][] = [];
  for (const { outcome, inputRow, variable, depth } of steps.slice(0, index + 1)) {
    if (outcome === 'taken') held[depth - 1] = [inputRow as number, variable as string];
    held.length = Math.min(held.length, depth);
  }
  return new Map(held);
}
