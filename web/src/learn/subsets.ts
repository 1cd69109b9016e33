// The three automata whose states stand for several of the NFA's.
import type { Automata, DfaStep } from 'rowrex/worker';
import { stateName } from '../graph/drawing.js';
import { type Lesson, type Question, type Scene, setOf, union } from './lesson.js';

type Name = 'dfa' | 'priorityDfa' | 'backwardDfa';

const MOST_CHOICES = 24;
const NEW_STATE = 'a new state';

function sceneOf(automata: Automata, name: Name, index: number, tell: (step: DfaStep) => string): Scene {
  const { steps, transitions } = automata[name];
  const step = steps[index] as DfaStep;
  const partOf = ({ to, transition }: DfaStep) => ({
    states: [to],
    transitions: transition === null ? [] : [transition],
  });
  const shown = union(steps.slice(0, index + 1).map(partOf));
  const isTaken = ({ from, to, label }: Automata['nfa']['transitions'][number]): boolean =>
    name === 'dfa'
      ? label === step.label &&
        step.move.includes(to) &&
        (automata.dfa.states[step.from ?? -1]?.nfaStates.includes(from) ?? false)
      : step.move.includes(from) && (name === 'priorityDfa' || step.closure.includes(from));
  const taken = automata.nfa.transitions.flatMap((transition, at) =>
    step.from !== null && isTaken(transition) ? [at] : [],
  );
  const anchor = name !== 'dfa' && transitions[step.transition ?? -1]?.anchor;
  const told = anchor
    ? `At the partition’s ${anchor === '^' ? 'start' : 'end'}, ${stateName(name, step.from as number)} follows \`${anchor}\` without taking a row.`
    : tell(step);
  const target = stateName(name, step.to);
  const ending = step.isNew ? `That is a new state, ${target}.` : `That is ${target}, which is there already.`;
  const isLast = index === steps.length - 1 && transitions.length > 0 && !automata[name].truncated;
  return {
    caption: `${told} ${ending}${isLast ? ' No state is left to explore, so the automaton is complete.' : ''}`,
    panes: [
      { graph: name, marks: { shown, lit: partOf(step), picked: step.from ?? undefined } },
      { graph: 'nfa', marks: { lit: { states: step.closure, transitions: taken } } },
    ],
    table: name,
  };
}

function whichState(automata: Automata, name: Name, index: number): Question | undefined {
  const next = automata[name].steps[index + 1];
  if (!next) return undefined;
  const known = [...new Set(automata[name].steps.slice(0, index + 1).map(({ to }) => stateName(name, to)))];
  return {
    prompt: `Where does ${stateName(name, next.from as number)} lead on \`${next.label}\`?`,
    choices: [...known, NEW_STATE],
    answer: [next.isNew ? NEW_STATE : stateName(name, next.to)],
  };
}

function whichMembers({ dfa, nfa }: Automata, index: number): Question | undefined {
  const next = dfa.steps[index + 1];
  if (!next || nfa.states.length > MOST_CHOICES) return undefined;
  const from = next.from as number;
  return {
    prompt: `From ${stateName('dfa', from)} = ${setOf(dfa.states[from]?.nfaStates ?? [])}, follow \`${next.label}\` and then every \`ε\` edge. Which NFA states do you reach?`,
    choices: nfa.states.map(({ id }) => String(id)),
    answer: next.closure.map(String),
    isSet: true,
  };
}

export const dfaLesson: Lesson = {
  id: 'dfa',
  title: 'The subset construction',
  paragraphs: [
    'An NFA can be in several states at once. A DFA has one state for each set of them that can occur, so it never has to choose.',
    'To find where a variable leads, move along that variable’s edges from every state of the set. Then take the closure: add all that `ε` edges reach.',
  ],
  tries: ['(A | B)* A B B', 'A+ B | A C', '(A | B)* A (A | B)'],
  count: ({ dfa }) => dfa.steps.length,
  scene: (automata, index) => ({
    ...sceneOf(automata, 'dfa', index, ({ from, label, move, closure }) =>
      from === null
        ? `The closure of the NFA’s start is ${setOf(closure)}.`
        : `From ${stateName('dfa', from)}, \`${label}\` moves to ${setOf(move)}, whose closure is ${setOf(closure)}.`,
    ),
    question: whichMembers(automata, index) ?? whichState(automata, 'dfa', index),
  }),
};

function tellPriority({ from, label, move, closure, dropped = [] }: DfaStep): string {
  const lost = dropped.length > 0 ? ` ${setOf(dropped, '[]')} ranks below a state that accepts, and is given up.` : '';
  return from === null
    ? `The first row can be tried at ${setOf(closure, '[]')}, in this order.${lost}`
    : `From ${stateName('priorityDfa', from)}, ${setOf(move, '[]')} can take a row with \`${label}\`.${lost} Next in line is ${setOf(closure, '[]')}.`;
}

export const priorityLesson: Lesson = {
  id: 'priority',
  title: 'Priority',
  paragraphs: [
    'Rows differ from letters: one row can satisfy several variables. And SQL asks which match is preferred, which a set of states cannot tell.',
    'So this DFA reads the conditions that hold, as in `A & !B`, and its states are ordered lists. Whatever ranks below an accepting state is dropped. Greedy `A* B` and reluctant `A*? B` have the same minimal DFA, but differ here.',
  ],
  tries: ['A* B', 'A*? B', 'A | A B', 'A B | A'],
  count: ({ priorityDfa }) => priorityDfa.steps.length,
  scene: (automata, index) => ({
    ...sceneOf(automata, 'priorityDfa', index, tellPriority),
    question: whichState(automata, 'priorityDfa', index),
  }),
};

export const backwardLesson: Lesson = {
  id: 'backward',
  title: 'How rowrex runs it',
  paragraphs: [
    'The engine reads each partition once from its last row to its first. The state at a row is the set of NFA states from which a match can still be completed.',
    'It then walks forward, always along the most preferred edge that stays in those sets. It never has to take a row back, and a row that starts no match costs one look-up.',
  ],
  tries: ['A+ B', 'A B? C', 'A* B B'],
  count: ({ backwardDfa }) => backwardDfa.steps.length,
  scene: (automata, index) => ({
    ...sceneOf(automata, 'backwardDfa', index, ({ from, label, move, closure }) =>
      from === null
        ? `After the last row, the set is ${setOf(closure)}.`
        : `One row before ${stateName('backwardDfa', from)}, ${setOf(move)} could go on to a match. With \`${label}\`, the set is ${setOf(closure)}.`,
    ),
    question: whichState(automata, 'backwardDfa', index),
  }),
};
