import { render } from 'preact';
import { AutomataView } from './automata/automata-view.js';
import { DataPanel } from './data/data-panel.js';
import { DropZone } from './data/drop-zone.js';
import { DebugView } from './debug/debug-view.js';
import { QueryPanel } from './editor/query-panel.js';
import { Header } from './header.js';
import { LearnView } from './learn/learn-view.js';
import { MatchesView } from './matches/matches-view.js';
import { Notices } from './notices.js';
import { openWork } from './state/opening.js';
import { keepRunning, run, settled } from './state/run.js';
import { openings, view } from './state/work.js';
import { TranslateView } from './translate/translate-view.js';

const views = {
  matches: MatchesView,
  automata: AutomataView,
  debug: DebugView,
  learn: LearnView,
  translate: TranslateView,
};

function StaleNote() {
  const isStale = run.value && settled.value?.kind !== 'done' && (view.value === 'matches' || view.value === 'debug');
  return isStale ? <p class="stale">This is the last query that ran, not the one in the editor.</p> : null;
}

function App() {
  const View = views[view.value];
  return (
    <>
      <Header />
      <Notices />
      <main>
        <div class="inputs" hidden={view.value === 'learn'}>
          <QueryPanel />
          <DataPanel key={openings.value} />
        </div>
        <div class="panel view" id="view" role="tabpanel" aria-labelledby={`tab-${view.value}`}>
          <StaleNote />
          <View key={openings.value} />
        </div>
      </main>
      <DropZone />
    </>
  );
}

export async function start(worker: Worker): Promise<void> {
  await openWork();
  keepRunning(worker);
  render(<App />, document.getElementById('app') as HTMLElement);
}
