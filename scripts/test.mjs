// Runs the JavaScript tests against the built package and its playground, and the Catch2 tests and a short
// run of each fuzzer natively.
import { join } from 'node:path';
import { buildTarget } from './cmake.mjs';
import { run, runNodeTests } from './process.mjs';
import { installToolchain } from './toolchain.mjs';

await import('./build.mjs');
const toolchain = await installToolchain();
run(join(buildTarget(toolchain, 'native', 'rowrex_tests'), 'rowrex_tests'), [], { env: toolchain.env });
run(process.execPath, ['scripts/fuzz.mjs', '--runs', '500']);
runNodeTests('tests/js');
const { installChromium } = await import('./chromium.mjs');
runNodeTests('tests/web', { ...process.env, ROWREX_CHROMIUM: installChromium() });
