import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { MOST_STATES } from '../graph/automaton.js';
import { session } from '../session/client.js';
import { useAnswer } from '../state/use-answer.js';
import { change, work } from '../state/work.js';
import { Player, useStep } from '../ui/player.js';
import { Problem, Prose } from '../ui/text.js';
import { Exercise } from './exercise.js';
import { minimalLesson } from './hopcroft.js';
import type { Lesson } from './lesson.js';
import { Panes, Tokens, WordTape } from './stage.js';
import { backwardLesson, dfaLesson, priorityLesson } from './subsets.js';
import { nfaLesson, patternLesson } from './thompson.js';
import { wordLesson } from './word.js';

const lessons = [patternLesson, nfaLesson, dfaLesson, minimalLesson, priorityLesson, wordLesson, backwardLesson];

const lessonOf = (wanted: string): Lesson => lessons.find(({ id }) => id === wanted) ?? patternLesson;

let typedPattern: string | undefined;

/** The learner's own pattern comes along. One that the last lesson suggested gives way, unless this one does too. */
function open(lesson: Lesson): void {
  const { pattern, lesson: last } = work.peek();
  const isSuggested = pattern !== typedPattern && lessonOf(last).tries.includes(pattern);
  const givesWay = isSuggested && !lesson.tries.includes(pattern);
  change({ lesson: lesson.id, pattern: givesWay ? (lesson.tries[0] as string) : pattern });
}

const Contents = ({ current }: { current: Lesson }) => (
  <nav aria-label="Lessons">
    <ol>
      {lessons.map((lesson, index) => (
        <li key={lesson.id}>
          <button type="button" aria-current={lesson === current && 'page'} onClick={() => open(lesson)}>
            <span aria-hidden="true">{index + 1}</span>
            {lesson.title}
          </button>
        </li>
      ))}
    </ol>
  </nav>
);

const Field = ({ label, field }: { label: string; field: 'pattern' | 'word' }) => (
  <label class="inline">
    {label}
    <input
      value={work.value[field]}
      spellcheck={false}
      autocomplete="off"
      autocapitalize="characters"
      onInput={({ currentTarget: { value } }) => {
        if (field === 'pattern') typedPattern = value;
        change({ [field]: value });
      }}
    />
  </label>
);

export function LearnView() {
  const { pattern } = work.value;
  const lesson = lessonOf(work.value.lesson);
  const word = lesson === wordLesson ? work.value.word : undefined;
  const { value, problem, isPending } = useAnswer(async () => {
    const outcome = await session.automata(pattern, { maxStates: MOST_STATES, word });
    return outcome.problem ? outcome : { value: { automata: outcome.value, word } };
  }, [pattern, word]);
  const automata = value?.automata;
  const count = automata ? lesson.count(automata) : 0;
  const subject = useMemo(() => ({ lesson, automata }), [lesson, automata]);
  const [step, setStep] = useStep(count, subject);
  const scene = useMemo(
    () => (automata && count > 0 ? lesson.scene(automata, step) : undefined),
    [lesson, automata, count, step],
  );
  const following = lessons[lessons.indexOf(lesson) + 1];

  // An exercise's button goes away with it, and the keyboard carries on in the next one.
  const exercise = useRef<HTMLElement>(null);
  const keepsFocus = useRef(false);
  useLayoutEffect(() => {
    if (keepsFocus.current)
      exercise.current?.querySelector<HTMLElement>('input, button')?.focus({ preventScroll: true });
    keepsFocus.current = false;
  });
  function showNext(): void {
    keepsFocus.current = true;
    setStep(step + 1);
  }

  return (
    <div class="learn-view">
      <Contents current={lesson} />
      <article>
        <h2>{lesson.title}</h2>
        {lesson.paragraphs.map((text) => (
          <p key={text}>
            <Prose text={text} />
          </p>
        ))}
        <p class="tries">
          Try
          {lesson.tries.map((text) => (
            <button type="button" key={text} onClick={() => change({ pattern: text })}>
              <code>{text}</code>
            </button>
          ))}
        </p>
      </article>
      <div class="stage" aria-busy={isPending}>
        <div class="bar">
          <Field label="Pattern" field="pattern" />
          {word !== undefined && <Field label="Word" field="word" />}
        </div>
        {problem && <Problem problem={problem} />}
        {automata && !scene && <p class="empty">This automaton is too large to build here. Try a shorter pattern.</p>}
        {automata && scene && (
          <>
            <Player step={step} count={count} onStep={setStep} />
            <div class="step">
              {value.word === undefined ? (
                <Tokens automata={automata} span={scene.span} />
              ) : (
                <WordTape word={value.word} read={step} />
              )}
              <p aria-live="polite">
                <Prose text={scene.caption} />
              </p>
            </div>
            <Panes automata={automata} scene={scene} />
          </>
        )}
      </div>
      <section class="exercise" aria-label="Exercise" ref={exercise}>
        <h3>{scene?.question ? 'Predict the next step' : 'What next'}</h3>
        {scene?.question && (
          <Exercise
            key={`${lesson.id} ${step} ${automata?.pattern} ${value?.word}`}
            question={scene.question}
            onNext={showNext}
          />
        )}
        {!scene?.question && (
          <div class="actions">
            <p class="note">Change the pattern, and step through it again.</p>
            {following && (
              <button type="button" class="primary" onClick={() => open(following)}>
                Next lesson
              </button>
            )}
          </div>
        )}
      </section>
    </div>
  );
}
