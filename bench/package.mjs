// What the package costs before its first row: bytes to download, and time to start.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { root } from '../scripts/process.mjs';
import { plainEnvironment } from './processes.mjs';
import { table } from './timing.mjs';

const PROCESSES = 15;

/** The files that importing an entry loads at once. @param {string} file @returns {Set<string>} */
function filesOf(file) {
  const { inputs } = buildSync({
    absWorkingDir: root,
    entryPoints: [file],
    bundle: true,
    format: 'esm',
    platform: 'node',
    write: false,
    metafile: true,
    logLevel: 'error',
  }).metafile;
  const files = new Set([file]);
  for (const found of files)
    for (const { path, kind, external } of inputs[found].imports)
      if (kind === 'import-statement' && !external) files.add(path);
  return files;
}

export function size() {
  const print = table('Size', ['Entry', 'Files', 'As shipped (kB)', 'Gzipped (kB)']);
  const entries = {
    rowrex: [...filesOf('dist/index.js')],
    'rowrex/slim and rowrex.wasm': [...filesOf('dist/slim.js'), 'dist/rowrex.wasm'],
  };
  for (const [name, files] of Object.entries(entries)) {
    const contents = files.map((file) => readFileSync(join(root, file)));
    const kilobytes = (all) => all.reduce((sum, { length }) => sum + length, 0) / 1000;
    print([
      name,
      `${files.length}`,
      kilobytes(contents),
      kilobytes(contents.map((bytes) => gzipSync(bytes))).toFixed(1),
    ]);
  }
}

const dips = `SELECT * FROM prices MATCH_RECOGNIZE (
  ORDER BY day MEASURES TOP.day AS began, LAST(DOWN.price) AS bottom, LAST(UP.day) AS ended
  PATTERN (TOP DOWN+ UP+) DEFINE DOWN AS price < PREV(price), UP AS price > PREV(price))`;

/** @param {() => number} measure @returns {number} */
const median = (measure) => Array.from({ length: PROCESSES }, measure).sort((a, b) => a - b)[PROCESSES >> 1];

/** @param {string[]} args @param {string} [input] @returns {string} */
const node = (args, input) =>
  execFileSync(process.execPath, args, { cwd: root, env: plainEnvironment, input, encoding: 'utf8' });

/** @param {string[]} args @param {string} [input] @returns {number} */
function wholeProcessMs(args, input) {
  const start = performance.now();
  node(args, input);
  return performance.now() - start;
}

export function startUp() {
  const print = table('Start-up', ['In a new process', 'Time (ms)']);
  for (const entry of ['rowrex', 'rowrex/worker']) {
    const script = `const start = performance.now();
      const { matchRecognize } = await import('${entry}');
      const rows = await matchRecognize(process.argv[1], { day: [1, 2, 3, 4], price: [10, 8, 7, 9] });
      const elapsed = performance.now() - start;
      console.log(rows.length === 1 ? elapsed : NaN);`;
    print([
      `${entry}, from import to first result`,
      median(() => Number(node(['--input-type=module', '--eval', script, dips]))),
    ]);
  }
  const csv = 'day,price\n1,10\n2,8\n3,7\n4,9\n';
  print([
    '`rowrex query` on a small CSV, the whole process',
    median(() => wholeProcessMs(['dist/cli.js', 'query', dips, '-'], csv)),
  ]);
  print(['Node with nothing to do, the whole process', median(() => wholeProcessMs(['--eval', '']))]);
}
