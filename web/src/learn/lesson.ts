import type { Automata, GraphName, SourceSpan } from 'rowrex/worker';
import type { Marks, Part } from '../graph/shapes.js';

/** About what the next step will show. Its answer comes from the engine's own steps. */
export interface Question {
  prompt: string;
  choices: string[];
  answer: string[];
  /** Any number of choices may be right. */
  isSet?: boolean;
}

export interface Pane {
  graph: GraphName | 'tree';
  marks: Marks;
  note?: string;
}

/** One step of a lesson. In its texts, backticks mark code. */
export interface Scene {
  caption: string;
  /** The part of the pattern that it is about. */
  span?: SourceSpan;
  panes: Pane[];
  /** The graph whose transition table is shown. */
  table?: GraphName;
  question?: Question;
}

export interface Lesson {
  id: string;
  title: string;
  paragraphs: string[];
  /** Patterns that show its point. */
  tries: string[];
  count(automata: Automata): number;
  scene(automata: Automata, index: number): Scene;
}

export const textOf = ({ pattern, span: whole }: Automata, span: SourceSpan): string =>
  `\`${pattern.slice(span.start - whole.start, span.end - whole.start)}\``;

export const setOf = (members: readonly (number | string)[], brackets = '{}'): string =>
  `\`${brackets[0]}${members.join(', ')}${brackets[1]}\``;

export const union = (parts: Part[]): Part => ({
  states: parts.flatMap(({ states = [] }) => states),
  transitions: parts.flatMap(({ transitions = [] }) => transitions),
});

/** A few whole numbers, among which the answer has no telling place. */
export function numbersAround(answer: number, shift: number): Pick<Question, 'choices' | 'answer'> {
  const first = Math.max(0, answer - (shift % 4));
  return { choices: [0, 1, 2, 3].map((offset) => String(first + offset)), answer: [String(answer)] };
}
