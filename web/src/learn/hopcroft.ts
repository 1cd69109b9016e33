import type { Automata } from 'rowrex/worker';
import { stateName, stateNames } from '../graph/drawing.js';
import { blockName } from '../graph/shapes.js';
import { count } from '../ui/text.js';
import { type Lesson, numbersAround, type Question, type Scene } from './lesson.js';

/** The engine lists splits by their splitter. Here each is a step. */
const splitsOf = ({ minimalDfa }: Automata) =>
  minimalDfa.steps.flatMap(({ splitter, splits }) => splits.map((split) => ({ ...split, splitter })));

type Split = ReturnType<typeof splitsOf>[number];

const group = (states: number[]): string => `\`{${stateNames('dfa', states)}}\``;

/** By state of the DFA. */
function blocksAfter({ minimalDfa }: Automata, splits: Split[]): number[] {
  const blocks: number[] = [];
  for (const [block, states] of minimalDfa.initialBlocks.entries()) for (const state of states) blocks[state] = block;
  for (const { states, newBlock } of splits) for (const state of states) blocks[state] = newBlock;
  return blocks;
}

function whoLeaves({ block, label, splitter, states }: Split, blocks: number[]): Question {
  return {
    prompt: `Which states of block \`${blockName(block)}\` lead into ${group(splitter)} on \`${label}\`?`,
    choices: blocks.flatMap((own, state) => (own === block ? [stateName('dfa', state)] : [])),
    answer: states.map((state) => stateName('dfa', state)),
    isSet: true,
  };
}

function finalScene({ dfa, minimalDfa }: Automata, blocks: number[]): Scene {
  const merged = dfa.states.length - minimalDfa.states.length;
  const gain =
    merged > 0
      ? `That saves ${count(merged, 'state')} of ${dfa.states.length}.`
      : 'This DFA was minimal already: try one of the other patterns.';
  return {
    caption: `No block splits any more, so each becomes one state. ${gain}`,
    panes: [
      { graph: 'minimalDfa', marks: { blocks: minimalDfa.states.map(({ block }) => block) } },
      { graph: 'dfa', marks: { blocks } },
    ],
    table: 'minimalDfa',
  };
}

export const minimalLesson: Lesson = {
  id: 'minimal',
  title: 'The minimal DFA',
  paragraphs: [
    'Two states are the same if no word can tell them apart. Hopcroft’s algorithm takes all states to be alike, but for accepting or not, and splits them only when it must.',
    'A block must split if a variable leads some of its states into a set of states, the splitter, and others not. The blocks that are left are the states of the smallest DFA.',
  ],
  tries: ['A B+ C | C B+ C', 'A C | B C', '(A | B)* A B B | B B'],
  count: (automata) => splitsOf(automata).length + 2,
  scene(automata, index) {
    const splits = splitsOf(automata);
    const blocks = blocksAfter(automata, splits.slice(0, index));
    if (index > splits.length) return finalScene(automata, blocks);
    const [split, next] = [splits[index - 1], splits[index]];
    const into = automata.dfa.transitions.flatMap(({ from, label }, at) =>
      label === split?.label && split.states.includes(from) ? [at] : [],
    );
    const initial = automata.minimalDfa.initialBlocks.map(
      (states, block) => `\`${blockName(block)}\` is ${group(states)}`,
    );
    return {
      caption: split
        ? `On \`${split.label}\`, only ${group(split.states)} of block \`${blockName(split.block)}\` leads into ${group(split.splitter)}. It becomes block \`${blockName(split.newBlock)}\`.`
        : `At first only accepting matters: block ${initial.join(', and block ')}.`,
      panes: [{ graph: 'dfa', marks: { blocks, lit: { states: split?.states, transitions: into } } }],
      table: 'dfa',
      question: next
        ? whoLeaves(next, blocks)
        : {
            prompt: 'Nothing splits any more. How many states has the minimal DFA?',
            ...numbersAround(automata.minimalDfa.states.length, index),
          },
    };
  },
};
