import type { Diagnostic } from 'rowrex/worker';

/** Failures cross between threads as values, since cloning an error drops its code and span. */
export type Outcome<T> = { value: T; problem?: undefined } | { value?: undefined; problem: Diagnostic };

function problemOf(error: unknown): Diagnostic {
  if (!(error instanceof Error)) return { code: 'failed', message: String(error) };
  const { code = 'failed', line, column, span, excerpt } = error as Partial<Diagnostic>;
  // The page shows the place in the text itself.
  const place = `\nat line ${line}, column ${column}:\n${excerpt}`;
  const message = error.message.endsWith(place) ? error.message.slice(0, -place.length) : error.message;
  return { code: String(code), message, line, column, span };
}

export async function attempt<T>(action: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await action() };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}
