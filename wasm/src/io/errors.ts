import { inputError, RowrexError } from '../errors.js';
import type { FileOptions } from './options.js';

/** A little under the longest string of V8. */
const LONGEST_TEXT = 500_000_000;

const fileLabel = ({ name }: FileOptions): string => (name === undefined ? 'the file' : `\`${name}\``);

/** `problem` follows the file's name. */
export function fileError(options: FileOptions, problem: string, suggestion?: string): RowrexError {
  return inputError('invalid_file', `${fileLabel(options)} ${problem}`.toWellFormed(), suggestion);
}

/** Turns what a library throws over a file into a RowrexError. */
export async function reading<T>(format: string, options: FileOptions, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (cause) {
    if (cause instanceof RowrexError) throw cause;
    const message = `${fileLabel(options)} cannot be read as ${format}: ${(cause as Error)?.message ?? cause}`;
    throw new RowrexError({ phase: 'input', code: 'invalid_file', message }, { cause });
  }
}

/** For a text that has to be held in one piece. */
export function checkTextSize(size: number, what: string, options: FileOptions): void {
  if (size <= LONGEST_TEXT) return;
  const message = `${fileLabel(options)} has ${what} of more than ${LONGEST_TEXT / 1e6} MB`;
  throw new RowrexError({ phase: 'limit', code: 'file_too_large', message });
}
