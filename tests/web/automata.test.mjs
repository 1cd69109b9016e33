import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvWork, fragmentOf, visit } from './page.mjs';

const queryOf = (pattern) => `SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN (${pattern}))`;

test('Automata draws each graph with its table, and a DFA state lights its NFA states', async (t) => {
  const ui = await visit(t, { fragment: fragmentOf(csvWork(queryOf('A C | B C'), 'x\n1\n2\n', { view: 'automata' })) });
  const choose = (name) => ui.page.getByRole('button', { name: new RegExp(`^${name} \\d`) }).click();
  await choose('DFA');
  await ui.states('DFA', '', ['D0', 'D1', 'D2', 'D3']);
  await ui.page.locator('[data-state=D0]').click();
  await ui.shows('.transitions .picked td', ['{0, 1, 3}', 'D1', '', 'D2']);
  await ui.states('NFA', '.lit', ['0', '1', '3']);
  await ui.shows('.query .lit', ['A', 'B']);
  await choose('Minimal DFA');
  await ui.states('Minimal DFA', '', ['M0', 'M1', 'M2']);
  await ui.click('M1');
  await ui.states('NFA', '.lit', ['2', '4']);
  await choose('Priority DFA');
  await ui.shows('[aria-label="Priority DFA"] .edge', /A & !B/);
  await choose('Backward DFA');
  await ui.states('Backward DFA', '', /^B0 B1/);

  await choose('NFA');
  await ui.isIdle();
  const canvas = ui.page.getByRole('img', { name: /^NFA/ });
  const placing = () =>
    canvas.locator('> g').evaluate((group) => [group.getCTM().a * 100, group.getCTM().e].map(Math.round));
  const [scale, x] = await placing();
  await canvas.press('ArrowLeft');
  assert.deepEqual(await placing(), [scale, x + 60]);
  await ui.click('Zoom in on the NFA');
  assert.ok((await placing())[0] > scale);
  await ui.click('Fit the NFA');
  assert.deepEqual(await placing(), [scale, x]);

  await ui.click('Full screen for the NFA');
  await ui.shows(':fullscreen b', ['NFA']);
  await ui.click('Full screen for the NFA');
  await ui.shows(':fullscreen', []);

  await ui.type(queryOf('^ A+ $'));
  await ui.shows('.anchor-edge text', ['^ start', '$ end']);
  await ui.type(queryOf('(A | B)* A (A | B){12}'));
  await choose('DFA');
  await ui.shows('.graph[aria-label=DFA]', /cut short at 300 states.*Too large to draw/);
  await ui.says(/^0 matches/);
});

test('Debug says why a row does or does not match, and steps by button, key and playing', async (t) => {
  const ui = await visit(t);
  await ui.view('Debug');
  await ui.shows('.verdict', /Row 2 starts match 1/);
  await ui.click('Step forward');
  await ui.shows('.step', /Row 3 satisfies DOWN.*trueprice < PREV\(price\)price is 49PREV\(price\) is 53/);
  await ui.states('NFA', '.picked', ['1']);
  await ui.shows('.data .lead .variable', ['TOP', 'DOWN']);
  await ui.shows('.query .lit', /DOWN price < PREV\(price\)/);
  await ui.page.keyboard.press('ArrowRight');
  await ui.click('DFA');
  await ui.states('DFA', '.lit', ['D2']);
  await ui.page.keyboard.press('ArrowLeft');
  await ui.shows('.step-count', /^Step 2 /);
  await ui.page.keyboard.press('End');
  await ui.shows('.step', /The pattern is complete/);

  await ui.cell(4, 0).click();
  await ui.click('Step through that match, from row 2');
  await ui.shows('.verdict h2', 'A match starts here');
  const chart = ui.page.getByRole('img', { name: /^ACME/ });
  await chart.click({ position: { x: 60, y: 50 } });
  await ui.shows('.verdict', /No match starts at row 0/);
  await ui.page.getByRole('spinbutton').fill('22');
  await ui.shows('.verdict', /No match starts at row 22.*row 23 is no DOWN/);
  await ui.click('Play');
  await ui.shows('.step', /Row 22 is given back/);
  await ui.button('Play').waitFor();

  await ui.example('failed-logins');
  await ui.says(/^2 matches/);
  await ui.page.getByRole('spinbutton').fill('7');
  await ui.shows('.verdict', /No match.*WITHIN/);
});

test('Learn steps through every construction on the learner’s own pattern, and checks predictions', async (t) => {
  const ui = await visit(t);
  const lesson = (name) => ui.click(name).then(() => ui.shows('article h2', name));
  async function predict(choices, feedback) {
    for (const name of choices) await ui.page.locator('.exercise').getByLabel(name, { exact: true }).check();
    await ui.click('Check');
    await ui.shows('.exercise [role=status]', feedback);
    await ui.click('Show the step');
  }
  await ui.view('Learn');
  await ui.page.getByLabel('Pattern', { exact: true }).fill('X Z | Y Z');
  await ui.shows('.tokens li', ['X', 'Z', '|', 'Y', 'Z']);
  await predict(['a sequence'], 'Not quite. The answer: a choice.');
  await ui.states('Syntax tree', '', ['choice']);

  await lesson('Thompson’s NFA');
  await ui.states('NFA', '', ['5']);
  await predict(['1'], 'Right.');
  await ui.click('Last step');
  await ui.states('NFA', '', ['0', '1', '2', '3', '4', '5']);

  await lesson('The subset construction');
  await predict(['2'], 'Right.');
  await ui.shows('.step p', 'From D0, X moves to {2}, whose closure is {2}. That is a new state, D1.');
  await ui.states('DFA', '', ['D0', 'D1']);
  await predict(['3', '4'], 'Not quite. The answer: 4.');

  await lesson('The minimal DFA');
  await predict(['D1', 'D2'], 'Right.');
  await predict(['3'], 'Right.');
  await ui.states('Minimal DFA', '', ['M0', 'M1', 'M2']);

  await lesson('How rowrex runs it');
  await ui.click('Last step');
  await ui.shows('.step p', /the automaton is complete/);

  await lesson('Priority');
  await ui.click('A*? B');
  await ui.shows('.tokens li', /\?/);
  await ui.click('Last step');
  await ui.shows('.transitions tbody tr', /^P0start\[\d, \d\].* P1accepts\[\d\]$/);
  await ui.page.getByLabel('Pattern', { exact: true }).fill('^ A');
  await ui.shows('.tokens li', ['^', 'A']);
  await ui.click('Step forward');
  await ui.shows('.step p', /^At the partition’s start, P0 follows \^ without taking a row/);
});

test('a word steps through the NFA and the DFAs side by side', async (t) => {
  const work = { language: 'sql', query: 'SELECT 1', tables: [], view: 'learn', lesson: 'word' };
  const ui = await visit(t, { fragment: fragmentOf(work) });
  await ui.click('Step forward');
  await ui.states('NFA', '.lit', ['0', '1', '2', '3', '4', '5']);
  await ui.shows('.graph .tag', ['in 0, 1, 2, 3, 4, 5', 'in D1', 'in M1', 'in P1']);
  await ui.click('Last step');
  await ui.shows('.step p', /accepted\. The match that SQL prefers takes 3 rows/);
  await ui.page.getByLabel('Word', { exact: true }).fill('A B B A');
  await ui.shows('.step-count', 'Step 1 of 5');
  await ui.click('Last step');
  await ui.shows('.step p', /rejected\. The match that SQL prefers takes 3 rows/);
  await ui.page.getByLabel('Word', { exact: true }).fill('A Q');
  await ui.shows('.step-count', 'Step 1 of 3');
  await ui.click('Last step');
  await ui.shows('.step p', /stuck\. The whole word is rejected/);
  await ui.page.getByLabel('Word', { exact: true }).fill('');
  await ui.page.getByLabel('Pattern', { exact: true }).fill('^ A $');
  await ui.shows('[aria-label=NFA] .anchor-edge text', ['^ start', '$ end']);
  await ui.page.getByLabel('Pattern', { exact: true }).fill('A (');
  await ui.shows('.stage .error', /^Line 1, column \d/);
});

test('Translate shows a query’s plan and Trino SQL, and a filter in all its forms', async (t) => {
  const ui = await visit(t);
  await ui.example('w-shape');
  await ui.view('Translate');
  await ui.shows('.plan b', ['scan', 'filter', 'match']);
  await ui.shows('[aria-label="Trino SQL"]', /PATTERN \("TOP" "DOWN"\+/);
  await ui.click('Translate this filter');
  await ui.shows('[aria-label=PostgreSQL] pre', ['"year" >= 1970']);
  const filter = ui.page.getByRole('textbox', { name: 'Filter text' });
  await ui.type("a > 1 and b = 'x'", filter);
  await ui.shows('.output pre', [
    "(AND (> Column<a> 1) (= Column<b> 'x'))",
    '[\n  [["a", ">", 1], ["b", "=", "x"]],\n]',
    "(pc.field('a') > 1) & (pc.field('b') == 'x')",
    `"a" > 1 AND "b" = 'x'`,
    '"a" > $1 AND "b" = $2\n-- [1, "x"]',
  ]);
  await ui.type('a < b', filter);
  await ui.shows('[aria-label="pyarrow filters"] .warning', /column/);
  await ui.type('a < < b', filter);
  await ui.shows('.filter .cm-lintRange-error', ['<']);
});
