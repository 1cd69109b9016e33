// What the user does while the page still waits for something. Each test fixes the order of events.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { address, csvWork, eventually, fragmentOf, visit } from './page.mjs';

/** Runs in the page. While `held` is an array, the workers' replies wait in it. */
function letRepliesBeHeld() {
  const listen = Worker.prototype.addEventListener;
  Worker.prototype.addEventListener = function (type, listener) {
    listen.call(this, type, (event) => (window.held ? window.held.push(() => listener(event)) : listener(event)));
  };
}

async function visitTable(t, text, query = 'SELECT * FROM t') {
  const ui = await visit(t, { fragment: fragmentOf(csvWork(query, text)), initScript: letRepliesBeHeld });
  const { page } = ui;
  /** No run then counts as slow. */
  async function stopClock() {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
  }
  return Object.assign(ui, {
    stopClock,
    async hold() {
      await stopClock();
      await page.evaluate(() => void Object.assign(window, { held: [] }));
    },
    hasReply: () => eventually(() => page.evaluate(() => window.held.length > 0), true),
    async release() {
      await page.evaluate(() => {
        for (const deliver of window.held.splice(0)) deliver();
        delete window.held;
      });
      await page.clock.resume();
    },
    async edit(row, column, text) {
      await ui.cell(row, column).dblclick();
      await page.locator('td textarea').fill(text);
      await page.keyboard.press('Enter');
    },
  });
}

test('changes that come before the table has been read back all count, on the rows that are shown', async (t) => {
  const ui = await visitTable(t, 'id,n\n007,1\n008,2\n009,3\n', 'SELECT *, typeof(n) FROM t');
  await ui.hold();
  await ui.cell(0, 0).click();
  await ui.click('Delete row');
  await ui.page.getByLabel('Type of id').selectOption('bigint');
  await ui.page.getByLabel('Type of n').selectOption('varchar');
  await ui.edit(1, 1, '5');
  await ui.click('Add row');
  await ui.edit(2, 1, '6');
  await ui.edit(2, 1, '3');
  assert.equal(await ui.page.getByLabel('Type of id').inputValue(), 'bigint');
  await ui.release();
  await ui.result(['8|5|varchar', '8|5|varchar', '9|3|varchar']);
});

test('an edit reaches its row after an emptied row has dropped out', async (t) => {
  const ui = await visitTable(t, 'n\n1\n2\n3\n');
  await ui.edit(0, 0, '');
  await ui.result(['2', '3']);
  await ui.edit(1, 0, '9');
  await ui.result(['2', '9']);
});

test('a table that is still shown takes no changes once other data has its name', async (t) => {
  const ui = await visitTable(t, 'n\n1\n2\n');
  await ui.cell(0, 0).dblclick();
  await ui.page.keyboard.type('5');
  await ui.hold();
  await ui.open('t.csv', 'n\n7\n8\n');
  await ui.hasReply();
  assert.ok(await ui.button('Add row').isDisabled());
  assert.ok(await ui.page.getByLabel('Type of n').isDisabled());
  await ui.release();
  await ui.result(['7', '8']);
});

test('the settings include a choice that has not been read back', async (t) => {
  const ui = await visitTable(t, 'day\n03/04/2025\n');
  await ui.hold();
  await ui.click('Day first');
  await ui.click('Settings');
  await ui.click('Apply');
  await ui.release();
  await ui.result(['2025-04-03']);
});

test('an edit is kept when its row scrolls away, and the row that is deleted is the one that is lit', async (t) => {
  const rows = Array.from({ length: 200 }, (_, row) => row);
  const query = 'SELECT * FROM t MATCH_RECOGNIZE (ALL ROWS PER MATCH PATTERN (A) DEFINE A AS n > 197)';
  const ui = await visitTable(t, ['n', ...rows].join('\n'), query);
  await ui.cell(0, 0).dblclick();
  await ui.page.keyboard.type('500');
  await ui.page.locator('.data .grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await ui.result(['500', '198', '199']);
  await ui.grid('Result').getByText('199').click();
  await ui.click('Delete row');
  await ui.result(['500', '198']);
});

test('of two files with one name, the later stays, though the earlier takes longer', async (t) => {
  const ui = await visitTable(t, 'n\n1\n');
  await ui.page.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    File.prototype.arrayBuffer = async function () {
      delete File.prototype.arrayBuffer;
      const bytes = await arrayBuffer.call(this);
      return new Promise((resolve) => Object.assign(window, { finishRead: () => resolve(bytes) }));
    };
  });
  await ui.open('t.csv', 'n\n2\n');
  await ui.open('t.csv', 'n\n3\n');
  await ui.page.waitForFunction(() => window.finishRead);
  await ui.isIdle();
  await ui.page.evaluate(() => window.finishRead());
  await ui.shows('.examples optgroup[label="Your earlier work"] option', Array(2).fill('t: SELECT * FROM t'));
  await ui.isIdle();
  await ui.result(['3']);
});

test('an export holds the result that is shown, not that of a run that was overtaken', async (t) => {
  const ui = await visitTable(t, 'n\n1\n');
  await ui.hold();
  await ui.type('SELECT 2 AS n');
  await ui.hasReply();
  await ui.type('SELECT nothing');
  await ui.release();
  await ui.says(/nothing/);
  await ui.result(['1']);
  assert.equal(String(await ui.download('Save as CSV')), 'n\n1\n');
});

test('the plan of the new query appears, though it waited behind the old one when that was ended', async (t) => {
  const ui = await visitTable(t, `s\n${'a'.repeat(60)}!\n`);
  await ui.stopClock();
  await ui.type("SELECT REGEXP_LIKE(s, '^(a+)+$') FROM t");
  await ui.type('SELECT * FROM t WHERE s IS NULL');
  await ui.view('Translate');
  await ui.page.clock.resume();
  await ui.shows('.plan b', /scan filter/);
  await ui.shows('[aria-label="Trino SQL"]', /IS NULL/);
});

test('a graph is drawn however long its layout program takes to arrive', async (t) => {
  const ui = await visitTable(t, 'n\n1\n', 'SELECT * FROM t MATCH_RECOGNIZE (ALL ROWS PER MATCH PATTERN (A))');
  let arrive;
  await ui.page.context().route('**/layout-thread*', (route) => {
    arrive = () => route.continue();
  });
  await ui.page.clock.install();
  await ui.view('Automata');
  await eventually(async () => typeof arrive, 'function');
  await ui.page.clock.fastForward('10:00');
  await arrive();
  await ui.states('NFA', '', ['0', '1']);
});

test('the row’s number can be typed anew while the last one’s steps arrive', async (t) => {
  const ui = await visitTable(t, 'n\n1\n2\n3\n', 'SELECT * FROM t MATCH_RECOGNIZE (ALL ROWS PER MATCH PATTERN (A))');
  await ui.view('Debug');
  await ui.hold();
  await ui.page.getByRole('spinbutton').fill('1');
  await ui.page.keyboard.press('Backspace');
  await ui.release();
  await ui.shows('.verdict', /Row 1 starts/);
  await ui.page.keyboard.type('2');
  await ui.shows('.verdict', /Row 2 starts/);
});

test('of two links, the later opens, though the earlier takes longer', async (t) => {
  const ui = await visitTable(t, 'n\n1\n');
  await ui.page.evaluate(() => {
    const { text } = Blob.prototype;
    Blob.prototype.text = async function () {
      Blob.prototype.text = text;
      const json = await this.text();
      return new Promise((resolve) => Object.assign(window, { finishRead: () => resolve(json) }));
    };
  });
  await ui.page.goto(address + fragmentOf(csvWork('SELECT 2', 'n\n')));
  await ui.page.waitForFunction(() => window.finishRead);
  await ui.page.goto(address + fragmentOf(csvWork('SELECT 3', 'n\n')));
  await ui.result(['3']);
  await ui.page.evaluate(() => window.finishRead());
  assert.equal(await ui.query(), 'SELECT 3');
});
