import { signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { Grid } from '../data/grid.js';
import { session } from '../session/client.js';
import type { ExportFormat } from '../session/exports.js';
import type { Outcome } from '../session/outcome.js';
import { notify } from '../state/notices.js';
import { run, type ShownRun } from '../state/run.js';
import { selection, selectMatch } from '../state/selection.js';
import { work } from '../state/work.js';
import { CopyButton, Scroller } from '../ui/code.js';
import { Dialog } from '../ui/dialog.js';
import { download } from '../ui/download.js';
import { Icon } from '../ui/icon.js';
import { count, Problem } from '../ui/text.js';
import { Charts } from './charts.js';
import { NoRun } from './no-run.js';

/** The header, the legend and the result's first rows. */
const HEIGHT_OF_THE_REST = 380;

const windowHeight = signal(document.documentElement.clientHeight);
addEventListener('resize', () => {
  windowHeight.value = document.documentElement.clientHeight;
});

const formats: Record<ExportFormat, string> = { csv: 'CSV', json: 'JSON', arrow: 'Arrow' };

function exported<T>({ value, problem }: Outcome<T>): T | undefined {
  if (problem) notify({ topic: 'export', tone: 'error', text: `The export failed: ${problem.message}.` });
  return value;
}

async function save(runId: number, format: ExportFormat): Promise<void> {
  const file = exported(await session.exportResult(runId, format));
  if (file) download(`result.${format}`, file);
}

function ScriptButton({ text }: Pick<ShownRun, 'text'>) {
  const [script, setScript] = useState<string>();
  return (
    <>
      <button
        type="button"
        class="quiet"
        onClick={async () => setScript(exported(await session.script({ ...work.peek(), ...text })))}
      >
        JavaScript
      </button>
      {script !== undefined && (
        <Dialog title="This query in JavaScript" onClose={() => setScript(undefined)}>
          <Scroller label="The script">
            <pre>{script}</pre>
          </Scroller>
          <div class="actions">
            <CopyButton text={script} what="the script" />
            <button type="button" class="primary" onClick={() => download('query.mjs', script)}>
              Save as query.mjs
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

function Results({ shown: { id, result, matches, text } }: { shown: ShownRun }) {
  const links = matches?.matchOfResult;
  const { match } = selection.value;
  const firstRow = match === undefined ? -1 : (links?.indexOf(match) ?? -1);
  return (
    <section class="results" aria-label="Result">
      <div class="bar">
        <h2>Result</h2>
        <span class="note push">{count(result.numRows, 'row')}</span>
        {Object.entries(formats).map(([format, title]) => (
          <button
            type="button"
            class="quiet"
            key={format}
            aria-label={`Save as ${title}`}
            onClick={() => save(id, format as ExportFormat)}
          >
            <Icon name="download" />
            {title}
          </button>
        ))}
        <ScriptButton text={text} />
      </div>
      <Grid
        label="Result rows"
        frame={result}
        focusRow={firstRow < 0 ? undefined : firstRow}
        markOf={(row) => (match !== undefined && links?.[row] === match ? 'picked' : undefined)}
        onPick={(row) => {
          const linked = links?.[row] ?? -1;
          if (linked >= 0) selectMatch(linked);
        }}
      />
    </section>
  );
}

export function MatchesView() {
  const room = windowHeight.value - HEIGHT_OF_THE_REST;
  const shown = run.value;
  if (!shown) return <NoRun />;
  const { matches, matchesProblem, input } = shown;
  return (
    <div class="matches-view">
      {matches && input && <Charts map={matches} frame={input} room={room} />}
      {matchesProblem && <Problem problem={matchesProblem} tone="warning" />}
      {!matches && !matchesProblem && (
        <p class="about">
          Charts show the matches of a <code>MATCH_RECOGNIZE</code> or a <code>MATCH</code>, and this query has neither.
        </p>
      )}
      <Results shown={shown} />
    </div>
  );
}
