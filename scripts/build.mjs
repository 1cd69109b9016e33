// Builds the package into dist/.
import { join } from 'node:path';
import { buildTarget } from './cmake.mjs';
import { shrink } from './shrink.mjs';
import { installNodePackages, installToolchain } from './toolchain.mjs';

const toolchain = await installToolchain();
installNodePackages();
const folder = buildTarget(toolchain, 'wasm', 'rowrex_module');
// The bundlers are among the packages that were just installed.
const { bundle } = await import('./bundle.mjs');
await bundle(shrink(toolchain, join(folder, 'module')));
const { buildPlayground } = await import('./playground.mjs');
await buildPlayground();
