// From the text to a tree, and from the tree to an NFA.
import type { NfaStep, PatternNode } from 'rowrex/worker';
import { nodesOf } from '../editor/pattern-marks.js';
import { count } from '../ui/text.js';
import { type Lesson, numbersAround, textOf, union } from './lesson.js';

const kinds: Record<PatternNode['kind'], { name: string; means: string; builds: string }> = {
  variable: {
    name: 'a variable',
    means: 'It stands for one row that satisfies its condition.',
    builds: 'A variable is one state, whose edge takes a row.',
  },
  sequence: {
    name: 'a sequence',
    means: 'Its parts match one after the other.',
    builds: 'A sequence needs no state of its own: each part already leads to the next.',
  },
  alternation: {
    name: 'a choice',
    means: 'One of its parts matches, and the first is preferred.',
    builds: 'A choice gets a state with an `ε` edge to each branch, in order of preference.',
  },
  repeat: {
    name: 'a repeat',
    means: 'A quantifier binds tighter than anything else.',
    builds: 'A repeat chooses between another round and going on. Greedy prefers the round, and reluctant the way out.',
  },
  permute: {
    name: 'a permutation',
    means: 'Each of its parts matches once, in any order.',
    builds: '`PERMUTE` is a choice among the orders, which share states where they can.',
  },
  exclude: {
    name: 'an exclusion',
    means: 'Its rows match as usual, but are left out of the output.',
    builds: 'An exclusion only marks the states inside it.',
  },
  partitionStart: {
    name: 'an anchor',
    means: 'It takes no row, and holds only before the partition’s first.',
    builds: 'An anchor is a marked edge. It takes no row, and is open only at the partition’s start.',
  },
  partitionEnd: {
    name: 'an anchor',
    means: 'It takes no row, and holds only after the partition’s last.',
    builds: 'An anchor is a marked edge. It takes no row, and is open only at the partition’s end.',
  },
};

export const patternLesson: Lesson = {
  id: 'pattern',
  title: 'The pattern',
  paragraphs: [
    'A row pattern is a regular expression whose letters are variables. Each variable stands for one row.',
    'The parser cuts the text into tokens and builds a tree. Quantifiers such as `*` bind tightest, then sequence, and `|` binds loosest.',
  ],
  tries: ['(A | B)* A B B', 'A B | C', 'A (B | C)+?', '^ A{2,3} $'],
  count: ({ tree }) => nodesOf(tree).length + 1,
  scene(automata, index) {
    const nodes = nodesOf(automata.tree);
    const [node, next] = [nodes[index - 1], nodes[index]];
    const shown = nodes.slice(0, index).map(({ id }) => id);
    const names = new Set([
      'a variable',
      'a sequence',
      'a choice',
      'a repeat',
      ...nodes.map(({ kind }) => kinds[kind].name),
    ]);
    return {
      caption: node
        ? `${textOf(automata, node.span)} is ${kinds[node.kind].name}. ${kinds[node.kind].means}`
        : `The text has ${count(automata.tokens.length, 'token')}. Its tree grows from the operator that binds loosest.`,
      span: node?.span,
      panes: [
        { graph: 'tree', marks: { shown: { states: shown, transitions: shown }, lit: { states: shown.slice(-1) } } },
      ],
      question: next && {
        prompt: `Taken as a whole, what is ${textOf(automata, next.span)}?`,
        choices: [...names],
        answer: [kinds[next.kind].name],
      },
    };
  },
};

export const nfaLesson: Lesson = {
  id: 'nfa',
  title: 'Thompson’s NFA',
  paragraphs: [
    'Each node of the tree becomes a fragment of a graph. An edge with a variable takes a row; an `ε` edge takes none.',
    'rowrex builds from the end of the pattern to its start, so each fragment knows where it leads. Choices are ordered, `ε₁` before `ε₂`, because SQL wants the preferred match and not just any.',
  ],
  tries: ['(A | B)* A B B', 'A+ B?', 'A*? B', '^ A+ $'],
  count: ({ nfa }) => nfa.steps.length,
  scene(automata, index) {
    const { steps } = automata.nfa;
    const [step, next] = [steps[index] as NfaStep, steps[index + 1]];
    const node = nodesOf(automata.tree).find(({ id }) => id === step.node);
    return {
      caption: node
        ? `${textOf(automata, step.span)} leads from state ${step.entry} to state ${step.exit}. ${kinds[node.kind].builds}`
        : 'First comes the accepting state, where the whole pattern has matched.',
      span: node?.span,
      panes: [{ graph: 'nfa', marks: { shown: union(steps.slice(0, index + 1)), lit: step } }],
      table: 'nfa',
      question: next && {
        prompt: `Next is ${textOf(automata, next.span)}. How many edges does it add to those that are there?`,
        ...numbersAround(next.transitions.length, index),
      },
    };
  },
};
