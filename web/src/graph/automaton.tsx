import type { ComponentProps } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Automata, GraphName } from 'rowrex/worker';
import { drawGraph, graphs } from './drawing.js';
import { GraphView } from './graph-view.js';

/** Past this, the engine cuts a graph short. The debugger needs the same figure for its state numbers to agree. */
export const MOST_STATES = 300;

type Props = { automata: Automata; name: GraphName } & Omit<ComponentProps<typeof GraphView>, 'title' | 'drawing'>;

export function Automaton({ automata, name, children, ...props }: Props) {
  const drawing = useMemo(() => drawGraph(automata, name), [automata, name]);
  return (
    <GraphView title={graphs[name].title} drawing={drawing} {...props}>
      {automata[name].truncated && <span class="tag warning">cut short at {automata[name].states.length} states</span>}
      {children}
    </GraphView>
  );
}
