// Reads the work's tables into the engine, and keeps them while they stay the same.
import { readTable } from 'rowrex/io';
import type { Diagnostic, WorkerEngine, WorkerTable, WorkerTables } from 'rowrex/worker';
import { datasets } from '../examples/datasets.js';
import { fromBase64 } from '../work/base64.js';
import type { TableSpec } from '../work/work.js';
import { type Frame, frameOf } from './frame.js';
import { attempt, type Outcome } from './outcome.js';

/** `file` is the content of a source of that kind, if this browser has it. */
export type TableRequest = TableSpec & { file?: Blob };

export interface ShownTable {
  frame: Frame;
  /** Why columns have no type. They are shown as text, and fail a query that reads them. */
  unreadable: Diagnostic[];
}

type Data = Parameters<WorkerEngine['table']>[0];

export async function fetchDataset(url: string): Promise<Blob> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the example's data did not load (status ${response.status})`);
  return response.blob();
}

async function dataOf({ name, source, read, file }: TableRequest): Promise<Data> {
  const { dateOrder: _, ...fileOptions } = { ...read, name: 'fileName' in source ? source.fileName : name };
  switch (source.kind) {
    case 'text':
      return readTable(new TextEncoder().encode(source.text), fileOptions);
    case 'bytes':
      return readTable(fromBase64(source.base64), fileOptions);
    case 'file':
      if (!file) throw new Error(`\`${source.fileName}\` is not in this browser; open the file to go on`);
      return readTable(file, fileOptions);
    case 'dataset': {
      const dataset = datasets.get(source.id);
      if (!dataset) throw new Error(`this playground has no data set \`${source.id}\`; a newer one may`);
      return 'url' in dataset ? readTable(await fetchDataset(dataset.url), fileOptions) : dataset.generate();
    }
  }
}

const MOST_EXPLAINED_COLUMNS = 3;

async function show(engine: WorkerEngine, table: WorkerTable, data: Data, spec: TableSpec): Promise<ShownTable> {
  if (table.columns.length === 0) return { frame: { numRows: table.numRows, columns: [] }, unreadable: [] };
  const all = await attempt(() => engine.query('SELECT * FROM t', { t: table }));
  if (all.value) return { frame: frameOf(all.value), unreadable: [] };

  const untyped = table.columns.filter(({ type }) => type === 'unknown').map(({ name }) => name);
  const types = { ...spec.types, ...Object.fromEntries(untyped.map((name) => [name, 'varchar'])) };
  const frame = frameOf(await engine.query('SELECT * FROM t', { t: data }, { types, dateOrder: spec.read.dateOrder }));
  for (const column of frame.columns) if (untyped.includes(column.name)) column.type = 'unknown';
  const unreadable: Diagnostic[] = [];
  for (const name of untyped) {
    const { problem } = await attempt(() =>
      engine.query(`SELECT "${name.replaceAll('"', '""')}" FROM t`, { t: table }),
    );
    if (problem && unreadable.push(problem) === MOST_EXPLAINED_COLUMNS) break;
  }
  return { frame, unreadable };
}

const identityOf = ({ source, types, read }: TableSpec): string => JSON.stringify([source, types, read]);

export class TableStore {
  #kept = new Map<string, { table: WorkerTable; shown: ShownTable }>();
  /** A lone table answers to any name, so that a dropped file works with the query that is there. */
  tables: WorkerTables = {};

  async load(engine: WorkerEngine, requests: TableRequest[]): Promise<Outcome<ShownTable>[]> {
    const identities = requests.map(identityOf);
    for (const [identity, { table }] of this.#kept) {
      if (identities.includes(identity)) continue;
      table.dispose();
      this.#kept.delete(identity);
    }
    const outcomes: Outcome<ShownTable>[] = [];
    for (const request of requests) outcomes.push(await attempt(() => this.#read(engine, request)));
    const named = requests.flatMap(({ name }, index) => {
      const kept = this.#kept.get(identities[index] as string);
      return kept ? [[requests.length === 1 ? '*' : name, kept.table] as const] : [];
    });
    this.tables = Object.fromEntries(named);
    return outcomes;
  }

  async #read(engine: WorkerEngine, request: TableRequest): Promise<ShownTable> {
    const identity = identityOf(request);
    let kept = this.#kept.get(identity);
    if (!kept) {
      const data = await dataOf(request);
      const table = await engine.table(data, { types: request.types, dateOrder: request.read.dateOrder });
      kept = { table, shown: await show(engine, table, data, request) };
      this.#kept.set(identity, kept);
    }
    return kept.shown;
  }
}
