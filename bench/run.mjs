// Prints the tables of docs/benchmarks.md. Arguments pick sections by name; `browser` needs Chromium, so it runs only then.
import { cpus } from 'node:os';
import { browser } from './browser.mjs';
import { arrowInput, files } from './files.mjs';
import { filters } from './filters.mjs';
import { byHand, failingSearches, interfaces, largePatterns, windowPatterns } from './matching.mjs';
import { operators } from './operators.mjs';
import { size, startUp } from './package.mjs';
import { failingStreams, streamMemory, streams } from './streams.mjs';

const sections = {
  byHand,
  interfaces,
  failingSearches,
  largePatterns,
  windowPatterns,
  operators,
  streams,
  failingStreams,
  streamMemory,
  filters,
  files,
  arrowInput,
  size,
  startUp,
  browser,
};
const chosen =
  process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections).filter((name) => name !== 'browser');
const unknown = chosen.find((name) => !Object.hasOwn(sections, name));
if (unknown) {
  console.error(`No section ${unknown}. The sections are ${Object.keys(sections).join(', ')}.`);
  process.exit(1);
}
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
for (const name of chosen) await sections[name]();
