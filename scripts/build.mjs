// Builds the package into dist/.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildTarget } from './cmake.mjs';
import { root, run } from './process.mjs';
import { installNodePackages, installToolchain } from './toolchain.mjs';

const toolchain = await installToolchain();
installNodePackages();
const folder = buildTarget(toolchain, 'wasm', 'rowrex_module');
rmSync(join(root, 'dist'), { recursive: true, force: true });
run(join(root, 'node_modules/.bin/tsc'), ['--project', 'tsconfig.json']);
copyFileSync(join(folder, 'module.js'), join(root, 'dist/module.js'));
