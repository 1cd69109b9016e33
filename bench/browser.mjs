import { withPackagePage } from '../scripts/browser.mjs';
import { table } from './timing.mjs';
import { workloads } from './workloads.mjs';

/** Runs in the page. @param {string} name @returns {Promise<number[]>} */
async function timeInPage(name) {
  const [{ createEngine }, { medianMs }, { tables, workloads }] = await Promise.all(
    ['/dist/index.js', '/bench/timing.mjs', '/bench/workloads.mjs'].map((path) => import(path)),
  );
  globalThis.engine ??= await createEngine();
  const { table: source, sql } = workloads[name];
  const columns = tables[source](1_000_000);
  const resident = globalThis.engine.table(columns);
  const times = [];
  for (const t of [resident, columns])
    times.push(await medianMs(() => globalThis.engine.query(sql, { t }).toColumns()));
  resident.dispose();
  return times;
}

export async function browser() {
  await withPackagePage(async (page) => {
    const print = table(`Workloads in Chromium ${page.context().browser().version()}`, [
      'Workload',
      'Resident (ms)',
      'Columns (ms)',
    ]);
    for (const name of Object.keys(workloads)) print([name, ...(await page.evaluate(timeInPage, name))]);
  });
}
