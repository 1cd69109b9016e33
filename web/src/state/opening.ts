// Opens the work of a link or of the last visit, and keeps it saved.
import { effect, signal } from '@preact/signals';
import { openLink } from '../work/link.js';
import { EARLIER, forgetFilesExcept, loadEarlier, loadWork, saveEarlier, saveWork } from '../work/storage.js';
import { reasonOf, type Work } from '../work/work.js';
import { dismiss, notify } from './notices.js';
import { earlier, replace, work } from './work.js';

const maySave = signal(true);
/** Writing this back could undo what another tab has saved since. */
let earlierAsLoaded: Work[] | undefined;

async function followLink(): Promise<void> {
  const { hash } = location;
  if (!hash) return;
  const opened = await openLink(hash.slice(1)).catch(reasonOf);
  if (location.hash !== hash) return;
  if (typeof opened === 'string')
    return notify({ topic: 'link', tone: 'error', text: `This link ${opened}. Your own work is untouched.` });
  replace(opened);
  // A reload must now bring back the user's edits, not the link.
  history.replaceState(null, '', location.pathname + location.search);
}

/** What cannot be loaded is not overwritten, until the user says so. */
function guarded(load: () => void): void {
  try {
    load();
  } catch (error) {
    maySave.value = false;
    const overwrite = (): void => {
      dismiss('saving');
      maySave.value = true;
    };
    notify({
      topic: 'saving',
      tone: 'error',
      text: `Your saved work ${reasonOf(error)}. It is left as it is, so what you do now is not saved.`,
      action: { label: 'Discard it and save again', run: overwrite },
    });
  }
}

function resumeWork(): void {
  work.value = loadWork() ?? work.peek();
}

function resumeEarlier(): void {
  earlierAsLoaded = undefined;
  earlier.value = earlierAsLoaded = loadEarlier();
}

function keepSaving(save: () => void): void {
  effect(() => {
    try {
      if (maySave.value) save();
    } catch {
      notify({ topic: 'saving', tone: 'error', text: 'This browser has no room for your work, so it is not saved.' });
    }
  });
}

export async function openWork(): Promise<void> {
  guarded(resumeWork);
  guarded(resumeEarlier);
  if (maySave.peek()) forgetFilesExcept([work.peek(), ...earlier.peek()]).catch(() => {});
  addEventListener('hashchange', followLink);
  addEventListener('storage', ({ key }) => {
    if (key === EARLIER && maySave.peek()) guarded(resumeEarlier);
  });
  keepSaving(() => {
    if (earlier.value !== earlierAsLoaded) saveEarlier(earlier.value);
  });
  await followLink();
  keepSaving(() => saveWork(work.value));
}
