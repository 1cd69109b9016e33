// The last step of linking. gzip finds repeats only within 32 kB, so functions that are alike are put side by side.
import { copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './process.mjs';

const CODE_SECTION = 10;
/** Functions are compared by their runs of this many bytes. */
const GRAM_BYTES = 6;
/** A run that more functions have is in reach anywhere. */
const MOST_HOLDERS = 60;
const WINDOW_BYTES = 30_000;
const FEATURES = [
  'simd',
  'exception-handling',
  'bulk-memory',
  'sign-ext',
  'nontrapping-float-to-int',
  'mutable-globals',
  'reference-types',
  'multivalue',
];

/** @param {Buffer} wasm @returns {Buffer[]} */
export function functionBodies(wasm) {
  let at = 8;
  const number = () => {
    let value = 0;
    for (let shift = 0; shift === 0 || wasm[at - 1] > 127; shift += 7) value |= (wasm[at++] & 127) << shift;
    return value;
  };
  const sized = () => {
    const length = number();
    at += length;
    return wasm.subarray(at - length, at);
  };
  while (wasm[at++] !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}

/**
 * Takes next the function that has the largest share of its runs in those just before it. Only runs that its place can
 * make a difference to count, and large functions are slightly preferred.
 * @param {Buffer[]} bodies @returns {number[]} each function's new place
 */
function placesBySimilarity(bodies) {
  const grams = new Map();
  const allGramsOf = bodies.map((body, index) => {
    const own = new Set();
    for (let at = 0; at + GRAM_BYTES <= body.length; at++) own.add(body.readUIntLE(at, GRAM_BYTES));
    return Array.from(own, (key) => {
      if (!grams.has(key)) grams.set(key, { holders: [], inWindow: 0 });
      grams.get(key).holders.push(index);
      return grams.get(key);
    });
  });
  const isTelling = ({ holders }) => holders.length > 1 && holders.length <= MOST_HOLDERS;
  const gramsOf = allGramsOf.map((own) => own.filter(isTelling));
  const weights = gramsOf.map(({ length }) => (length + 5) ** -0.9);
  const shared = new Int32Array(bodies.length);
  const count = (index, change) => {
    for (const gram of gramsOf[index]) {
      const before = gram.inWindow;
      gram.inWindow += change;
      if (before === 0 || gram.inWindow === 0) for (const holder of gram.holders) shared[holder] += change;
    }
  };

  const places = [];
  const left = [...bodies.keys()];
  const window = [];
  const share = (index) => shared[index] * weights[index];
  for (let place = 0, windowBytes = 0; left.length > 0; place++) {
    const best = left.reduce((most, index, at) => (share(index) > share(left[most]) ? at : most), 0);
    const [next] = left.splice(best, 1);
    places[next] = place;
    window.push(next);
    count(next, 1);
    for (windowBytes += bodies[next].length; windowBytes > WINDOW_BYTES; count(window.shift(), -1))
      windowBytes -= bodies[window[0]].length;
  }
  return places;
}

/** A section that names the functions, imported ones first. @param {string[]} names @returns {Buffer} */
function nameSection(names) {
  const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
  const sized = (bytes) => [...number(bytes.length), ...bytes];
  const entries = names.flatMap((name, index) => [...number(index), ...sized(Buffer.from(name))]);
  return Buffer.from([
    0,
    ...sized([...sized(Buffer.from('name')), 1, ...sized([...number(names.length), ...entries])]),
  ]);
}

/**
 * @param {import('./toolchain.mjs').Toolchain} toolchain @param {string} linked Emscripten's output, without its extension
 * @returns {string} the same for the smaller module
 */
export function shrink({ env }, linked) {
  const shrunk = `${linked}-shrunk`;
  const changed = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);
  if (changed(`${shrunk}.js`) > changed(`${linked}.wasm`)) return shrunk;
  const output = `${shrunk}.wasm`;
  const wasmOpt = (input, passes) =>
    run(join(env.EM_BINARYEN_ROOT, 'bin/wasm-opt'), [
      input,
      '-o',
      output,
      '--mvp-features',
      ...FEATURES.map((name) => `--enable-${name}`),
      ...passes,
    ]);

  // Emscripten's own -Oz would also link slower and less exact C libraries.
  wasmOpt(`${linked}.wasm`, [
    '--no-inline=*',
    '--low-memory-unused',
    '--zero-filled-memory',
    '--traps-never-happen',
    '--gufa',
    '-Oz',
    '-Oz',
  ]);
  const wasm = readFileSync(output);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === 'function');
  // Binaryen renumbers the calls, and takes the order from the names.
  const names = placesBySimilarity(functionBodies(wasm)).map((place) => `f${String(place).padStart(7, '0')}`);
  writeFileSync(output, Buffer.concat([wasm, nameSection([...imports.map((_, index) => `a${index}`), ...names])]));
  wasmOpt(output, ['--reorder-functions-by-name', '--optimize-level=2', '--shrink-level=2']);
  copyFileSync(`${linked}.js`, `${shrunk}.js`);
  return shrunk;
}
