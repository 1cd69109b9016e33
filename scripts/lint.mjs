// Checks all code with clang-format, clang-tidy, Biome and tsc. `--fix` only formats it.
import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { buildTarget } from './cmake.mjs';
import { root, run } from './process.mjs';
import { condaEnvironment, installNodePackages, installToolchain } from './toolchain.mjs';

const fix = process.argv.includes('--fix');
// clang-tidy needs the built-in headers of its own version, which come with the compiler.
const tools = join(await condaEnvironment('linters', ['clang-tools=22.1.0', 'clang-22=22.1.0', 'python=3.13']), 'bin');
installNodePackages();
const listed = execFileSync('find', ['src', 'wasm', 'tests', '-name', '*.cpp', '-o', '-name', '*.h'], {
  cwd: root,
  encoding: 'utf8',
});
run(join(tools, 'clang-format'), [...(fix ? ['-i'] : ['--dry-run', '--Werror']), ...listed.trim().split('\n')]);
run(join(root, 'node_modules/.bin/biome'), ['check', fix ? '--write' : '--error-on-warnings']);

if (!fix) {
  run(join(root, 'node_modules/.bin/tsc'), ['--noEmit']);
  await import('./build.mjs'); // the page is checked against the package's declarations
  run(join(root, 'node_modules/.bin/tsc'), ['--project', 'web']);
  const toolchain = await installToolchain();
  /** @param {string} compiler @param {string[]} args */
  const ask = (compiler, args) => execFileSync(compiler, args, { env: toolchain.env, encoding: 'utf8' }).trim();
  /** @param {'wasm' | 'native'} platform @param {string} files @param {string[]} compilerFlags */
  const tidy = (platform, files, compilerFlags) =>
    run(join(tools, 'python'), [
      join(tools, 'run-clang-tidy'),
      ...['-quiet', `-j${availableParallelism()}`, `-clang-tidy-binary=${join(tools, 'clang-tidy')}`],
      ...['-p', buildTarget(toolchain, platform, 'rowrex_parser')],
      ...compilerFlags.map((flag) => `-extra-arg=${flag}`),
      `^${root.replace(/[^\w/]/g, '\\$&')}(${files})/`,
    ]);
  tidy('native', 'src|tests', []);
  tidy('wasm', 'wasm', ask('em++', ['--cflags', '-fwasm-exceptions']).split(' '));
}
