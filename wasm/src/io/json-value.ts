// JSON text to values, with no integer rounded.
import { parse } from 'lossless-json';
import { fileError } from './errors.js';
import { countLines } from './lines.js';
import type { FileOptions } from './options.js';

/** It may also match inside a string, which only costs time. */
const LONG_INTEGER = /[:,[]\s*-?\d{16,}\s*[,\]}]/;

function exactNumber(text: string): number | bigint {
  const number = Number(text);
  return Number.isSafeInteger(number) || !/^-?\d+$/.test(text) ? number : BigInt(text);
}

/** Python writes these by default, though JSON has no such numbers. */
function withFiniteWords(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  let isInString = false;
  return text.replace(/\\.|"|NaN|Infinity/g, (token) => {
    if (token === '"') isInString = !isInString;
    if (isInString || !/^[NI]/.test(token)) return token;
    return token === 'NaN' ? 'null' : '1e999';
  });
}

/** `firstLine` is where the text starts in its file. */
export function parseJson(text: string, firstLine: number, options: FileOptions): unknown {
  try {
    if (!LONG_INTEGER.test(text)) return JSON.parse(text);
  } catch {
    // The slower parser below says where the fault is, whatever the JavaScript engine.
  }
  const standard = withFiniteWords(text);
  try {
    return parse(standard, null, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue });
  } catch (error) {
    if (error instanceof RangeError) throw fileError(options, 'is nested too deeply');
    const [, problem, position] = /^(.*?)(?: at position (\d+))?$/s.exec((error as Error).message) ?? [];
    const line = firstLine + countLines(standard.trimEnd().slice(0, Number(position ?? 0)));
    throw fileError(
      options,
      `is not valid JSON in line ${line}: ${problem}`,
      problem?.startsWith('Expected end') ? 'put several records in an array, or each on a line of its own' : undefined,
    );
  }
}
