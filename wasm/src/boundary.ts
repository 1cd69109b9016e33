import { RowrexError } from './errors.js';
import type { Address, Module, Outcome, Thrown } from './module.js';

/** The exceptions of one query's callbacks, held back so that none unwinds through WebAssembly. */
export class Exceptions {
  readonly #caught: unknown[] = [];

  hold(exception: unknown, culprit: string): Thrown {
    const reason = exception instanceof Error || typeof exception !== 'object' ? String(exception) : 'an object';
    return { thrown: this.#caught.push(exception) - 1, message: `${culprit} threw ${reason}`.toWellFormed() };
  }

  guard<T>(culprit: string, action: () => T): T | Thrown {
    try {
      return action();
    } catch (exception) {
      return this.hold(exception, culprit);
    }
  }

  clear(): void {
    if (this.#caught.length > 0) this.#caught.length = 0;
  }

  at(index: number): unknown {
    return this.#caught[index];
  }
}

export function unwrap<T>(outcome: Outcome<T>, exceptions?: Exceptions): T {
  if (outcome.error === undefined) return outcome.value;
  const { cause, ...details } = JSON.parse(outcome.error);
  if (cause === undefined) throw new RowrexError(details);
  const exception = exceptions?.at(cause);
  // One without a place in the query comes from reading the data, and says all there is to say.
  throw exception instanceof RowrexError && !details.span ? exception : new RowrexError(details, { cause: exception });
}

/** WebAssembly gives an address past 2 GiB as a negative number. */
export function orThrow(module: Module, address: Address, exceptions?: Exceptions): Address {
  return address !== 0 ? address >>> 0 : unwrap<never>(module.takeFailure(), exceptions);
}
