import { useState } from 'preact/hooks';
import type { Automata, GraphName } from 'rowrex/worker';
import { Automaton, MOST_STATES } from '../graph/automaton.js';
import { graphNames, graphs } from '../graph/drawing.js';
import { session } from '../session/client.js';
import { selection } from '../state/selection.js';
import { useAnswer } from '../state/use-answer.js';
import { change, language, query } from '../state/work.js';
import { Segments } from '../ui/choices.js';
import { download } from '../ui/download.js';
import { Icon } from '../ui/icon.js';
import { Problem, Prose } from '../ui/text.js';
import { marksOf, toggleState } from './selection-marks.js';
import { TransitionTable } from './transition-table.js';

function Graphs({ automata, name }: { automata: Automata; name: GraphName }) {
  const propsOf = (graph: GraphName) => ({
    automata,
    name: graph,
    marks: marksOf(automata, graph, selection.value),
    onPick: (id: number) => toggleState(automata, graph, id),
  });
  return (
    <>
      <div class="graph-stack">
        <Automaton {...propsOf(name)} />
        {name !== 'nfa' && <Automaton {...propsOf('nfa')} />}
      </div>
      <div class="table-pane">
        <div class="bar">
          <h2 class="push">Transition table</h2>
          <button type="button" class="quiet" onClick={() => download(`${name}.dot`, automata[name].dot)}>
            <Icon name="download" />
            DOT
          </button>
          <button type="button" class="quiet" onClick={() => download(`${name}.mmd`, automata[name].mermaid)}>
            <Icon name="download" />
            Mermaid
          </button>
          <button
            type="button"
            class="quiet"
            hidden={language.value !== 'sql'}
            onClick={() => change({ view: 'learn', lesson: 'pattern', pattern: automata.pattern, word: '' })}
          >
            Learn how it is built
          </button>
        </div>
        <TransitionTable {...propsOf(name)} />
      </div>
    </>
  );
}

export function AutomataView() {
  const [name, setName] = useState<GraphName>('nfa');
  const [wanted, setWanted] = useState(0);
  const [text, dialect] = [query.value, language.value];
  const {
    value: automata,
    problem,
    isPending,
  } = useAnswer(async () => {
    const options = { language: dialect, maxStates: MOST_STATES };
    const outcome = await session.automata(text, { ...options, pattern: wanted });
    // The chosen pattern may have been deleted.
    return outcome.problem && wanted > 0 ? session.automata(text, options) : outcome;
  }, [text, dialect, wanted]);

  const choices = graphNames.map((id) => ({
    id,
    title: graphs[id].title,
    note: automata && `${automata[id].states.length}${automata[id].truncated ? '+' : ''}`,
  }));
  return (
    <div class="automata-view" aria-busy={isPending}>
      <div class="bar">
        <Segments label="Automaton" choices={choices} chosen={name} onChoose={setName} />
        {automata && automata.patternCount > 1 && (
          <label class="inline">
            Pattern
            <select
              value={wanted < automata.patternCount ? wanted : 0}
              onChange={(event) => setWanted(event.currentTarget.selectedIndex)}
            >
              {Array.from({ length: automata.patternCount }, (_, index) => (
                <option key={index} value={index}>
                  {index + 1}
                </option>
              ))}
            </select>
          </label>
        )}
      </div>
      <p class="about">
        <Prose text={graphs[name].about} />
      </p>
      {problem && <Problem problem={problem} />}
      {automata && <Graphs automata={automata} name={name} />}
    </div>
  );
}
