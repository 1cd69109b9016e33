// Makes dist/ from the TypeScript and the linked module. Libraries are bundled, so the package depends on nothing and a
// browser can load it as it is.
import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, transformSync } from 'esbuild';
import { notices } from './notices.mjs';
import { root, run } from './process.mjs';

/** Files in dist/, by their sources in wasm/src/. package.json says who gets which. */
const entries = {
  index: 'index.ts',
  node: 'node.ts',
  slim: 'slim.ts',
  io: 'io/index.ts',
  worker: 'worker/browser.ts',
  'worker-node': 'worker/node.ts',
  module: 'embedded.ts', // for scripts/function-reference.mjs
};
/** For `require` where Node cannot load an ES module with it. */
const commonJsEntries = ['index', 'slim', 'io', 'worker-node'];

const sources = join(root, 'wasm/src');
const dist = join(root, 'dist');
const tsc = join(root, 'node_modules/.bin/tsc');

/** @param {Record<string, string>} generated the texts of the modules in generated.d.ts @returns {import('esbuild').Plugin} */
const generatedModules = (generated) => ({
  name: 'generated',
  setup(bundler) {
    bundler.onResolve({ filter: /^generated:/ }, ({ path }) => ({ path: path.split(':')[1], namespace: 'generated' }));
    bundler.onLoad({ filter: /./, namespace: 'generated' }, ({ path }) => ({
      contents: generated[path],
      resolveDir: sources,
    }));
  },
});

/** @param {import('esbuild').BuildOptions} options @param {Record<string, string>} [generated] */
const bundleWith = (options, generated = {}) =>
  build({
    absWorkingDir: root,
    bundle: true,
    format: 'esm',
    target: 'es2022',
    external: ['node:*'],
    metafile: true,
    plugins: [generatedModules(generated)],
    ...options,
  });

/** @param {string} wasmFile @returns {Promise<string>} a module that holds the file */
async function embed(wasmFile) {
  const { outputFiles } = await bundleWith({ entryPoints: [join(sources, 'printable-bytes.ts')], write: false });
  const { toPrintable } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  return `import { fromPrintable } from './printable-bytes.js';
    const printable = ${JSON.stringify(toPrintable(readFileSync(wasmFile)))};
    export const binary = () => fromPrintable(printable);`;
}

/** @param {Record<string, string>} generated @returns {Promise<string>} a module that holds the worker's script */
async function bundleThread(generated) {
  const outfile = join(dist, 'worker-thread.js');
  await bundleWith({ entryPoints: [join(sources, 'worker/thread.ts')], format: 'iife', outfile }, generated);
  return `export default ${JSON.stringify(readFileSync(outfile, 'utf8'))};`;
}

/** One bundle holds all entries, so that they share their classes. @param {Record<string, string>} generated */
async function bundleCommonJs(generated) {
  const folder = join(dist, 'cjs');
  const getters = commonJsEntries.map((name) => `exports['${name}'] = () => require('./${entries[name]}');`);
  await bundleWith(
    { stdin: { contents: getters.join('\n'), resolveDir: sources }, format: 'cjs', outfile: join(folder, 'all.js') },
    { ...generated, binary: `exports.binary = () => require('node:fs').readFileSync(__dirname + '/../rowrex.wasm');` },
  );
  for (const name of commonJsEntries)
    writeFileSync(join(folder, `${name}.js`), `module.exports = require('./all.js')['${name}']();\n`);
  writeFileSync(join(folder, 'package.json'), '{ "type": "commonjs" }\n');
  cpSync(join(dist, 'types'), join(folder, 'types'), { recursive: true });
}

/** It imports the package as any other program would. */
function bundleCommandLine() {
  run(tsc, ['--project', 'cli']);
  return bundleWith({
    entryPoints: { cli: 'cli/main.ts' },
    platform: 'node',
    external: ['rowrex'],
    // commander is CommonJS, and requires Node's modules.
    banner: { js: "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);" },
    splitting: true,
    chunkNames: 'cli-[hash]',
    outdir: dist,
  });
}

/**
 * Minifies our own code. Lines stay short, since Node prints the one that throws. Classes keep their names, which
 * `console.log` shows; esbuild's own `keepNames` would slow down every closure.
 * @param {import('esbuild').Metafile} metafile
 */
function compact({ outputs }) {
  for (const [file, { inputs }] of Object.entries(outputs)) {
    const written = readFileSync(join(root, file), 'utf8');
    // Vite would not know `import.meta.url` across a line break.
    if (
      written.includes('import.meta') ||
      Object.keys(inputs).some((input) => /^generated:(binary|thread)|node_modules/.test(input))
    )
      continue;
    const code = written.replace(/^var ([A-Z]\w*) = class\b.*\{$/gm, '$& static name = "$1";');
    writeFileSync(join(root, file), transformSync(code, { minify: true, lineLimit: 160, target: 'es2022' }).code);
  }
}

/** @param {string} linked the path of Emscripten's output, without its extension */
export async function bundle(linked) {
  rmSync(dist, { recursive: true, force: true });
  run(tsc, ['--project', 'tsconfig.json']);
  copyFileSync(join(sources, 'module.d.ts'), join(dist, 'types/module.d.ts'));
  copyFileSync(`${linked}.wasm`, join(dist, 'rowrex.wasm'));
  const generated = { glue: readFileSync(`${linked}.js`, 'utf8'), binary: await embed(`${linked}.wasm`) };
  generated.thread = await bundleThread(generated);
  const entryPoints = Object.entries(entries).map(([out, source]) => ({ out, in: join(sources, source) }));
  const library = await bundleWith({ entryPoints, splitting: true, outdir: dist }, generated);
  compact(library.metafile);
  await bundleCommonJs(generated);
  const bundledFiles = [library, await bundleCommandLine()].flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), notices(bundledFiles));
}
