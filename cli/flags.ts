// The flags that several commands share, and what they mean to the library.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Engine, Limits, QueryOptions } from 'rowrex';
import { type FileOptions, FORMATS } from 'rowrex/io';
import { UsageError } from './failures.js';

type Pairs<T> = Record<string, T>;

export interface QueryFlags extends Pick<QueryOptions, 'language' | 'types' | 'dateOrder' | 'timeColumn'> {
  file?: string;
  now?: string;
  param?: Pairs<unknown>;
}

export interface LimitFlags extends Limits {
  timeoutMs?: number;
}

export interface FileFlags extends Omit<FileOptions, 'name' | 'format' | 'onProgress'> {
  inputFormat?: FileOptions['format'];
}

function refuse(expected: string): never {
  throw new InvalidArgumentError(`It must be ${expected}.`);
}

export const count = (text: string): number => (/^\d+$/.test(text) ? Number(text) : refuse('a whole number'));

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function duration(text: string): number {
  const [, amount, unit = 'ms'] =
    text.match(/^(\d+(?:\.\d+)?)(ms|s|m|h|d)?$/) ?? refuse('a number, or a time such as 30s or 5m');
  return Number(amount) * (MILLISECONDS[unit] as number);
}

/** `a=date,b=varchar`. A name may hold commas and equals signs, since a type holds neither. */
function addTypes(text: string, earlier: Pairs<string> = {}): Pairs<string> {
  if (!/.=[^=,]+$/s.test(text)) refuse('COLUMN=TYPE');
  const pairs = Array.from(text.matchAll(/\s*(.+?)=([^=,]+)(?:,|$)/gs), ([, name, type]) => [name, type?.trim()]);
  return { ...earlier, ...Object.fromEntries(pairs) };
}

function parameterValue(text: string): unknown {
  if (/^-?[1-9]\d*$/.test(text) && !Number.isSafeInteger(Number(text))) return BigInt(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function addParameter(text: string, earlier: Pairs<unknown> = {}): Pairs<unknown> {
  const [, name = '', value = ''] = text.match(/^:?([^=]+)=(.*)$/s) ?? refuse('NAME=VALUE');
  return { ...earlier, [name]: parameterValue(value) };
}

export const choice = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

export const languageFlag = (): Option =>
  choice('-l, --language <name>', "the query's language, by default sql", ['sql', 'hamelin']);

export const typesFlag = (): Option =>
  new Option('-t, --types <column=type,...>', 'types for columns, such as zip=varchar,day=date').argParser(addTypes);

export function addQueryFlags(command: Command): Command {
  return command
    .optionsGroup('The query:')
    .option('-f, --file <path>', 'read the query from a file, or from standard input with -')
    .addOption(languageFlag())
    .option('-p, --param <name=value>', 'a value for :name, as JSON or else as text; repeat for more', addParameter)
    .option('--time-column <name>', "Hamelin's time column, by default timestamp")
    .option('--now <time>', 'what now() gives, such as 2024-03-10T14:05')
    .optionsGroup('Reading files:')
    .addOption(typesFlag())
    .addOption(choice('--date-order <order>', 'how to read dates such as 03/04/2024', ['dmy', 'mdy', 'ymd']))
    .addOption(choice('--input-format <name>', 'in place of what the content suggests', [...FORMATS]))
    .option('--delimiter <character>', 'what separates cells; \\t is a tab', (text) => (text === '\\t' ? '\t' : text))
    .option('--encoding <name>', 'the character set, such as shift_jis')
    .option('--no-quotes', 'read quotation marks as ordinary characters')
    .option('--header <line>', 'the line that names the columns, from 1', count)
    .option('--no-header', 'no line names the columns')
    .option('--footer <rows>', 'rows to leave out at the end', count)
    .option('--fill-short-rows', 'read missing cells at the end of a row as NULL')
    .addOption(choice('--decimal <mark>', 'the decimal mark', ['.', ',']))
    .option('--nulls <text>', 'a cell that means NULL; repeat for more', (text, earlier: string[] = []) => [
      ...earlier,
      text,
    ])
    .option('--path <key>', 'the key that holds the rows in a JSON file');
}

/** The engine reads the time, so that it is spelled as in any file. */
function timeOf(engine: Engine, text: string): Date {
  const [row] = engine.query('SELECT TRY_CAST(:text AS timestamp) AS time', {}, { params: { text } });
  if (row?.time instanceof Date) return row.time;
  throw new UsageError(`--now must be a time such as 2024-03-10T14:05, not ${text}`);
}

export function queryOptionsOf(engine: Engine, flags: QueryFlags): QueryOptions {
  const now = flags.now === undefined ? undefined : timeOf(engine, flags.now);
  const { language, types, dateOrder, timeColumn, param } = flags;
  return { language, types, dateOrder, timeColumn, now, params: param };
}

export function limitOptionsOf({ timeoutMs, backtrackSteps, outputRows }: LimitFlags): QueryOptions {
  return { timeoutMs, limits: { backtrackSteps, outputRows } };
}

export function fileOptionsOf(flags: FileFlags): FileOptions {
  const { inputFormat, delimiter, quotes, encoding, header, footer, fillShortRows, decimal, nulls, path } = flags;
  return { format: inputFormat, delimiter, quotes, encoding, header, footer, fillShortRows, decimal, nulls, path };
}
