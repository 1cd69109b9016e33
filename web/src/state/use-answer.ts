import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Diagnostic } from 'rowrex/worker';
import type { Outcome } from '../session/outcome.js';
import { Latest } from './latest.js';
import { status } from './run.js';

export interface Answer<T> {
  /** The last that succeeded, which stays through a problem so that typing does not blank the view. */
  value?: T;
  problem?: Diagnostic;
  isPending: boolean;
}

/** Ending an outdated run also ends the calls that wait behind it. */
const wasInTheWay = ({ problem }: Outcome<unknown>): boolean =>
  problem?.code === 'aborted' && status.peek().kind !== 'cancelled';

/** Asks a worker again whenever one of the inputs changes. */
export function useAnswer<T>(ask: () => Promise<Outcome<T>>, inputs: unknown[]): Answer<T> {
  const jobs = useMemo(() => new Latest(), []);
  const question = useMemo(() => ({ ask }), inputs);
  const [state, setState] = useState<Omit<Answer<T>, 'isPending'> & { question?: object }>({});
  useLayoutEffect(() => {
    let isWanted = true;
    void jobs.request(async () => {
      while (isWanted) {
        const outcome = await question.ask();
        if (!isWanted || wasInTheWay(outcome)) continue;
        return setState(({ value }) => ({ question, ...outcome, ...(outcome.problem && { value }) }));
      }
    });
    return () => {
      isWanted = false;
    };
  }, [jobs, question]);
  return { value: state.value, problem: state.problem, isPending: state.question !== question };
}
