import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvWork, eventually, fragmentOf, visit } from './page.mjs';

const examples = {
  'v-shape': [5, 'ACME|2025-03-03|41|2025-03-09'],
  'w-shape': [15, '1970|1973|1975'],
  'dry-spell': [19, 'Seattle|2012-05-05|15|26.7|6.4'],
  recession: [1, '2008-01-01|8693|2014-05-01'],
  greedy: [3, '1|4|4'],
  sessions: [8, 'ana|1|home|3|11 min'],
  funnel: [4, 'ana|2025-03-03 09:01:00|PAY|false'],
  'failed-logins': [2, 'root|4|2025-03-03 02:13:00'],
  hamelin: [3, 'root|2025-03-03 02:10:00|5'],
  'unpaid-order': [2, 'A-101|2025-03-03 10:00:00|false'],
  'date-ranges': [5, 'Attic|2025-06-01|2025-06-12|3'],
  permute: [2, 'api|[review, test, scan, ship]|2025-03-03 09:40:00'],
  million: [208, 'ACME|2369|466.42|13'],
};

test('the page opens on an example that has run, and every example works in every view', async (t) => {
  const ui = await visit(t);
  await ui.says(/^5 matches, 5 result rows/);
  const offered = await ui.page.locator('.examples option').evaluateAll((options) => options.map(({ value }) => value));
  assert.deepEqual(offered.sort(), Object.keys(examples).sort());
  for (const [id, [matches, firstRow]] of Object.entries(examples)) {
    await ui.view('Matches');
    await ui.example(id);
    await eventually(async () => (await ui.rows('Result'))[0], firstRow);
    await ui.says(new RegExp(`^${matches} match`));
    await ui.shows('.data .footer', /Real data: .*public domain|Made-up data/);
    assert.ok((await ui.page.locator('.chart .lane').count()) > 0, id);
    await ui.view('Automata');
    await ui.states('NFA', '', /^0 1 2/);
    await ui.view('Debug');
    await ui.shows('.verdict h2', 'A match starts here');
    await ui.view('Translate');
    await ui.shows('[aria-label="Trino SQL"]', id === 'unpaid-order' ? /SHOW TIMEOUT MATCHES/ : /MATCH_RECOGNIZE/);
  }
});

test('the editor runs as you type, marks errors and warnings in place, and completes', async (t) => {
  const ui = await visit(t);
  await ui.shows('.query .mention.v1', ['DOWN', 'DOWN', 'DOWN']);
  await ui.type((await ui.query()).replace('DOWN{2,}', 'DOWN+'));
  await ui.says(/^8 matches/);

  await ui.type('/* é😀 */ SELECT prise FROM stocks');
  await ui.says(/^Line 1, column 17: no column prise; did you mean price\?$/);
  await ui.shows('.cm-lintRange-error', ['prise']);
  await ui.shows('.stale', /last query that ran/);

  await ui.type('SELECT * FROM stocks MATCH_RECOGNIZE (PARTITION BY symbol PATTERN (A | A B))');
  await ui.shows('.cm-lintRange-warning', ['A']);
  await ui.says(/never takes a row.*put the longer/);
  await ui.shows('.cm-lintRange-error, .stale', []);

  await ui.type('SELECT ');
  for (const [typed, completed] of [
    ['regexp_lik', 'regexp_like'],
    ['(symb', 'symbol'],
  ]) {
    await ui.editor.pressSequentially(typed);
    await ui.page.getByRole('listbox', { name: 'Completions' }).getByRole('option', { name: completed }).click();
  }
  assert.equal(await ui.query(), 'SELECT regexp_like(symbol)');

  await ui.click('Hamelin');
  await ui.type("FROM stocks | WHERE symbol == 'BOLT' | AGG n = count() // all");
  await ui.result(['28']);
  await ui.shows('.query .comment', ['// all']);
});

test('a query that would not end is cancelled by the button or by an edit, and the page keeps working', async (t) => {
  const endless = "SELECT REGEXP_LIKE(s, '^(a+)+$') AS hit FROM t";
  const ui = await visit(t, { fragment: fragmentOf(csvWork('SELECT COUNT(*) FROM t', `s\n${'a'.repeat(60)}!\n`)) });
  await ui.type(endless);
  await ui.click('Cancel');
  await ui.says(/^Cancelled/);
  await ui.click('Run again');
  await ui.button('Cancel').waitFor();
  await ui.view('Learn');
  await ui.shows('.step p', /9 tokens/);
  await ui.view('Matches');
  await ui.type('SELECT LENGTH(s) FROM t');
  await ui.result(['61']);
});

test('one selection links the text, the chart, the graph and both tables', async (t) => {
  const ui = await visit(t);
  const picked = (grid) => ui.grid(grid).locator('[aria-selected=true] th').allTextContents();
  await ui.cell(7, 0).click();
  await ui.shows('.query .lit', ['UP', 'UP', 'UP']);
  await ui.shows('.readout', /row 7 · day 2025-03-08 · price 50/);
  assert.deepEqual(await picked('Result'), ['0']);
  await ui.view('Automata');
  await ui.shows('.edge.lit text', ['UP']);

  await ui.editor.getByText('TOP').last().click();
  await ui.states('NFA', '.lit', ['0']);
  await ui.view('Matches');

  await ui.grid('Result').getByText('2025-03-14').click();
  await eventually(() => picked('Input'), ['41']);
  await ui.shows('.pager', /Match 5 of 5/);
  const chart = ui.page.getByRole('img', { name: /^ACME/ });
  await chart.click({ position: { x: (await chart.boundingBox()).width - 20, y: 50 } });
  await eventually(() => picked('Input'), ['27']);
  await chart.press('ArrowLeft');
  await eventually(() => picked('Input'), ['26']);
  assert.deepEqual(await picked('Result'), ['2']);
});

test('overlapping matches take lanes, events a strip, and rows that the query makes a table of their own', async (t) => {
  const ui = await visit(t);
  await ui.click('Hamelin');
  await ui.shows('.chart:first-child .event-name', ['failed', 'failed', 'failed', 'failed', 'ok', 'failed', 'ok']);
  const heights = await ui.page
    .locator('.chart:first-child .lane-name')
    .evaluateAll((names) => names.map((name) => name.getAttribute('y')));
  assert.equal(new Set(heights).size, 2);

  await ui.example('v-shape');
  await ui.says(/^5 matches/);
  await ui.type(`SELECT * FROM (SELECT day, SUM(price) AS total FROM stocks GROUP BY day)
    MATCH_RECOGNIZE (ORDER BY day MEASURES COUNT(*) AS n PATTERN (LOW+) DEFINE LOW AS total < 70)`);
  await eventually(async () => (await ui.rows('Input'))[0], '2025-03-01|79');
  await ui.click('Next match');
  await ui.shows('.readout', /row 4 · day 2025-03-05 · total 69/);
});

test('a chart’s line keeps a lone spike among many rows, and follows their order', async (t) => {
  const levels = Array.from({ length: 9000 }, (_, row) => `${row},${row === 1001 ? 99 : row % 2}`);
  const queryOf = (order) => `SELECT * FROM t MATCH_RECOGNIZE (ORDER BY n ${order} MEASURES A.n AS at
    PATTERN (A) DEFINE A AS level > 50)`;
  const ui = await visit(t, { fragment: fragmentOf(csvWork(queryOf('ASC'), ['n,level', ...levels].join('\n'))) });
  async function ninthOfTheSpike() {
    const [, line] = /<path d="([^"]*)" fill="none"/.exec(String(await ui.download('Save All rows as SVG')));
    const points = line
      .slice(1)
      .split('L')
      .map((point) => point.split(' ').map(Number));
    const [x] = points.reduce((top, point) => (point[1] < top[1] ? point : top));
    return Math.round(((x - points[0][0]) / (points.at(-1)[0] - points[0][0])) * 9);
  }
  assert.equal(await ninthOfTheSpike(), 1);
  await ui.type(queryOf('DESC'));
  await ui.isIdle();
  assert.equal(await ninthOfTheSpike(), 8);
});

test('a million rows scroll to their end with few elements, and a match can be found among them', async (t) => {
  const ui = await visit(t);
  await ui.example('million');
  await ui.says(/^208 matches/);
  await ui.page.locator('.data .grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await eventually(async () => (await ui.rows('Input')).at(-1), /^DUNE\|249999\|/);
  assert.ok((await ui.page.locator('body *').count()) < 2000);
  await ui.click('Next match');
  await ui.shows('.chart:first-child .lane-name', /DOWN UP/);
  await ui.shows('.data .picked', /TOPACME2369/);
});
