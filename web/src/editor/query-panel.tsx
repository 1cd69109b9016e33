import { computed } from '@preact/signals';
import { cancel, isSlow, progress, run, runAgain, settled, status, variables } from '../state/run.js';
import { attempt, selectInPattern, selection } from '../state/selection.js';
import { change, example, language, openings, query, switchLanguage } from '../state/work.js';
import { Segments } from '../ui/choices.js';
import { Icon } from '../ui/icon.js';
import { count, Problem, Prose } from '../ui/text.js';
import { colourOf } from '../ui/variable.js';
import { Editor, type Mark } from './editor.js';
import { contains, mentionsOf, nodesOf } from './pattern-marks.js';

const languages = [
  { id: 'sql', title: 'SQL' },
  { id: 'hamelin', title: 'Hamelin' },
] as const;

/** The last run, if its spans still fit the text. */
const currentRun = computed(() => (run.value?.text.query === query.value ? run.value : undefined));

const mentions = computed(() => {
  const current = currentRun.value;
  return current?.outline ? mentionsOf(current.text, current.outline) : [];
});

const marks = computed((): Mark[] | undefined => {
  if (!currentRun.value) return undefined;
  const { variable, spans } = selection.value;
  const ofVariable = mentions.value.filter((mention) => mention.variable === variable).map(({ span }) => span);
  return [
    ...mentions.value.map(({ span, variable }) => ({
      ...span,
      class: `mention ${colourOf(variables.value.indexOf(variable))}`,
    })),
    ...(attempt.value?.spans ?? spans ?? ofVariable).map((span) => ({ ...span, class: 'lit' })),
  ];
});

const findings = computed(() => {
  const now = status.value;
  if (now.kind === 'running') return undefined;
  return { error: now.kind === 'failed' ? now.problem : undefined, warnings: currentRun.value?.warnings ?? [] };
});

function selectAt(offset: number): void {
  const outline = currentRun.peek()?.outline;
  if (!outline) return;
  const cursor = { start: offset, end: offset };
  const mention = mentions.peek().find(({ span }) => contains(span, cursor));
  const node = nodesOf(outline.tree).findLast(({ span }) => contains(span, cursor));
  if (mention) selectInPattern({ variable: mention.variable, spans: mention.isInPattern ? [mention.span] : undefined });
  else selectInPattern(node && node !== outline.tree ? { spans: [node.span] } : {});
}

function Outcome() {
  const last = settled.value;
  if (isSlow.value || !last || (last.kind === 'done' && !run.value)) {
    return (
      <p class="message">
        <span>Running…</span>
        <progress aria-label="Rows searched" value={progress.value} />
        <button type="button" onClick={cancel}>
          Cancel
        </button>
      </p>
    );
  }
  if (last.kind === 'failed') return <Problem problem={last.problem} />;
  if (last.kind === 'cancelled' || !run.value) {
    return (
      <p class="message">
        <Icon name="stop" />
        <span>Cancelled.</span>
        <button type="button" onClick={runAgain}>
          Run again
        </button>
      </p>
    );
  }
  const { result, matches, milliseconds, warnings } = run.value;
  const found = matches && `${count(matches.starts.length + matches.emptyMatches, 'match', 'matches')}, `;
  return (
    <>
      <p class="message success">
        <Icon name="check" />
        <span>{`${found ?? ''}${count(result.numRows, 'result row')}`}</span>
        <span class="note push" aria-hidden="true">
          {milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms
        </span>
      </p>
      {warnings.map((warning, index) => (
        <Problem key={index} problem={warning} tone="warning" />
      ))}
    </>
  );
}

export const QueryPanel = () => (
  <section class="panel query" aria-label="Query">
    <div class="bar">
      <h2 class="push">{example.value?.title ?? 'Query'}</h2>
      <Segments label="Language" choices={languages} chosen={language.value} onChoose={switchLanguage} />
    </div>
    {example.value && (
      <p class="about">
        <Prose text={example.value.about} />
      </p>
    )}
    <Editor
      key={openings.value}
      label="Query text"
      text={query.value}
      dialect={language.value}
      marks={marks.value}
      findings={findings.value}
      onChange={(text) => change({ query: text })}
      onCursor={selectAt}
    />
    <div class="status" role="status" data-status={status.value.kind}>
      <Outcome />
    </div>
  </section>
);
