import { Exceptions } from './boundary.js';
import { builtIns } from './built-ins.js';
import { answer, type Catalog } from './catalog.js';
import { clock } from './clock.js';
import { isDate } from './encode.js';
import { describeValue } from './errors.js';
import { textAt } from './memory.js';
import type { HostCall, Module } from './module.js';
import type { AggregateSpec, FunctionSpec } from './types.js';

/** Leaves only what the core can read. */
function toCore(value: unknown): unknown {
  if (value === undefined || value === null) return null;
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (typeof value === 'string' && value.isWellFormed()) return value;
  if (typeof value === 'bigint' && BigInt.asIntN(64, value) === value) return value;
  if (isDate(value) && !Number.isNaN(value.getTime())) return new Date(value);
  if (Array.isArray(value)) return Array.from(value, toCore);
  throw new TypeError(`its result, ${describeValue(value)}, is no SQL value`);
}

/** What belongs to one running query, or to one stream. A user's function may run another inside it. */
export class Run {
  readonly exceptions = new Exceptions();
  aggregateStates: Map<unknown, unknown> | undefined;

  constructor(readonly catalog?: Catalog) {}
}

/** Runs the JavaScript functions that a query calls, and answers its questions about the data. */
export class Host {
  readonly #definitions = new Map<string, FunctionSpec | AggregateSpec>();
  readonly #runs: Run[] = [];

  constructor(private readonly module: Module) {
    module.answer = (question, name, length, other, otherLength) => {
      const { catalog, exceptions } = this.#runs.at(-1) as Run;
      try {
        return answer(
          module,
          catalog as Catalog,
          question,
          textAt(module, name, length),
          textAt(module, other, otherLength),
        );
      } catch (exception) {
        module.thrown = exceptions.hold(exception, 'reading the data');
        return 0;
      }
    };
  }

  define(name: string, spec: FunctionSpec | AggregateSpec): void {
    this.#definitions.set(name, spec);
  }

  /** Any call into the core that may call back goes through here. */
  during<T>(action: (exceptions: Exceptions) => T, run = new Run()): T {
    this.#runs.push(run);
    try {
      return action(run.exceptions);
    } finally {
      this.#runs.pop();
    }
  }

  readonly call: HostCall = (callee, name, args) => {
    const run = this.#runs.at(-1) as Run;
    clock.millisecondsLeft = this.module.millisecondsLeft;
    try {
      if (callee === 0) return toCore(builtIns[name]?.(...args));
      const spec = this.#definitions.get(name);
      return toCore(callee === 1 ? (spec as FunctionSpec).call(...args) : advance(spec as AggregateSpec, run, args));
    } catch (exception) {
      return run.exceptions.hold(exception, `\`${name}\``);
    }
  };
}

/** Feeds an aggregate its new rows, which come as one array for each argument. */
function advance(spec: AggregateSpec, run: Run, [id, startOver, rows, ...columns]: unknown[]): unknown {
  run.aggregateStates ??= new Map();
  let state = startOver ? spec.init() : run.aggregateStates.get(id);
  for (let row = 0; row < (rows as number); row++)
    state = spec.step(state, ...columns.map((column) => (column as unknown[])[row]));
  run.aggregateStates.set(id, state);
  return spec.result ? spec.result(state) : state;
}
