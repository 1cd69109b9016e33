// Work is saved in localStorage, which is written at once and so survives a closed tab. Large files go in IndexedDB.
import { createStore, delMany, get, keys, set, type UseStore } from 'idb-keyval';
import { checkVersion, readWork, VERSION, type Work } from './work.js';

const WORK = 'rowrex.work';
export const EARLIER = 'rowrex.earlier';

function stored(key: string, storage: 'localStorage' | 'sessionStorage'): Record<string, unknown> | undefined {
  let text: string | null = null;
  try {
    text = window[storage].getItem(key);
  } catch {
    // Storage is switched off, which saving will report.
  }
  if (text === null) return undefined;
  const record = JSON.parse(text);
  checkVersion(record.version);
  return record;
}

/** A reload brings back the tab's own copy. The shared one is read even so, lest a newer one be overwritten. */
export function loadWork(): Work | undefined {
  const [shared, own] = [stored(WORK, 'localStorage'), stored(WORK, 'sessionStorage')];
  const record = own ?? shared;
  return record && readWork(record.work);
}

export function saveWork(work: Work): void {
  const text = JSON.stringify({ version: VERSION, work });
  for (const storage of [sessionStorage, localStorage]) storage.setItem(WORK, text);
}

/** The user's own work that examples and links have replaced, newest first. All tabs share it. */
export const loadEarlier = (): Work[] => ((stored(EARLIER, 'localStorage')?.works ?? []) as unknown[]).map(readWork);

export function saveEarlier(works: Work[]): void {
  localStorage.setItem(EARLIER, JSON.stringify({ version: VERSION, works }));
}

let store: UseStore | undefined;
const files = (): UseStore => (store ??= createStore('rowrex', 'files'));
const dropped = new Map<string, Blob>();

/** The file can be used at once. `saved` tells whether it will outlast the page. */
export function keepFile(file: Blob): { key: string; saved: Promise<void> } {
  const key = crypto.getRandomValues(new Uint32Array(2)).join('-');
  dropped.set(key, file);
  const save = async (): Promise<void> => set(key, file, files());
  return { key, saved: save() };
}

export async function keptFile(key: string): Promise<Blob | undefined> {
  return dropped.get(key) ?? get<Blob>(key, files());
}

/** Each tab holds a share of a lock, so that none deletes a file that another has open. */
export async function forgetFilesExcept(works: Work[]): Promise<void> {
  const used = works.flatMap(({ tables }) => tables).map(({ source }) => source.kind === 'file' && source.key);
  const isUnused = (key: string): boolean => !used.includes(key) && !dropped.has(key);
  const forget = async (): Promise<void> => delMany((await keys<string>(files())).filter(isUnused), files());
  await Promise.all([
    navigator.locks.request('rowrex.files', { ifAvailable: true }, (lock) => lock && forget()),
    navigator.locks.request('rowrex.files', { mode: 'shared' }, () => new Promise(() => {})),
  ]);
}
