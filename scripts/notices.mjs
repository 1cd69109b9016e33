// The licences of all code by others that the package holds.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './process.mjs';

/** What is linked into the WebAssembly module, by its file in wasm/licenses/. */
const linked = {
  'antlr.txt': 'The ANTLR 4 C++ runtime',
  'crossguid.txt': 'crossguid, a part of the ANTLR runtime',
  'emscripten.txt': "Emscripten's runtime and embind",
  'fast_float.txt': 'fast_float',
  'llvm.txt': "LLVM's libc++, libc++abi, libunwind and compiler-rt",
  'musl.txt': 'musl',
  'nlohmann-json.txt': 'JSON for Modern C++',
  'ryu.txt': 'Ryu, a part of libc++',
  'unordered_dense.txt': 'ankerl::unordered_dense',
};

const read = (/** @type {string[]} */ ...path) => readFileSync(join(root, ...path), 'utf8').trim();

/** @param {string} folder @returns {[title: string, text: string]} */
function noticeOfPackage(folder) {
  const { name, version, license, author } = JSON.parse(read(folder, 'package.json'));
  const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const stated = `By ${author?.name ?? author ?? 'its authors'}, under the ${license} licence. It comes with no text of it.`;
  return [`${name} ${version}`, files.map((file) => read(folder, file)).join('\n\n') || stated];
}

/** @param {string[]} bundledFiles relative to the checkout @returns {string} */
export function notices(bundledFiles) {
  const packages = new Set(bundledFiles.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const sections = [
    ...Object.entries(linked).map(([file, title]) => [title, read('wasm/licenses', file)]),
    ...[...packages].sort().map(noticeOfPackage),
  ];
  const texts = sections.map(([title, text]) => `${title}\n${'='.repeat(title.length)}\n\n${text}\n`);
  return ['rowrex includes the following software.\n', ...texts].join('\n\n');
}
