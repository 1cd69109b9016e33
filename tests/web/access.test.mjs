import assert from 'node:assert/strict';
import { test } from 'node:test';
import axe from 'axe-core';
import { eventually, visit } from './page.mjs';

async function checkAccess(ui, state) {
  await ui.isIdle();
  const { violations } = await ui.page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
  assert.deepEqual(found, [], state);
  assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), ui.page.viewportSize().width, state);
}

const settings = {
  'light colours': { colorScheme: 'light' },
  'dark colours, at phone width': { colorScheme: 'dark', viewport: { width: 375, height: 740 } },
};

for (const [name, options] of Object.entries(settings)) {
  test(`axe finds nothing in any view, and nothing overflows: ${name}`, async (t) => {
    const ui = await visit(t, options);
    await ui.page.evaluate(axe.source);
    const states = {
      Matches: () => ui.click('Next match'),
      Automata: () => ui.click('DFA 5').then(() => ui.click('D3')),
      Debug: () => ui.click('Step forward'),
      Learn: () => ui.click('The subset construction').then(() => ui.click('Step forward')),
      Translate: () => ui.shows('[aria-label="Trino SQL"]', /SELECT/),
    };
    for (const [view, prepare] of Object.entries(states)) {
      await ui.view(view);
      await prepare();
      await checkAccess(ui, view);
    }
    await ui.click('A filter');
    await ui.type('SELECT nothing');
    await ui.says(/nothing/);
    await checkAccess(ui, 'a filter, and an error');
    await ui.click('Settings');
    await checkAccess(ui, 'a dialog');
  });
}

test('the keyboard reaches the views and the rows, and leaves the editor; the theme is kept', async (t) => {
  const ui = await visit(t, { colorScheme: 'light' });
  const press = async (...keys) => {
    for (const key of keys) await ui.page.keyboard.press(key);
  };
  await press('Tab', 'Tab', 'ArrowRight', 'ArrowRight');
  await ui.shows('[role=tab][aria-selected=true]:focus', ['Debug']);
  await press('Tab', 'Enter');
  await ui.editor.focus();
  await press('Tab');
  await ui.shows(':focus', ['Paste']);
  await press('Enter', 'Escape');
  await ui.shows(':focus', ['Paste']);
  await ui.grid('Input').focus();
  await press('End');
  await ui.shows('.verdict', /row 55/i);
  await ui.page.reload();
  await eventually(() => ui.page.locator('html').getAttribute('data-theme'), 'dark');
  await ui.shows('[role=tab][aria-selected=true]', ['Debug']);
});
