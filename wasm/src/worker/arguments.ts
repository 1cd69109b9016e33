// Turns a method's arguments into a call that can cross to the worker.
import { inputError } from '../errors.js';
import { aggregateRules, checkOptions, functionRules } from '../options.js';
import { cloneable, isRecord, sourceOf } from '../source.js';
import { Table } from '../table.js';
import { indexable } from '../values.js';
import type { Connection } from './connection.js';
import type { Handle, Place, Request } from './protocol.js';
import type { Call } from './session.js';
import { foreignTable, WorkerTable } from './table.js';

/** What an argument is, which says how it travels. */
export type Role = 'value' | 'rows' | 'data' | 'tables' | 'options';

/** Rows travel as columns, which clone several times faster. */
function portable(data: unknown, label: string): unknown {
  if (data instanceof Table) throw foreignTable(label);
  if (!Array.isArray(data)) return cloneable(data);
  const columns = sourceOf(data, label).columns();
  return columns.size === 0
    ? data
    : Object.fromEntries(Array.from(columns, ([name, values]) => [name, indexable(values())]));
}

/** A stream's rows stay rows, for `onLate`. They are checked here, since a clone makes any object a plain one. */
function pushable(data: unknown): unknown {
  if (data instanceof Table || data instanceof WorkerTable)
    throw inputError('invalid_argument', 'a stream takes rows, not a Table', 'push the data that it was made of');
  if (Array.isArray(data)) sourceOf(data, 'the pushed data').columns();
  return cloneable(data);
}

/** What does not fit its role is sent as it is, for the engine to refuse in its own words. */
export function callOf(connection: Connection, target: Handle, method: string, given: [Role, unknown][]): Call {
  const tables: NonNullable<Request['tables']> = [];
  const callbacks: NonNullable<Request['callbacks']> = [];
  const recipes: Request[] = [];
  const call: Partial<Call> = { recipes };

  const data = (value: unknown, place: Place, name = '*'): unknown => {
    const label = name === '*' ? 'the table' : `table \`${name}\``;
    // A translation depends on whether a dotted name is one key or leads into objects, which columns would not show.
    if (method === 'translate' && Array.isArray(value)) return value;
    if (!(value instanceof WorkerTable)) return portable(value, label);
    const recipe = value.recipeFor(connection, label);
    recipes.push(recipe);
    tables.push({ place, handle: recipe.keepAs as Handle });
    return null;
  };

  const named = (value: unknown, place: Place): unknown => {
    if (value instanceof WorkerTable || value instanceof Table)
      throw inputError(
        'invalid_argument',
        'the tables must be given by name, not as a Table',
        'write `{ orders: data }`',
      );
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, table]) => [name, data(table, [...place, name], name)]),
    );
  };

  const options = (value: unknown, place: Place): unknown => {
    if (!isRecord(value)) return value;
    const { signal, ...others } = value;
    if (signal !== undefined && !(signal instanceof AbortSignal))
      throw inputError('invalid_option', '`signal` must be an AbortSignal');
    call.signal = signal;
    call.callbacks = { ...others } as Call['callbacks'];
    for (const name of Object.keys(others).filter((key) => typeof others[key] === 'function')) {
      callbacks.push([...place, name]);
      others[name] = null;
    }
    return others.tables ? { ...others, tables: named(others.tables, [...place, 'tables']) } : others;
  };

  const converters = { value: (value: unknown) => value, rows: pushable, data, tables: named, options };
  const args = given.map(([role, value], index) => converters[role](value, [index]));
  return { ...call, request: { target, method, args, tables, callbacks } };
}

/** A method's text, as in `call(x) {…}`, is an expression only inside an object. */
function expressionOf(callable: unknown): string {
  const text = String(callable);
  return /^(?!function\b)[\w$]+\s*\(/.test(text) ? `Object.values({ ${text} })[0]` : text;
}

/** The worker imports a definition's functions: from the user's module, or from one made of their text. */
export function definitionOf(method: 'defineFunction' | 'defineAggregate', name: string, spec: object): Request {
  if (spec instanceof URL) return { target: 0, method, args: [name, spec.href, {}] };
  checkOptions(spec, method === 'defineFunction' ? functionRules : aggregateRules, 'the definition');
  const entries = Object.entries(spec);
  const members = entries
    .filter(([, value]) => typeof value === 'function')
    .map(([key, value]) => `${key}: ${expressionOf(value)}`);
  const url = `data:text/javascript,${encodeURIComponent(`export default { ${members.join(', ')} };`)}`;
  const fields = Object.fromEntries(entries.filter(([, value]) => typeof value !== 'function'));
  return { target: 0, method, args: [name, url, structuredClone(fields)] };
}
