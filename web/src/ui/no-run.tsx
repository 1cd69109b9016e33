import { status } from '../state/run.js';

export const NoRun = () => (
  <p class="empty">
    {status.value.kind === 'running' ? 'Running the query…' : 'This view fills in once the query runs.'}
  </p>
);
