// What `engine.automata` takes and gives. All of it is plain data. docs/automata.md explains the graphs.
import type { QueryOptions } from './types.js';

/** Such that `text.slice(start, end)` is the part meant. */
export interface SourceSpan {
  start: number;
  end: number;
}

export interface AutomataOptions extends Pick<QueryOptions, 'language' | 'timeColumn'> {
  /** Which of a query's patterns, from 0 in the order of the text. By default the first. */
  pattern?: number;
  /** Where a graph is cut short. By default 2,000, and at most 50,000. */
  maxStates?: number;
  /**
   * Rows to step through the graphs, each as the variables that it satisfies: `'A B B'`, `'A A&B B'` or
   * `['A', ['A', 'B'], 'B']`. They count as a whole partition. Each graph then has a `run`.
   */
  word?: string | readonly (string | readonly string[])[];
}

export interface PatternToken {
  /** A `keyword` is any word but a variable: PERMUTE, or an alias in Hamelin, where its dataset is the variable. */
  kind: 'variable' | 'number' | 'keyword' | 'symbol';
  text: string;
  span: SourceSpan;
  /** Of a variable: its name as in `variables`. */
  variable?: string;
}

export interface PatternNode {
  /** From 0 at the root, parents before their children. */
  id: number;
  /** A sequence without children is the empty pattern. */
  kind: 'variable' | 'sequence' | 'alternation' | 'permute' | 'repeat' | 'exclude' | 'partitionStart' | 'partitionEnd';
  span: SourceSpan;
  children: PatternNode[];
  /** Of a variable. */
  variable?: string;
  /** Of a repeat. `max` is null where there is no bound. */
  min?: number;
  max?: number | null;
  reluctant?: boolean;
}

export interface GraphState {
  /** Its index in `states`. */
  id: number;
  accepting: boolean;
  /** Set where the graph was cut short, so that some of this state's transitions are missing. */
  truncated?: true;
}

export interface GraphTransition {
  from: number;
  to: number;
  /** A variable, an anchor or a combination of conditions. Null for an empty move. */
  label: string | null;
  /** Set on an edge that takes no row, and is open only at the partition's start or end. */
  anchor?: '^' | '$';
}

/** A word's way through one graph. */
export interface GraphRun {
  /**
   * One more than the word has rows: `steps[i]` is where the graph stands after `i` of them, and the indexes of the
   * transitions that took it there. No states means that it is stuck. The backward DFA reads from the last row.
   */
  steps: { states: number[]; transitions: number[] }[];
  /** Whether it ends in an accepting state. Null if the word runs into a part that was cut short. */
  accepted: boolean | null;
  /** The most rows after which it stood in an accepting state, or null. For the priority DFA, the match's length. */
  matchLength: number | null;
}

export interface Graph<State = GraphState, Transition = GraphTransition, Step = unknown> {
  start: number;
  states: State[];
  transitions: Transition[];
  /** How it was built, in order. An NFA that is cut short has none. */
  steps: Step[];
  /** Whether it was cut short at `maxStates`. What it has is right, but not all. */
  truncated: boolean;
  /** For Graphviz. State 3 has the id `s3`, and the transition at index 5 has `t5`. */
  dot: string;
  mermaid: string;
  /** With the option `word`. */
  run?: GraphRun;
}

export interface NfaState extends GraphState {
  /** A `row` state takes a row. The two `…Iteration` states end a loop whose iteration took none. */
  kind: 'row' | 'split' | 'partitionStart' | 'partitionEnd' | 'beginIteration' | 'endIteration' | 'accept';
  /** The part of the pattern that it comes from. */
  span: SourceSpan;
  /** Of a `row` state. */
  variable?: string;
  /** Set on a `row` state inside `{- -}`. */
  excluded?: true;
}

/** A state's transitions are listed with the most preferred first. */
export interface NfaTransition extends GraphTransition {
  /** 0 for the most preferred of its state. */
  priority: number;
}

/** A fragment is added. They go in from the pattern's end to its start, inner ones first. */
export interface NfaStep {
  /** The id of the tree's node, which a counted repeat builds several times. Null for the accepting state. */
  node: number | null;
  span: SourceSpan;
  /** Where the fragment begins, and the state that follows it. */
  entry: number;
  exit: number;
  /** What is new: ids of states, and indexes of transitions. */
  states: number[];
  transitions: number[];
}

export interface DfaState extends GraphState {
  /** The NFA states that it stands for. In the priority DFA, the most preferred comes first. */
  nfaStates: number[];
}

/** A transition is added. The first step has no `from`, `label` or `transition`, and makes the start state. */
export interface DfaStep {
  from: number | null;
  label: string | null;
  /** Its index. */
  transition: number | null;
  /**
   * NFA states. In `dfa`, those that the label leads to. In the priority DFA, those that take the row. In the backward
   * DFA, those that could take the row, if it satisfied them, and go on to a match.
   */
  move: number[];
  /** The `nfaStates` of `to`. */
  closure: number[];
  to: number;
  /** Whether `to` is met for the first time. */
  isNew: boolean;
  /** In the priority DFA: the NFA states that are given up, since they rank below one that accepts. */
  dropped?: number[];
}

export interface MinimalState extends DfaState {
  /** The states of `dfa` that it merges. */
  dfaStates: number[];
  /** The number that its block has in the steps. */
  block: number;
}

/** One splitter of Hopcroft's algorithm. Those that split nothing are left out. */
export interface MinimizeStep {
  /** States of `dfa`, which were one block when the step began. */
  splitter: number[];
  /** On `label`, just `states` of `block` lead into the splitter, so they leave it and become `newBlock`. */
  splits: { label: string; block: number; newBlock: number; states: number[] }[];
}

export interface MinimalDfa extends Graph<MinimalState, GraphTransition, MinimizeStep> {
  /** The states of `dfa` by block number, before the first step. */
  initialBlocks: number[][];
}

/** Taken by a row that satisfies all of `whenTrue` and none of `whenFalse`. Its label reads `A & !B`. */
export interface ConditionTransition extends GraphTransition {
  whenTrue: string[];
  whenFalse: string[];
}

export interface Automata {
  /** The pattern's text, and its place in what was passed. */
  pattern: string;
  span: SourceSpan;
  /** How many patterns the query has. */
  patternCount: number;
  /** As `CLASSIFIER()` gives them, in order of first appearance. */
  variables: string[];
  tokens: PatternToken[];
  tree: PatternNode;
  /** Thompson's construction. */
  nfa: Graph<NfaState, NfaTransition, NfaStep>;
  /** The subset construction, over variables. It has no dead state. */
  dfa: Graph<DfaState, GraphTransition, DfaStep>;
  /** Hopcroft's algorithm on `dfa`. */
  minimalDfa: MinimalDfa;
  /** Reads sets of true conditions. The preferred match ends at the last accepting state that it passes. */
  priorityDfa: Graph<DfaState, ConditionTransition, DfaStep>;
  /** Reads a partition from its last row to its first, and accepts at each row where a match starts. */
  backwardDfa: Graph<DfaState, ConditionTransition, DfaStep>;
}

export type GraphName = 'nfa' | 'dfa' | 'minimalDfa' | 'priorityDfa' | 'backwardDfa';
