import { type AutomataOptions, createEngine, type GraphName } from 'rowrex';
import { UsageError } from './failures.js';
import { takeText } from './inputs.js';
import { writeMessage, writeText } from './output.js';

export const graphNames: readonly GraphName[] = ['nfa', 'dfa', 'minimalDfa', 'priorityDfa', 'backwardDfa'];

interface Flags extends AutomataOptions {
  file?: string;
  graph?: GraphName;
  format: 'dot' | 'mermaid' | 'json';
}

export async function automata(operands: string[], { file, graph, format, ...options }: Flags): Promise<void> {
  const [text, others] = await takeText(operands, file, 'pattern');
  if (others.length > 0) throw new UsageError('give the pattern or query as one argument, in quotes');
  const all = (await createEngine()).automata(text, options);
  const shown = graph === undefined && format === 'json' ? graphNames : [graph ?? 'nfa'];
  for (const name of shown.filter((each) => all[each].truncated))
    writeMessage(`warning: ${name} is cut short at ${all[name].states.length} states; raise --max-states for more`);
  await writeText(format === 'json' ? JSON.stringify(graph ? all[graph] : all, null, 2) : all[graph ?? 'nfa'][format]);
}
