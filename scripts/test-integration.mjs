// Compares the built package with a real Trino, and runs it in a real browser.
import { runNodeTests } from './process.mjs';
import { startTrino } from './trino.mjs';

await import('./build.mjs');
const trino = await startTrino();
runNodeTests('tests/integration', { ...process.env, ROWREX_TRINO_URL: trino.url });
trino.stop();
