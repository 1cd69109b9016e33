import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withPackagePage } from '../../scripts/browser.mjs';

test('the package runs in Chromium, under a policy that forbids eval', async () => {
  const rows = await withPackagePage((page) =>
    page.evaluate(async () => {
      const { matchRecognize } = await import('/dist/index.js');
      const sql =
        'SELECT * FROM t MATCH_RECOGNIZE (MEASURES UPPER(k) AS k, COUNT(*) AS n PATTERN (S D+) DEFINE D AS x < PREV(x))';
      return matchRecognize(sql, { x: [3, 2, 1, 5], k: ['a', 'b', 'é', 'd'] });
    }),
  );
  assert.deepEqual(rows, [{ k: 'É', n: 3 }]);
});

test('the example page runs its query, and shows an error as text', async () => {
  await withPackagePage(async (page) => {
    await page.goto(`${page.url()}examples/browser.html`);
    assert.equal(await page.locator('#result:not(:empty)').textContent(), 'began\tbottom\tended\n1\t7\t5\n6\t6\t8');
    await page.fill('#query', 'SELECT "<b>x</b>" FROM prices');
    assert.match(await page.locator('#result').textContent(), /^no column `<b>x<\/b>`/);
  });
});
