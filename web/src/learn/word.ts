import type { Automata, GraphRun } from 'rowrex/worker';
import { stateName, stateNames } from '../graph/drawing.js';
import { count } from '../ui/text.js';
import { type Lesson, type Question, setOf } from './lesson.js';

const SHOWN = ['nfa', 'dfa', 'minimalDfa', 'priorityDfa'] as const;
const STUCK = 'it is stuck';

const rowsOf = ({ nfa }: Automata): number => (nfa.run?.steps.length ?? 1) - 1;

function whereIs({ nfa }: Automata, index: number): string {
  const { states = [] } = nfa.run?.steps[index] ?? {};
  if (states.length === 0) return 'No edge takes the word this far, so the automata are stuck.';
  return `The NFA is in ${states.length > 1 ? `${states.length} states at once` : 'one state'}, ${setOf(states)}.`;
}

function verdictOf({ nfa, priorityDfa }: Automata): string {
  const { accepted = null } = nfa.run ?? {};
  const { matchLength = null, accepted: isKnown = null } = priorityDfa.run ?? {};
  if (accepted === null || isKnown === null) return 'The word runs into a part of a graph that was cut short.';
  const preferred =
    matchLength === null
      ? 'No match starts at its first row.'
      : `The match that SQL prefers takes ${count(matchLength, 'row')}.`;
  return `The whole word is ${accepted ? 'accepted' : 'rejected'}. ${preferred}`;
}

function questionOf({ minimalDfa }: Automata, index: number): Question | undefined {
  const { steps } = minimalDfa.run as GraphRun;
  const next = steps[index + 1];
  if (!next || steps[index]?.states.length === 0 || minimalDfa.truncated) return undefined;
  return {
    prompt: `Where is the minimal DFA after row ${index + 1}?`,
    choices: [...minimalDfa.states.map(({ id }) => stateName('minimalDfa', id)), STUCK],
    answer: next.states.length > 0 ? next.states.map((id) => stateName('minimalDfa', id)) : [STUCK],
    isSet: next.states.length > 1,
  };
}

export const wordLesson: Lesson = {
  id: 'word',
  title: 'Run a word',
  paragraphs: [
    'Type a word: a row for each variable that you name. Write `A&B` for a row that satisfies both.',
    'The NFA keeps all its possibilities open at once, where a DFA follows one edge. The priority DFA also knows where the preferred match ends.',
  ],
  tries: ['A B+ | B B+', '(A | B)* A B B', '^ A+ B? $'],
  count: (automata) => rowsOf(automata) + 1,
  scene(automata, index) {
    const rows = rowsOf(automata);
    const place =
      index === 0
        ? 'Before the first row, each automaton is at its start.'
        : `${index} of ${count(rows, 'row')} read. ${whereIs(automata, index)}`;
    return {
      caption: index === rows ? `${place} ${verdictOf(automata)}` : place,
      panes: SHOWN.map((graph) => {
        const lit = automata[graph].run?.steps[index];
        return { graph, marks: { lit }, note: lit?.states.length ? `in ${stateNames(graph, lit.states)}` : 'stuck' };
      }),
      question: automata.minimalDfa.run && questionOf(automata, index),
    };
  },
};
