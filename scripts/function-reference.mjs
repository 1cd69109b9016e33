// Writes docs/functions.md from the registry of the built module.
import { mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import createModule from '../dist/module.js';

export const page = new URL('../docs/functions.md', import.meta.url);

const INTRODUCTION = `# Functions

<!-- Generated from the registry in src/expr by \`node scripts/function-reference.mjs\`, after a build. -->

Names and meanings are Trino's, where it has the function. Other engines' names are accepted where they have one meaning.
A function gives NULL if any argument is NULL, unless its entry says otherwise, and \`try\` turns its errors into NULL.

In a signature, \`?\` marks an optional argument and \`...\` one that repeats. \`T\` and \`U\` each stand for any one type. A
\`bigint\` serves as a \`double\`, a whole \`double\` as a \`bigint\`, and a \`date\` as a \`timestamp\`. \`interval\` is a fixed
length of time, and \`interval year to month\` a number of months.`;

/** The sections in order, each with what holds for all its functions. */
const SECTIONS = {
  Conditionals: 'All but `greatest` and `least` accept NULL. Those two pass over NaN.',
  Numbers: 'Overflow of a `bigint` is an error. A `double` becomes infinite or NaN.',
  Bits: "Integers are 64 bits in two's complement.",
  Text: 'A character is a Unicode code point. Positions count from 1.',
  'Regular expressions': `Patterns are written as in Java and run on JavaScript's engine. \`\\d\`, \`\\s\` and \`\\w\` cover ASCII; \`\\b\`, \`\\p{L}\` and
\`[[:alpha:]]\` cover Unicode. The flags \`(?i)\`, \`(?m)\`, \`(?s)\` and \`(?x)\` go at the start. Possessive quantifiers, atomic
groups and nested character classes are errors. The engine backtracks, so a pattern such as \`(a+)+$\` can take exponential
time; [\`timeoutMs\`](limits.md#time) stops it.`,
  Times: `All times are in UTC. The units are \`year\`, \`quarter\`, \`month\`, \`week\`, \`day\`, \`hour\`, \`minute\`, \`second\`,
\`millisecond\` and \`microsecond\`, also in the plural or shortened, as in \`yy\`, \`qq\`, \`mm\`, \`wk\`, \`dd\`, \`hh\`, \`mi\`, \`ss\`, \`ms\`
and \`us\`. Weeks start on Monday. A date moved by a unit shorter than a day is a timestamp.`,
  'Fields of times': 'The fields of a negative interval are negative.',
  'Times as text': `A column whose texts all spell times is read as times when it is loaded, and the functions that read by a format then
pass it through. To have the format decide, declare the column \`varchar\` in \`types\`. Formats come in three spellings:

| Field | \`date_format\`, \`date_parse\` | \`format_datetime\`, \`parse_datetime\` | \`to_char\`, \`to_date\`, \`to_timestamp\` |
|---|---|---|---|
| year; in two digits, read as 1970 to 2069 | \`%Y\`; \`%y\` | \`yyyy\`; \`yy\` | \`YYYY\`; \`YY\` |
| month: \`03\`, \`3\`, \`Mar\`, \`March\` | \`%m\`, \`%c\`, \`%b\`, \`%M\` | \`MM\`, \`M\`, \`MMM\`, \`MMMM\` | \`MM\`, none, \`MON\`, \`MONTH\` |
| day of the month: \`05\`, \`5\`; of the year | \`%d\`, \`%e\`; \`%j\` | \`dd\`, \`d\`; \`DDD\` | \`DD\`, none; \`DDD\` |
| weekday: \`Sun\`, \`Sunday\`, \`7\` | \`%a\`, \`%W\`, none | \`EEE\`, \`EEEE\`, \`e\` | \`DY\`, none, none |
| ISO week; its year | \`%v\`; \`%x\` | \`ww\`; \`xxxx\` | none |
| hour to 23; to 12; \`AM\` or \`PM\` | \`%H\`, \`%k\`; \`%h\`, \`%l\`; \`%p\` | \`HH\`, \`H\`; \`hh\`, \`h\`; \`a\` | \`HH24\`; \`HH12\`; \`AM\` |
| minute; second; its fraction | \`%i\`; \`%s\`; \`%f\` | \`mm\`; \`ss\`; \`SSS\` | \`MI\`; \`SS\`; \`FF3\`, \`FF6\` |
| time of day: \`14:05:00\`, \`02:05:00 PM\` | \`%T\`, \`%r\` | none | none |
| offset: \`+0000\`, \`+00:00\` | none | \`Z\`, \`ZZ\` | none |
| other letters | as they are | in single quotes | in double quotes |`,
  Arrays: `\`ARRAY[1, 2]\` makes an array, \`a[1]\` reads its first element, and \`||\` joins arrays or adds an element. \`concat\`,
\`contains\` and \`reverse\`, listed under [Text](#text), take arrays too.`,
  Aggregates: `All aggregates work in \`DEFINE\`, \`MEASURES\`, \`GROUP BY\` and windows, and take \`DISTINCT\`, \`ORDER BY\` and \`FILTER\`. They skip
NULLs unless their entry says otherwise. Of no values, counts are 0 and the others NULL.`,
  'Statistical aggregates': 'Those of two arguments skip the rows in which either is NULL. Percentiles put NaN last.',
};

/** @returns {Promise<{ name: string, section: string, signatures: string[], descriptions: string[], aliases: string[] }[]>} */
export async function listFunctions() {
  const functions = new Map();
  for (const line of (await createModule()).listFunctions().split('\n').slice(0, -1)) {
    const [section, signature, description, aliases] = line.split('\t');
    if (section === 'Operators') continue;
    if (!(section in SECTIONS)) throw new Error(`The section "${section}" has no place in the reference.`);
    const name = signature.slice(0, signature.indexOf('('));
    if (!functions.has(name))
      functions.set(name, { name, section, signatures: [], descriptions: [], aliases: aliases.match(/\S+/g) ?? [] });
    functions.get(name).signatures.push(signature);
    if (description) functions.get(name).descriptions.push(description);
  }
  return [...functions.values()];
}

function tableRow({ signatures, descriptions, aliases }) {
  const code = (text) => `\`${text.replace('->', '→')}\``;
  const cells = [signatures.map(code).join('<br>'), descriptions.join(' '), aliases.map(code).join(', ')];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

export async function renderReference() {
  const functions = await listFunctions();
  const sections = Object.entries(SECTIONS).map(([title, notes]) => {
    const rows = functions.filter(({ section }) => section === title).map(tableRow);
    return `## ${title}\n\n${notes}\n\n| Function | Result | Other names |\n|---|---|---|\n${rows.join('\n')}`;
  });
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  mkdirSync(new URL('.', page), { recursive: true });
  writeFileSync(page, await renderReference());
}
