// Requests and answers for automata and traces. wasm/inspection.cpp is the other half.
import type { AutomataOptions } from './automata-types.js';
import { rowBuilder } from './decode.js';
import { inputError } from './errors.js';
import { flag, queryRules, type Rules } from './options.js';
import type { ResultReader } from './read-result.js';
import { isRecord } from './source.js';
import type { Trace, TraceOptions } from './trace-types.js';
import type { Params } from './types.js';

export interface InspectionRequest extends Omit<TraceOptions, 'partition'> {
  word?: (readonly string[])[];
  partition?: number;
  /** The names of the partition's keys, or an empty one for a lone key. Each value is a parameter `partition.NAME`. */
  keys?: string[];
}

/** `head` and `steps` are JSON. */
export interface ExportedTrace {
  head: string;
  steps: string;
  /** The address of a result. */
  keys: number;
}

function wholeNumber(least: number, most: number): Rules[string] {
  return [
    `a whole number from ${least} to ${most}`,
    (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
  ];
}

const index = wholeNumber(0, 2 ** 31 - 1);
const maxStates = wholeNumber(1, 50_000);
const isName = (value: unknown): boolean => typeof value === 'string' && value.isWellFormed();
const isRow = (row: unknown): boolean => isName(row) || (Array.isArray(row) && [...row].every(isName));
const isKey = (value: unknown): boolean =>
  value === null || value instanceof Date || ['string', 'boolean', 'bigint'].includes(typeof value);

export const automataRules: Rules = {
  language: queryRules.language as Rules[string],
  timeColumn: queryRules.timeColumn as Rules[string],
  pattern: index,
  maxStates,
  word: [
    "names such as 'A B B', or an array of them",
    (word) => isName(word) || (Array.isArray(word) && [...word].every(isRow)),
  ],
};

export const traceRules: Rules = {
  ...queryRules,
  pattern: index,
  maxStates,
  partition: [
    "an object of keys, or a partition's number",
    (value) => isKey(value) || isRecord(value) || index[1](value),
  ],
  startRow: index,
  inputRow: index,
  prune: flag,
  maxSteps: wholeNumber(0, 100_000),
};

export function automataRequestOf({ word, ...options }: AutomataOptions): InspectionRequest {
  if (typeof word !== 'string')
    return { ...options, word: word?.map((row) => (typeof row === 'string' ? [row] : row)) };
  const rows = word.match(/[^\s,&]+(?:\s*&\s*[^\s,&]+)*/g) ?? [];
  return { ...options, word: rows.map((row) => row.split(/\s*&\s*/)) };
}

export function traceRequestOf({ partition, ...options }: TraceOptions): [InspectionRequest, Params] {
  if (options.inputRow !== undefined && (partition !== undefined || options.startRow !== undefined))
    throw inputError('invalid_option', '`inputRow` names the start by itself', 'leave out `partition` and `startRow`');
  if (partition === undefined || typeof partition === 'number')
    return [{ ...options, partition }, options.params ?? {}];
  const keys = Object.entries(isKey(partition) ? { '': partition } : (partition as object));
  return [
    { ...options, keys: keys.map(([name]) => name) },
    { ...options.params, ...Object.fromEntries(keys.map(([name, value]) => [`partition.${name}`, value])) },
  ];
}

export function decodeTrace({ head, steps, keys }: ExportedTrace, reader: ResultReader): Trace {
  const partition = rowBuilder(reader.read(keys).columns)(0, 1)[0];
  return { ...JSON.parse(head), partition, steps: JSON.parse(steps) };
}
