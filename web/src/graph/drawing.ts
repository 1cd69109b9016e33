// The engine's graphs and trees as nodes and labelled edges, ready to be laid out.
import type { Automata, GraphName, GraphTransition, NfaTransition, PatternNode } from 'rowrex/worker';
import { nodesOf } from '../editor/pattern-marks.js';

export interface DrawnNode {
  label: string;
  accepting?: boolean;
  truncated?: boolean;
  /** The variable whose colour it has. */
  variable?: string;
}

export interface DrawnEdge {
  from: number;
  to: number;
  lines: string[];
  kind: 'row' | 'empty' | 'anchor' | 'branch';
  variable?: string;
  /** The indexes of the transitions that it stands for, one for each line. */
  transitions: number[];
}

export interface Drawing {
  /** A tree has no start, and grows downwards. */
  start?: number;
  nodes: DrawnNode[];
  edges: DrawnEdge[];
  variables: string[];
}

export const graphs: Record<GraphName, { title: string; prefix: string; about: string }> = {
  nfa: {
    title: 'NFA',
    prefix: '',
    about:
      'Thompson’s construction. An `ε` edge takes no row, and where a state has a choice, `ε₁` is preferred to `ε₂`.',
  },
  dfa: {
    title: 'DFA',
    prefix: 'D',
    about: 'The subset construction. Each state is a set of NFA states: select one to light them up.',
  },
  minimalDfa: {
    title: 'Minimal DFA',
    prefix: 'M',
    about: 'Hopcroft’s algorithm merges the DFA’s states that no word can tell apart.',
  },
  priorityDfa: {
    title: 'Priority DFA',
    prefix: 'P',
    about:
      'Reads which conditions a row satisfies. A state lists NFA states by preference, so greedy and reluctant differ.',
  },
  backwardDfa: {
    title: 'Backward DFA',
    prefix: 'B',
    about:
      'What the engine runs, from the last row to the first. It accepts where a match starts. A run builds only the states that its rows lead to.',
  },
};

export const graphNames = Object.keys(graphs) as GraphName[];

export const stateName = (graph: GraphName, id: number): string => `${graphs[graph].prefix}${id}`;

export const stateNames = (graph: GraphName, ids: readonly number[]): string =>
  ids.map((id) => stateName(graph, id)).join(', ');

const RANKS = '₀₁₂₃₄₅₆₇₈₉';

export function labelOf(transition: GraphTransition | NfaTransition, hasRivals = false): string {
  if (transition.anchor) return transition.anchor === '^' ? '^ start' : '$ end';
  if (transition.label !== null) return transition.label;
  const rank = hasRivals && 'priority' in transition ? String(transition.priority + 1) : '';
  return `ε${rank.replace(/\d/g, (digit) => RANKS.charAt(Number(digit)))}`;
}

export function drawGraph(automata: Automata, name: GraphName): Drawing {
  const { start, states, transitions } = automata[name];
  const choosers = new Set(automata.nfa.transitions.filter(({ priority }) => priority > 0).map(({ from }) => from));
  const edges = new Map<string, DrawnEdge>();
  for (const [index, transition] of transitions.entries()) {
    const { from, to, label, anchor } = transition;
    const kind = anchor ? 'anchor' : label === null ? 'empty' : 'row';
    const key = `${from} ${to} ${kind}`;
    const edge = edges.get(key) ?? { from, to, kind, lines: [], transitions: [] };
    const holding = 'whenTrue' in transition ? (transition.whenTrue as string[]) : [label];
    edge.variable =
      edge.lines.length === 0 && kind === 'row' && holding.length === 1 ? (holding[0] as string) : undefined;
    edge.lines.push(labelOf(transition, choosers.has(from)));
    edge.transitions.push(index);
    edges.set(key, edge);
  }
  const nodes = states.map(({ id, accepting, truncated }) => ({ label: stateName(name, id), accepting, truncated }));
  return { start, nodes, edges: [...edges.values()], variables: automata.variables };
}

function operatorOf({ kind, children, variable, min, max, reluctant }: PatternNode): string {
  if (kind === 'variable') return variable as string;
  if (kind === 'sequence') return children.length > 0 ? 'sequence' : 'empty';
  if (kind !== 'repeat')
    return {
      alternation: 'choice',
      permute: 'any order',
      exclude: 'exclude',
      partitionStart: '^ start',
      partitionEnd: '$ end',
    }[kind];
  const times = min === max ? `${min} times` : `${min} ${max === null ? 'or more' : `to ${max}`}`;
  return reluctant ? `${times}, reluctant` : times;
}

export function drawTree({ tree, variables }: Automata): Drawing {
  const all = nodesOf(tree);
  return {
    nodes: all.map((node) => ({ label: operatorOf(node), variable: node.variable })),
    edges: all.flatMap(({ id, children }) =>
      children.map((child) => ({
        from: id,
        to: child.id,
        kind: 'branch' as const,
        lines: [],
        transitions: [child.id],
      })),
    ),
    variables,
  };
}
