import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Automata, GraphName, Trace, TraceStep } from 'rowrex/worker';
import { Automaton } from '../graph/automaton.js';
import { graphNames, graphs } from '../graph/drawing.js';
import type { Marks } from '../graph/shapes.js';
import type { Frame } from '../session/frame.js';
import type { MatchMap } from '../session/match-map.js';
import { attempt } from '../state/selection.js';
import { Segments } from '../ui/choices.js';
import { Player, useStep } from '../ui/player.js';
import { reveal } from '../ui/reveal.js';
import { Prose } from '../ui/text.js';
import { Checks } from './checks.js';
import { heldAfter, narrate, outcomes } from './narration.js';
import { Tape } from './tape.js';

const STEPS_ON_A_PAGE = 200;
const automatonChoices = graphNames.map((id) => ({ id, title: graphs[id].title.replace(/ DFA$/, '') }));

function StepList({ steps, index, onStep }: { steps: TraceStep[]; index: number; onStep(step: number): void }) {
  const list = useRef<HTMLOListElement>(null);
  const first = Math.max(0, index - STEPS_ON_A_PAGE / 2);
  useLayoutEffect(() => {
    reveal(list.current?.querySelector('[aria-current=step]'));
  }, [index]);
  return (
    <ol class="step-list" ref={list} aria-label="All steps">
      {steps.slice(first, first + STEPS_ON_A_PAGE).map(({ outcome, inputRow, variable }, offset) => {
        const isCurrent = first + offset === index;
        return (
          <li key={first + offset}>
            <button
              type="button"
              aria-current={isCurrent && 'step'}
              tabIndex={isCurrent ? 0 : -1}
              onClick={() => onStep(first + offset)}
            >
              <small>{first + offset + 1}</small>
              <span>{inputRow !== null && outcome !== 'accept' && `row ${inputRow}`}</span>
              <code>{variable}</code>
              <span class={`tag ${outcomes[outcome].tone}`}>{outcomes[outcome].title}</span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}

function marksAt(automata: Automata, name: GraphName, { active, state, outcome }: TraceStep): Marks {
  if (name !== 'nfa') return { lit: { states: active[name] } };
  const taken = outcome === 'taken' ? automata.nfa.transitions.findIndex(({ from }) => from === state) : -1;
  return { picked: state ?? undefined, lit: { states: active.nfa, transitions: [taken] } };
}

export function Stepper({
  trace,
  automata,
  map,
  frame,
}: {
  trace: Trace;
  automata: Automata;
  map?: MatchMap;
  frame?: Frame;
}) {
  const { steps } = trace;
  const [name, setName] = useState<GraphName>('nfa');
  const [index, setIndex] = useStep(steps.length, trace);
  const step = steps[index];
  const held = useMemo(() => heldAfter(steps, index), [steps, index]);

  useLayoutEffect(() => {
    const spans = [step?.span, ...(step?.checks ?? []).map(({ span }) => span)].filter((span) => !!span);
    attempt.value = { row: step?.inputRow ?? null, labels: held, spans };
    return () => {
      attempt.value = undefined;
    };
  }, [step, held]);

  return (
    <>
      {map && frame && (map.placeOf[trace.inputRow] ?? -1) >= 0 && <Tape {...{ map, frame, trace, step, held }} />}
      {step && (
        <>
          <Player step={index} count={steps.length} onStep={setIndex} />
          <div class="step" aria-live="polite">
            <p>
              <Prose text={narrate(step)} />{' '}
              {step.outcome === 'taken' && step.condition === null && 'It has no condition, so every row does.'}
            </p>
            <Checks checks={step.checks} />
            {trace.truncated && index === steps.length - 1 && (
              <p class="note">The search goes on, but the steps are cut short here.</p>
            )}
          </div>
          <div class="debug-panes">
            <Automaton
              automata={automata}
              name={name}
              marks={marksAt(automata, name, step)}
              heading={<Segments label="Automaton" choices={automatonChoices} chosen={name} onChoose={setName} />}
            />
            <StepList steps={steps} index={index} onStep={setIndex} />
          </div>
        </>
      )}
    </>
  );
}
