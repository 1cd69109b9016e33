// Compares the built package with a real Trino, and runs it in a real browser.
import { runNodeTests } from './process.mjs';
import { installPython } from './python.mjs';
import { startTrino } from './trino.mjs';

await import('./build.mjs');
// Test files may run side by side, and would race to install these.
const { installChromium } = await import('./chromium.mjs');
const chromium = installChromium();
await installPython();
const trino = await startTrino();
runNodeTests('tests/integration', { ...process.env, ROWREX_TRINO_URL: trino.url, ROWREX_CHROMIUM: chromium });
trino.stop();
