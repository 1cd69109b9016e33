// Work is saved in localStorage, which is written at once and so survives a closed tab. Large files go in IndexedDB.
import { createStore, delMany, get, keys, set, type UseStore } from 'idb-keyval';
import { checkVersion, readWork, VERSION, type Work } from './work.js';

/** `previous` is the user's own work that an example or a link has replaced. */
export type Slot = 'work' | 'previous';

function storedText(slot: Slot): string | null {
  try {
    return localStorage.getItem(`rowrex.${slot}`);
  } catch {
    return null; // storage is switched off, which saving will report
  }
}

export function loadWork(slot: Slot): Work | undefined {
  const text = storedText(slot);
  if (text === null) return undefined;
  const { version, work } = JSON.parse(text);
  checkVersion(version);
  return readWork(work);
}

export function saveWork(slot: Slot, work: Work | undefined): void {
  if (work) localStorage.setItem(`rowrex.${slot}`, JSON.stringify({ version: VERSION, work }));
  else localStorage.removeItem(`rowrex.${slot}`);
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

export async function forgetFilesExcept(works: (Work | undefined)[]): Promise<void> {
  const used = works.flatMap((work) => work?.tables ?? []).map(({ source }) => source.kind === 'file' && source.key);
  const unused = (await keys<string>(files())).filter((key) => !used.includes(key) && !dropped.has(key));
  await delMany(unused, files());
}
