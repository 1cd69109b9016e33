import { useState } from 'preact/hooks';
import { Icon } from '../ui/icon.js';
import { Prose } from '../ui/text.js';
import type { Question } from './lesson.js';

/** Predict, check, and then see the step. */
export function Exercise({
  question: { prompt, choices, answer, isSet },
  onNext,
}: {
  question: Question;
  onNext(): void;
}) {
  const [chosen, setChosen] = useState<string[]>([]);
  const [isChecked, setChecked] = useState(false);
  const isRight = chosen.length === answer.length && answer.every((choice) => chosen.includes(choice));

  function toggle(choice: string): void {
    if (!isSet) setChosen([choice]);
    else setChosen(chosen.includes(choice) ? chosen.filter((other) => other !== choice) : [...chosen, choice]);
  }

  return (
    <>
      <fieldset disabled={isChecked}>
        <legend>
          <Prose text={prompt} />
        </legend>
        {choices.map((choice) => (
          <label key={choice} class={isChecked && answer.includes(choice) ? 'choice right' : 'choice'}>
            <input
              type={isSet ? 'checkbox' : 'radio'}
              name="prediction"
              checked={chosen.includes(choice)}
              onChange={() => toggle(choice)}
            />
            {choice}
          </label>
        ))}
      </fieldset>
      <div class="actions">
        <p role="status" class={isChecked ? `message ${isRight ? 'success' : 'error'}` : 'message'}>
          {isChecked && <Icon name={isRight ? 'check' : 'close'} />}
          {isChecked && <span>{isRight ? 'Right.' : `Not quite. The answer: ${answer.join(', ')}.`}</span>}
        </p>
        <button
          type="button"
          class="primary"
          aria-disabled={chosen.length === 0}
          onClick={() => (isChecked ? onNext() : setChecked(chosen.length > 0))}
        >
          {isChecked ? 'Show the step' : 'Check'}
        </button>
      </div>
    </>
  );
}
