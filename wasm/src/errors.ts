import type { Diagnostic } from './types.js';

/** What is at fault: the query's text, the data or options, a value met on the way, or the size of the job. */
export type Phase = 'compile' | 'input' | 'runtime' | 'limit';

function fullMessage({ message, suggestion, line, column, excerpt }: Diagnostic): string {
  const advised = suggestion ? `${message}; ${suggestion}` : message;
  return excerpt ? `${advised}\nat line ${line}, column ${column}:\n${excerpt}` : advised;
}

/** Every failure of rowrex. The engine stays usable after one. */
export class RowrexError extends Error implements Diagnostic {
  override readonly name = 'RowrexError';
  declare readonly phase: Phase;
  declare readonly code: string;
  declare readonly suggestion?: string;
  declare readonly line?: number;
  declare readonly column?: number;
  declare readonly span?: { start: number; end: number };
  declare readonly excerpt?: string;

  constructor(details: Diagnostic & { phase: Phase }, options?: ErrorOptions) {
    super(fullMessage(details), options);
    const { message: _, ...fields } = details;
    Object.assign(this, fields);
  }
}

/** @internal */
export function inputError(code: string, message: string, suggestion?: string): RowrexError {
  return new RowrexError({ phase: 'input', code, message, ...(suggestion && { suggestion }) });
}

/**
 * As in "a string".
 * @internal
 */
export function describeValue(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  const kind = typeof value === 'object' ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
  return `${/^[aeio]/i.test(kind) ? 'an' : 'a'} ${kind === 'Object' || kind === 'Array' ? kind.toLowerCase() : kind}`;
}
