// The playground in Chromium, as `rowrex playground` serves it. Each time ends when the browser has drawn the frame.
import { launchChromium } from '../scripts/browser.mjs';
import { startPlayground } from '../scripts/playground-server.mjs';
import { table } from './timing.mjs';

const BUSY = '[data-status=running], [aria-busy=true]';

/** Runs in the page, before its own scripts. @param {string} busy */
function installProbes(busy) {
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const until = (holds) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => holds() && resolve(observer.disconnect()));
      observer.observe(document, { subtree: true, childList: true, attributes: true });
    });
  const isDone = () => document.querySelector('[data-status=done]') && !document.querySelector(busy);
  const redrawn = async (since) => {
    await until(() => document.querySelector('[data-status=running]'));
    await until(isDone);
    await nextFrame();
    return performance.now() - since;
  };
  const probes = { firstResult: redrawn(0), longestStall: 0 };
  addEventListener('beforeinput', ({ timeStamp }) => Object.assign(probes, { edit: redrawn(timeStamp) }), true);
  let lastBeat = performance.now();
  setInterval(() => {
    probes.longestStall = Math.max(probes.longestStall, performance.now() - lastBeat);
    lastBeat = performance.now();
  }, 4);
  globalThis.probes = probes;
}

/** @param {number} times @param {() => Promise<number>} measure @returns {Promise<number[]>} the median and the worst */
async function sample(times, measure) {
  const all = [];
  while (all.length < times) all.push(await measure());
  all.sort((a, b) => a - b);
  return [all[times >> 1], all.at(-1)];
}

const idle = (page) => page.waitForFunction((busy) => !document.querySelector(busy), BUSY);
const editorOf = (page) => page.getByRole('textbox', { name: 'Query text' });
const show = (page, name) => page.getByRole('tab', { name }).click();

async function timeEdit(page, text) {
  await page.keyboard.insertText(text);
  return page.evaluate(() => globalThis.probes.edit);
}

async function edits(page) {
  const print = table('From an edit to the redraw (target: 100 ms)', ['Example', 'Median, ms', 'Slowest, ms']);
  const examples = page.getByLabel('Examples');
  const titles = await examples.locator('option').allTextContents();
  for (const title of titles) {
    await examples.selectOption({ label: title });
    await idle(page);
    await editorOf(page).press('Control+End');
    // Any new text is parsed, run and drawn from scratch.
    print([title, ...(await sample(9, () => timeEdit(page, ' ')))]);
  }
  await examples.selectOption({ label: titles[0] });
  await show(page, 'Automata');
  await idle(page);
  await editorOf(page).getByText('TOP').last().click();
  await page.keyboard.press('Control+ArrowRight');
  print([`${titles[0]}: a longer pattern, and its NFA laid out`, ...(await sample(9, () => timeEdit(page, ' UP?')))]);
}

async function stalls(page) {
  const print = table("The longest stall of the page's thread, with 1M rows", ['Action', 'Stall, ms']);
  const type = (query) =>
    editorOf(page)
      .press('Control+a')
      .then(() => page.keyboard.insertText(query));
  const everyRow = `SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY symbol ORDER BY tick
    MEASURES CLASSIFIER() AS label ALL ROWS PER MATCH PATTERN (TOP DOWN*) DEFINE DOWN AS price < PREV(price))`;
  const actions = {
    'Open the example': () => page.getByLabel('Examples').selectOption('million'),
    'Type in the query': () => editorOf(page).pressSequentially('-- dips\n', { delay: 100 }),
    'Scroll the rows': async () => {
      await page.getByRole('grid', { name: 'Input rows' }).hover();
      for (let turn = 0; turn < 20; turn++) await page.mouse.wheel(0, 300_000);
    },
    'Go to a match': () => page.getByRole('button', { name: 'Next match' }).click(),
    'Debug it': () => show(page, 'Debug'),
    'Draw all rows again': () => show(page, 'Matches'),
    'Match every row, for a result of 1M rows': () => type(everyRow),
  };
  for (const [name, action] of Object.entries(actions)) {
    await page.evaluate(() => Object.assign(globalThis.probes, { longestStall: 0 }) && null);
    await action();
    await idle(page);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20))));
    print([name, await page.evaluate(() => globalThis.probes.longestStall)]);
  }
}

export async function playground() {
  const [browser, server] = await Promise.all([launchChromium(), startPlayground()]);
  /** Gives the action a new visitor's page, with an empty cache, once it shows its first result. */
  async function visit(action) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(installProbes, BUSY);
    await page.goto(server.url);
    const firstResult = await page.evaluate(() => globalThis.probes.firstResult);
    await action?.(page);
    await page.close();
    return firstResult;
  }
  try {
    const print = table(`The playground in Chromium ${browser.version()}`, ['', 'Median, ms', 'Slowest, ms']);
    print(['First result, with an empty cache (target: 1 s)', ...(await sample(5, visit))]);
    await visit(edits);
    await visit(stalls);
  } finally {
    server.stop();
    await browser.close();
  }
}
