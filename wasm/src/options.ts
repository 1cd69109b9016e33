// Checks what callers pass, since JavaScript callers have no compiler to do it.
import { describeValue, inputError } from './errors.js';
import { isRecord } from './source.js';

type Rule = [expected: string, test: (value: unknown) => boolean];
export type Rules = Record<string, Rule>;

const object: Rule = ['an object', isRecord];
export const callable: Rule = ['a function', (value) => typeof value === 'function'];
const positive: Rule = ['a number of at least 1', (value) => typeof value === 'number' && value >= 1];
export const notNegative: Rule = ['a number that is not negative', (value) => typeof value === 'number' && value >= 0];
export const flag: Rule = ['a boolean', (value) => typeof value === 'boolean'];
export const isString = (value: unknown): value is string => typeof value === 'string';

/** As in src/core/calendar.h. */
const TIME_RANGE_MS = 10_000_000 * 86_400_000;
const isTime = (value: unknown): boolean =>
  (value instanceof Date || typeof value === 'number') && Math.abs(value.valueOf()) <= TIME_RANGE_MS;

/** All that 32-bit WebAssembly can address. */
export const MOST_MEMORY_MIB = 4096;

export const engineRules: Rules = {
  memoryMiB: [
    `a whole number from 16 to ${MOST_MEMORY_MIB}`,
    (value) => Number.isInteger(value) && (value as number) >= 16 && (value as number) <= MOST_MEMORY_MIB,
  ],
};

export const readRules: Rules = {
  types: ['an object of type names', (value) => isRecord(value) && Object.values(value).every(isString)],
  dateOrder: ["'dmy', 'mdy' or 'ymd'", (value) => value === 'dmy' || value === 'mdy' || value === 'ymd'],
};

export const queryRules: Rules = {
  ...readRules,
  language: ["'sql' or 'hamelin'", (value) => value === 'sql' || value === 'hamelin'],
  timeColumn: ["a column's name", (value) => typeof value === 'string' && value !== '' && value.isWellFormed()],
  now: ['a Date, or milliseconds since 1970', isTime],
  params: object,
  limits: object,
  timeoutMs: notNegative,
  onProgress: callable,
};

export const limitRules: Rules = { dfaCacheBytes: notNegative, backtrackSteps: positive, outputRows: notNegative };

const signatureRules: Rules = {
  args: ['an array of type names', (value) => Array.isArray(value) && value.every(isString)],
  returns: ["a type's name", isString],
  takesNulls: flag,
};

export const functionRules: Rules = { ...signatureRules, call: callable };
export const aggregateRules: Rules = { ...signatureRules, init: callable, step: callable, result: callable };

/** `what` names the object in errors. Keys that are undefined count as absent. */
export function checkOptions(options: unknown, rules: Rules, what: string, required: readonly string[] = []): void {
  if (!isRecord(options))
    throw inputError('invalid_option', `${what} must be an object, not ${describeValue(options)}`);
  for (const key of [...Object.keys(options), ...required]) {
    if (!Object.hasOwn(rules, key)) {
      throw inputError(
        'invalid_option',
        `no \`${key}\` in ${what}`,
        `the choices are ${Object.keys(rules).join(', ')}`,
      );
    }
    const [expected, test] = rules[key] as Rule;
    if ((options[key] !== undefined || required.includes(key)) && !test(options[key])) {
      throw inputError('invalid_option', `\`${key}\` must be ${expected}`);
    }
  }
}

export function checkQueryText(text: unknown, noun = 'query'): void {
  if (typeof text !== 'string')
    throw inputError('invalid_argument', `the ${noun} must be a string, not ${describeValue(text)}`);
  if (!text.isWellFormed()) throw inputError('invalid_argument', `the ${noun} has half of a surrogate pair`);
}
