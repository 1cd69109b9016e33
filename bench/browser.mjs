import { withPackagePage } from '../scripts/browser.mjs';
import { SCENARIO_SHARE, scenarios } from './scenarios.mjs';
import { count, table } from './timing.mjs';
import { workloads } from './workloads.mjs';

/** Runs in the page. @param {[name: string, rows: number]} query a workload or scenario @returns {Promise<number[]>} */
async function timeInPage([name, rows]) {
  const [{ createEngine }, { columnsOf, queryMs, residentMs }, { tables, workloads }, { scenarios }] =
    await Promise.all(
      ['/dist/index.js', '/bench/forms.mjs', '/bench/workloads.mjs', '/bench/scenarios.mjs'].map(
        (path) => import(path),
      ),
    );
  globalThis.engine ??= await createEngine();
  const { sql, table: source } = workloads[name] ?? scenarios[name];
  const columns = source ? tables[source](rows) : columnsOf(scenarios[name].rows(rows));
  return [await residentMs(globalThis.engine, sql, columns), await queryMs(globalThis.engine, sql, columns)];
}

export async function browser({ rows }) {
  await withPackagePage(async (page) => {
    const print = table(`In Chromium ${page.context().browser().version()}`, [
      'Query',
      'Rows',
      'Resident (ms)',
      'Columns (ms)',
    ]);
    for (const [queries, size] of [
      [workloads, rows],
      [scenarios, rows * SCENARIO_SHARE],
    ])
      for (const name of Object.keys(queries))
        print([name, count(size), ...(await page.evaluate(timeInPage, [name, size]))]);
  });
}
