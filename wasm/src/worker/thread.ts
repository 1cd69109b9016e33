// The script that a worker runs: one engine, driven by requests. It gets its binary compiled, so that it is small and a
// replacement starts quickly.
import { Engine } from '../engine.js';
import { inputError, RowrexError } from '../errors.js';
import { instantiate } from '../instantiate.js';
import { Table } from '../table.js';
import type { EngineOptions } from '../types.js';
import {
  type Handle,
  type Packed,
  type Place,
  pack,
  type Reply,
  type Request,
  type TableShape,
  workerFailed,
} from './protocol.js';

type Members = Record<string, unknown>;

const objects = new Map<Handle, unknown>();
const send = (reply: Reply): void => self.postMessage(reply);

/** The object that has the place's last key. */
const holderOf = (root: unknown, place: Place): Members =>
  place.slice(0, -1).reduce((object, key) => object[key] as Members, root as Members);

function put(args: unknown[], place: Place, value: unknown): void {
  holderOf(args, place)[place.at(-1) as string] = value;
}

async function importDefinition(name: string, url: string): Promise<object> {
  const exports = await import(/* webpackIgnore: true */ /* @vite-ignore */ url).catch((error: unknown) => {
    throw inputError(
      'invalid_function',
      `the worker could not load \`${name}\`: ${error}`,
      url.startsWith('data:') ? 'export its definition from a module, and pass the URL of that' : undefined,
    );
  });
  const definition = exports[name] ?? exports.default;
  if (definition === undefined) throw inputError('invalid_function', `${url} exports no \`${name}\``);
  return definition;
}

async function argumentsOf({ method, args, tables = [], callbacks = [] }: Request): Promise<unknown[]> {
  if (method.startsWith('define')) {
    const [name, url, fields] = args as [string, string, object];
    return [name, { ...fields, ...(await importDefinition(name, url)) }];
  }
  for (const { place, handle } of tables) put(args, place, objects.get(handle));
  for (const place of callbacks)
    put(args, place, (...given: unknown[]) =>
      send({ kind: 'callback', name: `${place.at(-1)}`, args: given.map(pack) }),
    );
  return args;
}

async function perform(request: Request): Promise<unknown> {
  const { target, method, keepAs } = request;
  if (method === 'start') {
    const [compiled, options] = request.args as [WebAssembly.Module, EngineOptions];
    return void objects.set(0, new Engine(await instantiate(compiled), options));
  }
  if (method === 'release') {
    (objects.get(target) as { dispose?(): void } | undefined)?.dispose?.();
    return void objects.delete(target);
  }
  const path = method.split('.');
  const owner = holderOf(objects.get(target), path);
  const value = (owner[path.at(-1) as string] as (...args: unknown[]) => unknown)(...(await argumentsOf(request)));
  if (method === 'prepare') return undefined; // the engine's cache holds what was prepared
  if (keepAs === undefined) return value;
  objects.set(keepAs, value);
  return value instanceof Table ? ({ numRows: value.numRows, columns: value.columns } satisfies TableShape) : undefined;
}

self.addEventListener('message', async (event) => {
  const { data } = event as MessageEvent<Request>;
  const value: Packed = pack(
    await perform(data).catch((error: unknown) => (error instanceof RowrexError ? error : workerFailed(error))),
  );
  try {
    send({ kind: 'done', value });
  } catch (problem) {
    // A user's function may throw what cannot be cloned.
    send({ kind: 'done', value: 'error' in value ? { error: value.error } : pack(workerFailed(problem)) });
  }
});
send({ kind: 'ready' });
