// What the fuzzers start from: the other tests' queries and a call of every function, over the columns of queries.cpp.
import { readdirSync, readFileSync } from 'node:fs';
import { filterGenerator, types as filterTypes } from '../integration/random-filters.mjs';
import { hamelinCases, sqlCases, tables as translatedTables } from '../integration/translate-cases.mjs';
import { seededRandom } from '../js/random.mjs';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const everyNth = (items, wanted) => items.filter((_, index) => index % Math.ceil(items.length / wanted) === 0);

const OWN_COLUMNS = new Set('id g v w k n x s ok ts timestamp d i a b'.split(' '));
const COLUMNS = {
  bigint: ['v', 'n'],
  double: ['w', 'x'],
  varchar: ['k', 's', 'g'],
  boolean: ['ok'],
  date: ['d'],
  timestamp: ['ts'],
  timestamptz: ['n'],
  interval: ['i'],
  'interval year to month': ["INTERVAL '1' MONTH"],
  array: ['a', 'b'],
};

/** Puts a column of the same type in the place of each that the fuzzer's table lacks. */
function overOwnColumns(text, columns) {
  const others = new Map(
    columns
      .filter(({ name }) => !OWN_COLUMNS.has(name))
      .map(({ name, type }, index) => [name, COLUMNS[type][index % COLUMNS[type].length]]),
  );
  return text.replace(/\b[a-z_]+(\.[a-z_]+)?\b/g, (name) => others.get(name) ?? name);
}

const columnsOf = (tables) => Object.values(tables).flatMap(({ columns }) => columns);

function conformanceQueries() {
  const columns = columnsOf(JSON.parse(read('../conformance/everyday.tables.json')));
  return readdirSync(new URL('../conformance', import.meta.url))
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => everyNth(read(`../conformance/${name}`).trim().split('\n'), 30))
    .map((line) => JSON.parse(line))
    .map(({ sql, language }) => ({ text: overOwnColumns(sql, columns), isHamelin: language === 'hamelin' }));
}

const translatedQueries = (cases, isHamelin) =>
  Object.values(cases)
    .flat()
    .map((each) => ({ text: overOwnColumns(each.text ?? each, columnsOf(translatedTables)), isHamelin }));

const signatures = [...read('../../docs/functions.md').matchAll(/`(\w+)\(([^`]*)\) → [^`]*`/g)];

function functionQueries() {
  const argument = (parameter, index) => {
    if (/unit|field/.test(parameter)) return "'day'";
    const columns = COLUMNS[/: ([a-z ]+)/.exec(parameter)?.[1]] ?? COLUMNS.bigint;
    return /array\(varchar/.test(parameter) ? 'b' : columns[index === 0 ? 0 : columns.length - 1];
  };
  return signatures.map(([, name, parameters]) => ({
    text: `SELECT try(${name}(${parameters ? parameters.split(', ').map(argument) : ''})) FROM t`,
  }));
}

const queries = [
  ...conformanceQueries(),
  ...translatedQueries(sqlCases, false),
  ...translatedQueries(hamelinCases, true),
];
const textsIn = (isHamelin) => queries.filter((query) => query.isHamelin === isHamelin).map(({ text }) => text);

function filters() {
  const filter = filterGenerator(seededRandom(1), true);
  const columns = Object.entries(filterTypes).map(([name, type]) => ({ name, type }));
  return Array.from({ length: 200 }, (_, index) => overOwnColumns(filter(index % 3), columns));
}

const times = [
  "2024-03-10T14:05:00.123456+01:30\nyyyy-MM-dd'T'HH:mm:ss.SSSSSSZZ",
  'Sun, 10 Mar 2024 14:05:00 GMT\nEEE, dd MMM yyyy HH:mm:ss z',
  'March 10th, 2024 2:05 pm\n%M %D, %Y %l:%i %p',
  '10.03.2024 14:05\nDD.MM.YYYY HH24:MI',
  '3/10/24\n%c/%e/%y',
  '2024/03/10 24:00:00Z',
  'March 2024\nMonth YYYY',
  "2024-W10-7\nxxxx-'W'ww-e",
  '1 day, 2.5 hours 3 months',
  '-1 02:30:15.25',
  '2-11',
];

/** A grammar's keywords and signs. */
function wordsOf(grammar) {
  const text = read(`../../grammar/${grammar}.g4`).replace(/^\s*\/\/.*/gm, '');
  const keywords = /tokens \{([^}]*)\}/.exec(text)[1].match(/[A-Z_]*[A-Z]/g);
  const signs = Array.from(text.matchAll(/ '([^\w\s'\\]+)'/g), ([, sign]) => sign);
  return [...keywords.map((keyword) => ` ${keyword} `), ...signs];
}

/** For each target in main.cpp, its first inputs and its dictionary. */
export const targets = {
  run: {
    seeds: [...queries, ...functionQueries()].map(
      ({ text, isHamelin }, index) => String.fromCharCode(64 + 2 * (index % 16) + (isHamelin ? 1 : 0)) + text,
    ),
    words: [...wordsOf('Sql'), ...wordsOf('Hamelin'), ...signatures.map(([, name]) => name)],
  },
  sql: { seeds: textsIn(false), words: wordsOf('Sql') },
  hamelin: { seeds: textsIn(true), words: wordsOf('Hamelin') },
  filter: { seeds: filters(), words: wordsOf('Filter') },
  time: { seeds: times, words: times.flatMap((time) => time.match(/%?[a-z]+|\d+/gi)) },
};
