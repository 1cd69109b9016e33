import type { ComponentChildren } from 'preact';
import type { Diagnostic } from 'rowrex/worker';
import { Icon } from './icon.js';

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount.toLocaleString('en-US')} ${amount === 1 ? one : many}`;

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Text in which backticks mark code, as they do in the engine's messages. */
export const Prose = ({ text }: { text: string }) => (
  <>{text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>
);

interface ProblemProps {
  problem: Diagnostic;
  tone?: 'error' | 'warning';
  /** Ways out of it. */
  children?: ComponentChildren;
}

export const Problem = ({ problem, tone = 'error', children }: ProblemProps) => (
  <p class={`message ${tone}`}>
    <Icon name="warning" />
    <span>
      {problem.line !== undefined && <b>{`Line ${problem.line}, column ${problem.column}: `}</b>}
      <Prose text={problem.line === undefined ? sentence(problem.message) : problem.message} />
      {problem.suggestion && <Prose text={`; ${problem.suggestion}`} />}
    </span>
    {children}
  </p>
);
