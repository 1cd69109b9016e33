import { useLayoutEffect, useState } from 'preact/hooks';
import { clamp } from './clamp.js';
import { IconButton } from './icon.js';

const STEP_MS = 900;

/** A step among `count`, which goes back to `initial` whenever `subject` changes. */
export function useStep(count: number, subject: unknown, initial = 0): [number, (step: number) => void] {
  const [state, setState] = useState({ subject, step: initial });
  const step = clamp(state.subject === subject ? state.step : initial, 0, count - 1);
  return [step, (next) => setState({ subject, step: clamp(next, 0, count - 1) })];
}

const HAS_OWN_KEYS = 'input, textarea, select, dialog, [contenteditable], [role=grid], [role=tab], .canvas, .scroller';

export function Player({ step, count, onStep }: { step: number; count: number; onStep(step: number): void }) {
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const isAtEnd = step >= count - 1;
  const isPlaying = wantsToPlay && !isAtEnd;

  function go(target: number): void {
    setWantsToPlay(false);
    onStep(target);
  }
  function toggle(): void {
    if (isAtEnd) onStep(0);
    setWantsToPlay(!isPlaying);
  }

  useLayoutEffect(() => {
    if (!isPlaying) return setWantsToPlay(false);
    const timer = setTimeout(() => onStep(step + 1), STEP_MS);
    return () => clearTimeout(timer);
  });
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const target = event.target as Element;
      if (event.altKey || event.ctrlKey || event.metaKey || target.closest(HAS_OWN_KEYS)) return;
      const next = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: count - 1 }[event.key];
      if (next !== undefined) go(next);
      else if (event.key === ' ' && !target.closest('button, summary')) toggle();
      else return;
      event.preventDefault();
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  });

  return (
    <fieldset class="player" aria-label="Steps">
      <IconButton icon="first" label="First step" isOff={step === 0} onClick={() => go(0)} />
      <IconButton icon="back" label="Step back" isOff={step === 0} onClick={() => go(step - 1)} />
      <span class="main-action">
        <IconButton icon={isPlaying ? 'pause' : 'play'} label={isPlaying ? 'Pause' : 'Play'} onClick={toggle} />
      </span>
      <IconButton icon="forward" label="Step forward" isOff={isAtEnd} onClick={() => go(step + 1)} />
      <IconButton icon="last" label="Last step" isOff={isAtEnd} onClick={() => go(count - 1)} />
      <input
        type="range"
        aria-label="Step"
        min={1}
        max={count}
        value={step + 1}
        onInput={(event) => go(event.currentTarget.valueAsNumber - 1)}
      />
      <span class="step-count">{`Step ${step + 1} of ${count}`}</span>
      <span class="keys">
        <kbd>←</kbd> <kbd>→</kbd> <kbd>Space</kbd>
      </span>
    </fieldset>
  );
}
