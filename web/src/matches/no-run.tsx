import { shownTable } from '../data/actions.js';
import { starterQuery } from '../editor/starter.js';
import { loaded, status } from '../state/run.js';
import { change } from '../state/work.js';

export function NoRun() {
  if (status.value.kind === 'running') return <p class="empty">Running the query…</p>;
  const { spec, value } = loaded.value.find((table) => table.spec.name === shownTable.value) ?? loaded.value[0] ?? {};
  return (
    <div class="no-run">
      <p>This view fills in once the query runs.</p>
      {spec && value && status.value.kind === 'failed' && (
        <button
          type="button"
          class="primary"
          onClick={() => change({ language: 'sql', query: starterQuery(spec.name, value.frame) })}
        >
          Write a first query for this table
        </button>
      )}
    </div>
  );
}
