// Installs the pinned compilers and libraries into a cache folder that all checkouts share.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { debianArchiveSha256, fetchAntlrSource } from './antlr-source.mjs';
import { fail, findProgram, root, run } from './process.mjs';

export const cache =
  process.env.ROWREX_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'rowrex');

const compilerPackages = [
  'emscripten=4.0.9',
  'clangxx=21.1.8',
  'compiler-rt=21.1.8',
  'cmake=4.4.4',
  'ninja=1.13.2',
  'antlr==4.9_1',
  'nlohmann_json=3.12.0',
  'fast_float=8.1.0',
  'unordered_dense=4.8.1',
  'catch2=3.16.0',
];
// Emscripten's package brings Binaryen 117, which cannot finish an optimised link.
const binaryenPackages = ['binaryen=121'];

/** @param {string | Uint8Array} content @returns {string} */
const sha256 = (content) => createHash('sha256').update(content).digest('hex');

/**
 * A cache folder named after its pins, and filled once. The marker is written last, so an interrupted install is redone.
 * @param {string} name @param {string} pins @param {(folder: string) => void | Promise<void>} fill
 * @returns {Promise<string>}
 */
async function cached(name, pins, fill) {
  const folder = join(cache, `${name}-${sha256(pins).slice(0, 8)}`);
  const marker = join(folder, '.complete');
  if (!existsSync(marker)) {
    console.error(`Installing ${name} into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    await fill(folder);
    writeFileSync(marker, pins);
  }
  return folder;
}

/** @param {string} prefix @param {string[]} packages */
export function installCondaPackages(prefix, packages) {
  const conda =
    findProgram(['micromamba', 'mamba', 'conda']) ??
    process.env.MAMBA_EXE ??
    process.env.CONDA_EXE ??
    fail(
      'Building rowrex needs micromamba, mamba or conda on PATH, to install its compilers.\n' +
        'See https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
    );
  run(conda, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...packages,
  ]);
}

/** @param {string} name @param {string[]} packages @returns {Promise<string>} the environment's prefix */
export function condaEnvironment(name, packages) {
  return cached(name, packages.join(' '), (prefix) => installCondaPackages(prefix, packages));
}

/** @param {string} prefix */
function downloadAntlrRuntime(prefix) {
  return cached('antlr-runtime', debianArchiveSha256, async (folder) => {
    mkdirSync(folder);
    writeFileSync(join(folder, 'archive'), await fetchAntlrSource(join(folder, 'download')));
    run(join(prefix, 'bin/cmake'), ['-E', 'tar', 'xf', 'archive'], { cwd: folder });
  });
}

export function installNodePackages() {
  const marker = join(root, 'node_modules/.rowrex-lock');
  const lock = sha256(readFileSync(join(root, 'package-lock.json')));
  if (existsSync(marker) && readFileSync(marker, 'utf8') === lock) return;
  // Inside `npm install --global` or `npm pack --dry-run`, this npm would inherit those settings.
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-global', '--no-dry-run']);
  writeFileSync(marker, lock);
}

/** @typedef {{ prefix: string, antlrRuntime: string, env: NodeJS.ProcessEnv }} Toolchain */

/** `env` is for the compilers alone: it puts their own Node first on PATH. @returns {Promise<Toolchain>} */
export async function installToolchain() {
  const prefix = await condaEnvironment('compilers', compilerPackages);
  const binaryen = await condaEnvironment('binaryen', binaryenPackages);
  return {
    prefix,
    antlrRuntime: process.env.ROWREX_ANTLR_RUNTIME ?? (await downloadAntlrRuntime(prefix)),
    env: { ...process.env, PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`, EM_BINARYEN_ROOT: binaryen },
  };
}
