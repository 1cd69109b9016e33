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
