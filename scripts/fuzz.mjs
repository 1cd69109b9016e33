// Runs libFuzzer on the targets in tests/fuzz, one after the other, and stops at the first finding.
//   npm run fuzz -- [TARGET…] [--seconds 600]   goes on from the inputs that earlier runs kept in build/fuzz
//   npm run fuzz -- [TARGET…] --runs 500        starts afresh, with that many inputs beyond the seeds and a fixed seed
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { targets } from '../tests/fuzz/seeds.mjs';
import { buildTarget } from './cmake.mjs';
import { fail, root, run } from './process.mjs';
import { installToolchain } from './toolchain.mjs';

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '600' }, runs: { type: 'string' } },
  allowPositionals: true,
});
const toolchain = await installToolchain();
const fuzzer = join(buildTarget(toolchain, 'native', 'rowrex_fuzz'), 'rowrex_fuzz');

for (const name of positionals.length > 0 ? positionals : Object.keys(targets)) {
  if (!Object.hasOwn(targets, name)) fail(`The targets are ${Object.keys(targets).join(', ')}.`);
  const { seeds, words } = targets[name];
  const folder = join(root, 'build/fuzz', values.runs ? `${name}-short` : name);
  const corpus = join(folder, 'corpus');
  if (values.runs) rmSync(folder, { recursive: true, force: true });
  mkdirSync(corpus, { recursive: true });
  for (const [index, seed] of seeds.entries()) writeFileSync(join(corpus, `seed-${index}`), seed);
  writeFileSync(join(folder, 'words'), [...new Set(words)].map((word) => `${JSON.stringify(word)}\n`).join(''));
  const extent = values.runs
    ? ['-seed=1', `-runs=${seeds.length + Number(values.runs)}`]
    : [`-max_total_time=${values.seconds}`];
  console.error(`Fuzzing ${name}`);
  run(
    fuzzer,
    [
      ...[`--target=${name}`, `-dict=${join(folder, 'words')}`, `-artifact_prefix=${folder}/`, ...extent],
      ...[`-max_len=${name === 'time' ? 100 : 1000}`, '-timeout=120', '-rss_limit_mb=4096'],
      ...['-verbosity=0', '-print_funcs=0', '-print_final_stats=1', corpus],
    ],
    { env: toolchain.env },
  );
}
