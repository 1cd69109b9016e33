// How the page's selection shows in a graph, and what selecting a state selects.
import type { Automata, GraphName, NfaState } from 'rowrex/worker';
import { contains } from '../editor/pattern-marks.js';
import type { Marks } from '../graph/shapes.js';
import { type Selection, selectInPattern, selection } from '../state/selection.js';

const nfaStatesOf = (automata: Automata, graph: GraphName, id: number): number[] =>
  graph === 'nfa' ? [id] : (automata[graph].states[id]?.nfaStates ?? []);

function selectedNfaStates(automata: Automata, { state, spans, variable }: Selection): number[] {
  if (state) return nfaStatesOf(automata, state.graph, state.id);
  const isSelected = (candidate: NfaState): boolean =>
    spans
      ? spans.some((span) => contains(span, candidate.span))
      : variable !== undefined && candidate.variable === variable;
  return automata.nfa.states.filter((candidate) => !candidate.accepting && isSelected(candidate)).map(({ id }) => id);
}

const indexesWhere = <T>(items: readonly T[], test: (item: T) => boolean): number[] =>
  items.flatMap((item, index) => (test(item) ? [index] : []));

export function marksOf(automata: Automata, name: GraphName, selected: Selection): Marks {
  const { state, variable } = selected;
  const picked = state?.graph === name ? state.id : undefined;
  const inNfa = selectedNfaStates(automata, selected);
  if (name === 'nfa') {
    const transitions = state ? [] : indexesWhere(automata.nfa.transitions, ({ from }) => inNfa.includes(from));
    return { picked, lit: { states: inNfa, transitions } };
  }
  const { states, transitions } = automata[name];
  if (state?.graph === 'minimalDfa' && name === 'dfa')
    return { lit: { states: automata.minimalDfa.states[state.id]?.dfaStates } };
  if (state?.graph === 'nfa')
    return { lit: { states: indexesWhere(states, ({ nfaStates }) => nfaStates.includes(state.id)) } };
  if (state) return { picked };
  const reads = (transition: (typeof transitions)[number]): boolean =>
    'whenTrue' in transition ? (transition.whenTrue as unknown[]).includes(variable) : transition.label === variable;
  return { lit: { transitions: indexesWhere(transitions, reads) } };
}

export function toggleState(automata: Automata, graph: GraphName, id: number): void {
  const { state } = selection.peek();
  if (state?.graph === graph && state.id === id) {
    selectInPattern({});
    return;
  }
  const members = nfaStatesOf(automata, graph, id).flatMap((member) => automata.nfa.states[member] ?? []);
  const written = members.filter(({ kind }) => (graph === 'nfa' ? kind !== 'accept' : kind === 'row'));
  selection.value = {
    row: selection.peek().row,
    state: { graph, id },
    spans: written.map(({ span }) => span),
    variable: written.length === 1 ? written[0]?.variable : undefined,
  };
}
