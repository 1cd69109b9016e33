import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Diagnostic } from 'rowrex/worker';
import type { Outcome } from '../session/outcome.js';
import { Latest } from './latest.js';

export interface Answer<T> {
  /** The last that succeeded, which stays through a problem so that typing does not blank the view. */
  value?: T;
  problem?: Diagnostic;
  isPending: boolean;
}

/** Asks a worker again whenever one of the inputs changes. */
export function useAnswer<T>(ask: () => Promise<Outcome<T> | undefined>, inputs: unknown[]): Answer<T> {
  const jobs = useMemo(() => new Latest(), []);
  const question = useMemo(() => ({ ask }), inputs);
  const [state, setState] = useState<Omit<Answer<T>, 'isPending'> & { question?: object }>({});
  useLayoutEffect(() => {
    void jobs.request(async (isOutdated) => {
      const outcome = await question.ask();
      if (isOutdated()) return;
      setState(({ value }) => ({ question, ...outcome, ...(outcome?.problem && { value }) }));
    });
  }, [jobs, question]);
  return { value: state.value, problem: state.problem, isPending: state.question !== question };
}
