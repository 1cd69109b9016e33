// Prints the tables of docs/benchmarks.md. Arguments pick sections by name. `browser`, `playground` and `peers` install
// other programs, so they run only when named; `--peers` names the last.
// `--rows N` sizes the sections that are given `rows`.
import { parseArgs } from 'node:util';
import { fail } from '../scripts/process.mjs';
import { applications } from './applications.mjs';
import { automata, traces } from './automata.mjs';
import { browser } from './browser.mjs';
import { dataCliffs, spellings, wideRows } from './cliffs.mjs';
import { arrowInput, files } from './files.mjs';
import { filters } from './filters.mjs';
import { growth } from './growth.mjs';
import { hamelin } from './hamelin.mjs';
import { byHand, interfaces, largePatterns, windowPatterns } from './matching.mjs';
import { operators } from './operators.mjs';
import { size, startUp } from './package.mjs';
import { peers } from './peers/compare.mjs';
import { playground } from './playground.mjs';
import { FULL_SIZE, machine } from './setting.mjs';
import { failingStreams, streamMemory, streams } from './streams.mjs';
import { stress } from './stress.mjs';

const sections = {
  byHand,
  interfaces,
  growth,
  dataCliffs,
  wideRows,
  spellings,
  applications,
  largePatterns,
  windowPatterns,
  operators,
  streams,
  failingStreams,
  streamMemory,
  hamelin,
  filters,
  files,
  arrowInput,
  size,
  startUp,
  automata,
  traces,
  stress,
  browser,
  playground,
  peers,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: 'boolean' }, rows: { type: 'string', default: `${FULL_SIZE}` } },
});
const rows = Number(values.rows);
if (!(rows > 0 && rows % 1000 === 0)) fail('--rows must be a multiple of 1000.');
const named = values.peers ? [...positionals, 'peers'] : positionals;
const unknown = named.find((name) => !Object.hasOwn(sections, name));
if (unknown) fail(`No section ${unknown}. The sections are ${Object.keys(sections).join(', ')}.`);

console.log(machine);
const usual = Object.keys(sections).filter((name) => !['browser', 'playground', 'peers'].includes(name));
for (const name of named.length > 0 ? named : usual) await sections[name]({ rows });
