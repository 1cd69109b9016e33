import type { Diagnostic } from './types.js';

/** What is at fault: the query's text, the data or options, a value met on the way, or the size of the job. */
export type Phase = 'compile' | 'input' | 'runtime' | 'limit';

const brand = Symbol.for('rowrex.error');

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

  /** @internal */
  get [brand](): true {
    return true;
  }

  /**
   * Before Node 20.19, `require` and `import` load a copy of this class each. Either knows the other's errors.
   * @internal
   */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass keeps the usual test
    return Object.hasOwn(this.prototype, brand) ? brand in Object(value) : super[Symbol.hasInstance](value);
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
