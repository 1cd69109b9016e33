import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Automata, GraphName } from 'rowrex/worker';
import { graphs, labelOf, stateName, stateNames } from '../graph/drawing.js';
import type { Marks } from '../graph/shapes.js';
import { Scroller } from '../ui/code.js';
import { reveal } from '../ui/reveal.js';

/** With more labels, each state lists its own transitions instead. */
const MOST_COLUMNS = 12;

interface Props {
  automata: Automata;
  name: GraphName;
  marks: Marks;
  onPick?(state: number): void;
}

function meaningOf({ nfa, minimalDfa, pattern, span, ...others }: Automata, name: GraphName, id: number): string {
  if (name === 'minimalDfa') return `{${stateNames('dfa', minimalDfa.states[id]?.dfaStates ?? [])}}`;
  if (name !== 'nfa') {
    const members = others[name].states[id]?.nfaStates.join(', ');
    return name === 'priorityDfa' ? `[${members}]` : `{${members}}`;
  }
  const state = nfa.states[id];
  return !state || state.accepting ? '' : pattern.slice(state.span.start - span.start, state.span.end - span.start);
}

const meanings: Partial<Record<GraphName, string>> = { nfa: 'From the text', minimalDfa: 'DFA states' };

export function TransitionTable({ automata, name, marks: { shown, lit, picked }, onPick }: Props) {
  const { start, states, transitions } = automata[name];
  const body = useRef<HTMLTableSectionElement>(null);
  const all = useMemo(
    () => transitions.map((transition, index) => ({ ...transition, index, text: labelOf(transition) })),
    [transitions],
  );
  const byState = useMemo(() => Map.groupBy(all, ({ from }) => from), [all]);
  const used = new Set(all.map(({ text }) => text));
  const labels = [...new Set([...automata.variables.filter((variable) => used.has(variable)), ...used])];
  const hasColumns = labels.length <= MOST_COLUMNS;

  useLayoutEffect(() => {
    reveal(body.current?.querySelector('.picked'));
  }, [picked]);

  function cell(id: number, label?: string) {
    const own = (byState.get(id) ?? []).filter(
      ({ text, index }) => (label ?? text) === text && (!shown || shown.transitions?.includes(index)),
    );
    const texts = own.map(({ text, to }) =>
      label === undefined ? `${text} → ${stateName(name, to)}` : stateName(name, to),
    );
    const text = texts.join(label === undefined ? '; ' : ', ');
    return (
      <td key={label}>{own.some(({ index }) => lit?.transitions?.includes(index)) ? <mark>{text}</mark> : text}</td>
    );
  }

  return (
    <Scroller label={`Transitions of the ${graphs[name].title}`}>
      <table class="transitions">
        <thead>
          <tr>
            <th scope="col">State</th>
            <th scope="col">{meanings[name] ?? 'NFA states'}</th>
            {hasColumns ? (
              labels.map((label) => (
                <th scope="col" key={label}>
                  <code>{label}</code>
                </th>
              ))
            ) : (
              <th scope="col">Transitions</th>
            )}
          </tr>
        </thead>
        <tbody ref={body}>
          {states
            .filter(({ id }) => !shown || shown.states?.includes(id))
            .map(({ id, accepting, truncated }) => (
              <tr key={id} class={id === picked ? 'picked' : lit?.states?.includes(id) ? 'related' : undefined}>
                <th scope="row">
                  {onPick ? (
                    <button type="button" aria-pressed={id === picked} onClick={() => onPick(id)}>
                      {stateName(name, id)}
                    </button>
                  ) : (
                    stateName(name, id)
                  )}
                  {id === start && <span class="tag">start</span>}
                  {accepting && <span class="tag success">accepts</span>}
                  {truncated && <span class="tag warning">cut short</span>}
                </th>
                <td>{meaningOf(automata, name, id)}</td>
                {hasColumns ? labels.map((label) => cell(id, label)) : cell(id)}
              </tr>
            ))}
        </tbody>
      </table>
    </Scroller>
  );
}
