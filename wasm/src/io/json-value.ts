// JSON text to values, with no integer rounded.
import { parse } from 'lossless-json';
import { fileError } from './errors.js';
import { countLines } from './lines.js';
import type { FileOptions } from './options.js';

/** Spelled out, so that the search skips ahead. */
const MANY_DIGITS = new RegExp('\\d'.repeat(16));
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

/** Undefined for a text that the host's parser refuses, or might round. */
export function parsePlainJson(text: string): unknown {
  try {
    return MANY_DIGITS.test(text) && LONG_INTEGER.test(text) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `firstLine` is where the text starts in its file. */
export function parseJson(text: string, firstLine: number, options: FileOptions): unknown {
  const plain = parsePlainJson(text);
  if (plain !== undefined) return plain;
  // This slower parser also says where a fault is, whatever the JavaScript engine.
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
