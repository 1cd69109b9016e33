import type { TraceCheck, TraceValue } from 'rowrex/worker';
import { Icon } from '../ui/icon.js';

const spelled = ({ value, type }: TraceValue): string =>
  value === null ? 'NULL' : type === 'varchar' ? `'${value}'` : String(value);

/** Conditions, each with its result and the values that it compared. */
export const Checks = ({ checks }: { checks: TraceCheck[] }) => (
  <ul class="checks">
    {checks.map(({ text, result, error, values }, index) => (
      <li key={index}>
        <span class={`tag ${result ? 'success' : 'error'}`}>
          <Icon name={result ? 'check' : 'close'} />
          {error ? 'error' : String(result ?? 'NULL')}
        </span>
        <code class="condition">{text}</code>
        {error}
        {values.map((value, at) => (
          <span key={at} class="value">
            {value.text} is <b>{spelled(value)}</b>
          </span>
        ))}
      </li>
    ))}
  </ul>
);
