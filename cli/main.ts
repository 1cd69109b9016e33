#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { program } from './commands.js';
import { describeFailure, UsageError } from './failures.js';
import { writeMessage } from './output.js';

const FAILED = 1;
const MISUSED = 2;

/** A query may open with a `--` comment, and a filter with a minus sign. No option has a space in its name. */
const asOperand = (argument: string): string => (/^-[^=]*\s/.test(argument) ? ` ${argument}` : argument);

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // The reader, such as `head`, has all that it wants.
  if (error.code === 'EPIPE') process.exit(0);
  writeMessage(`error: cannot write the output: ${error.message}`);
  process.exit(FAILED);
});

// By default V8 also optimises the parser and other code that a command is nearly done with, and the loops over rows
// wait their turn behind it.
setFlagsFromString('--wasm-tiering-budget=20000000');

try {
  await program().parseAsync(process.argv.slice(2).map(asOperand), { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : MISUSED;
  } else {
    writeMessage(`error: ${describeFailure(error)}`);
    process.exitCode = error instanceof UsageError ? MISUSED : FAILED;
  }
}
