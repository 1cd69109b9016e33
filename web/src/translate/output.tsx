import type { ComponentChildren } from 'preact';
import type { Diagnostic } from 'rowrex/worker';
import { CopyButton } from '../ui/code.js';
import { Problem } from '../ui/text.js';

interface Props {
  title: string;
  /** The method of the API that gives it. */
  call: string;
  text?: string;
  problem?: Diagnostic;
  isPending: boolean;
  /** In place of the plain text. */
  children?: ComponentChildren;
}

export const Output = ({ title, call, text, problem, isPending, children }: Props) => (
  <section class="output" aria-label={title} aria-busy={isPending}>
    <div class="bar">
      <h2>{title}</h2>
      <code class="note push">engine.{call}</code>
      {text !== undefined && !problem && <CopyButton text={text} what={title} />}
    </div>
    {problem ? <Problem problem={problem} tone="warning" /> : (children ?? <pre>{text}</pre>)}
  </section>
);
