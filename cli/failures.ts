import { getSystemErrorMap } from 'node:util';
import { RowrexError } from 'rowrex';

/** The command's arguments make no sense together. */
export class UsageError extends Error {}

/** A file could not be opened, read or written. */
export class FileError extends Error {
  constructor(action: string, cause: unknown) {
    const { errno, message } = cause as NodeJS.ErrnoException;
    super(`cannot ${action}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`, { cause });
  }
}

const RENAMED_FLAGS: Record<string, string> = { params: '--param', format: '--input-format', onLate: '--late-rows' };

/** How the library's messages name its options. A column, also in backticks, must not pass for one. */
const OPTION_MENTION =
  /the `(\w+)` option|`limits\.(\w+)`|`(dateOrder|timeColumn|timeoutMs|allowedLateness|onLate)`|(?<=it in )`(params)`|`(types)`(?= names| gives)/g;

function flagOf(_mention: string, ...groups: unknown[]): string {
  const option = groups.find((group) => group !== undefined) as string;
  return RENAMED_FLAGS[option] ?? `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function describeFailure(error: unknown): string {
  if (error instanceof UsageError || error instanceof FileError) return error.message;
  if (!(error instanceof RowrexError)) return (error as Error).stack ?? String(error);
  const { message, excerpt = '' } = error;
  return (
    message
      .slice(0, message.length - excerpt.length)
      .replace(/turn off the `(\w+)` option/, 'use --no-$1')
      .replace(OPTION_MENTION, flagOf) + excerpt
  );
}
