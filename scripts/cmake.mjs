import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { root, run } from './process.mjs';

/**
 * Builds a CMake target in build/wasm or build/native.
 * @param {import('./toolchain.mjs').Toolchain} toolchain @param {'wasm' | 'native'} platform @param {string} target
 * @returns {string} the build folder
 */
export function buildTarget({ prefix, antlrRuntime, env }, platform, target) {
  const folder = join(root, 'build', platform);
  const configure = [
    ...(platform === 'wasm' ? ['emcmake', 'cmake'] : ['cmake', '-DCMAKE_CXX_COMPILER=clang++']),
    ...['-S', root, '-B', folder, '-G', 'Ninja', '--log-level=WARNING'],
    `-DROWREX_TOOLS=${prefix}`,
    `-DROWREX_ANTLR_RUNTIME=${antlrRuntime}`,
  ];
  // CMake cannot change compilers in place, so other settings mean a fresh folder.
  const marker = join(folder, '.configured');
  if (!existsSync(marker) || readFileSync(marker, 'utf8') !== configure.join(' ')) {
    rmSync(folder, { recursive: true, force: true });
    run('env', configure, { env });
    writeFileSync(marker, configure.join(' '));
  }
  run('cmake', ['--build', folder, '--target', target, '--parallel', `${availableParallelism()}`], { env });
  return folder;
}
