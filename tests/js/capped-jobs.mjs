// Run by limits.test.mjs as a process of its own. Prints how each job ends, and what the engine then makes of `1 + 1`.
import { createEngine, RowrexError } from 'rowrex';
import { endless, pastLimits } from '../../bench/stress-cases.mjs';

const engine = await createEngine({ memoryMiB: 512 });

function report(name, job, options) {
  let outcome = { code: 'none' };
  try {
    job.run(engine, job.table(), options);
  } catch (error) {
    if (!(error instanceof RowrexError)) throw error;
    outcome = error;
  }
  const { phase, code, message } = outcome;
  console.log(JSON.stringify({ name, phase, code, message, next: engine.query('SELECT 1 + 1 AS n').toArray()[0].n }));
}

for (const [name, [, job]] of Object.entries(pastLimits)) report(name, job);
for (const [name, job] of Object.entries(endless)) report(name, job, { timeoutMs: 150 });
