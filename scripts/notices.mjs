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

/** @param {string[]} bundledFiles relative to the checkout @returns {[title: string, text: string][]} */
function noticesOfPackages(bundledFiles) {
  const packages = new Set(bundledFiles.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...packages].sort().map(noticeOfPackage);
}

/** @param {string} subject @param {string[][]} sections @returns {string} */
function noticesText(subject, sections) {
  const texts = sections.map(([title, text]) => `${title}\n${'='.repeat(title.length)}\n\n${text}\n`);
  return [`${subject} includes the following software.\n`, ...texts].join('\n\n');
}

/** @param {string[]} bundledFiles @returns {string} */
export const notices = (bundledFiles) =>
  noticesText('rowrex', [
    ...Object.entries(linked).map(([file, title]) => [title, read('wasm/licenses', file)]),
    ...noticesOfPackages(bundledFiles),
  ]);

/** The page can be hosted by itself, so its notices repeat the package's. @param {string[]} bundledFiles @returns {string} */
export function playgroundNotices(bundledFiles) {
  const own = noticesText('The playground', [
    ...noticesOfPackages(bundledFiles),
    ['Graphviz, a part of @viz-js/viz', read('web/licenses/graphviz.txt')],
    ['Expat, a part of @viz-js/viz', read('web/licenses/expat.txt')],
    ['rowrex', read('LICENSE')],
  ]);
  return `${own}\n\n${read('dist/THIRD-PARTY-NOTICES.txt')}\n`;
}
