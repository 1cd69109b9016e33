// Opens the built playground in Chromium, and names what the tests do with it. They wait on conditions, never on time.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { deflateSync } from 'node:zlib';
import { preview } from 'vite';
import { launchChromium } from '../../scripts/browser.mjs';
import { root } from '../../scripts/process.mjs';

const PATIENCE_MS = 120_000;

const server = await preview({
  configFile: false,
  logLevel: 'silent',
  appType: 'mpa',
  base: '/some/sub-path/',
  build: { outDir: join(root, 'dist/playground') },
  preview: { host: '127.0.0.1', port: 0 },
});
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));

export const [address] = server.resolvedUrls.local;

/** Waits until the reader gives what is expected: an equal value, or text that matches. */
export async function eventually(read, expected) {
  const holds = (value) => (expected instanceof RegExp ? expected.test(value) : isDeepStrictEqual(value, expected));
  const deadline = Date.now() + PATIENCE_MS;
  let value = await read();
  while (!holds(value) && Date.now() < deadline) value = await pause(20).then(read);
  if (expected instanceof RegExp) assert.match(value, expected);
  else assert.deepEqual(value, expected);
}

/** A link in the documented format, made without the page's code. */
export const fragmentOf = (work) => `#v1.${deflateSync(JSON.stringify(work)).toString('base64url')}`;

export const csvWork = (query, text, others) => ({
  language: 'sql',
  query,
  tables: [{ name: 't', source: { kind: 'text', text } }],
  ...others,
});

class Playground {
  /** @param {import('playwright-core').Page} page */
  constructor(page) {
    this.page = page;
    this.editor = page.getByRole('textbox', { name: 'Query text' });
  }

  button = (name) => this.page.getByRole('button', { name, exact: true });
  click = (name) => this.button(name).click();
  texts = (selector) => this.page.locator(selector).allTextContents();
  shows = (selector, expected) =>
    eventually(async () => {
      const texts = await this.texts(selector);
      return Array.isArray(expected) ? texts : texts.join(' ');
    }, expected);
  says = (expected) => this.shows('.status:not([data-status=running])', expected);
  query = async () => (await this.editor.locator('.cm-line').allTextContents()).join('\n');
  /** Selects in the editor's own state, which a redraw cannot undo. Escape closes the completions. */
  async type(text, editor = this.editor) {
    await editor.press('ControlOrMeta+a');
    await this.page.keyboard.insertText(text);
    await editor.press('Escape');
  }
  example = (id) => this.page.getByLabel('Examples').selectOption(id);
  view = (name) => this.page.getByRole('tab', { name }).click();
  grid = (name) => this.page.getByRole('grid', { name: `${name} rows` });
  /** The rows in view, each as its cells with bars between. */
  rows = (name) =>
    this.grid(name)
      .locator('tbody tr')
      .evaluateAll((rows) =>
        rows.map((row) => Array.from(row.querySelectorAll('td[id]'), (cell) => cell.textContent).join('|')),
      );
  cell = (row, column) =>
    this.grid('Input')
      .locator(`[aria-rowindex="${row + 2}"] td[id]`)
      .nth(column);
  result = (expected) => eventually(() => this.rows('Result'), expected);
  /** The names of a graph's states that have this class. */
  states = (graph, mark, expected) => this.shows(`.graph[aria-label="${graph}"] .state${mark} > text`, expected);
  /** Nothing is being worked out, and all has been drawn at its final size. */
  async isIdle() {
    await this.page.waitForFunction(() => !document.querySelector('[aria-busy=true], [data-status=running]'));
    await this.page.evaluate(async () => {
      await document.fonts.ready;
      // Sizes are observed after a frame's callbacks.
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    });
  }
  open = (name, content) =>
    this.page.locator('input[type=file]').setInputFiles({ name, mimeType: '', buffer: Buffer.from(content) });

  async newTab() {
    const page = await this.page.context().newPage();
    await page.goto(address);
    return new Playground(page);
  }

  /** Not for polling: past ten downloads in a second, Chromium drops them. */
  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.click(button)]);
    return readFile(await download.path());
  }
}

/** A new visitor. The test fails if the page throws, logs an error or asks for anything outside its folder. */
export async function visit(t, { fragment = '', storage = {}, initScript, ...options } = {}) {
  const localStorage = Object.entries(storage).map(([name, value]) => ({ name, value }));
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    storageState: {
      cookies: [],
      origins: [{ origin: new URL(address).origin, localStorage }].filter(() => localStorage.length > 0),
    },
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  if (initScript) await context.addInitScript(initScript);
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().stack));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('request', (request) => request.url().startsWith(address) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(address + fragment);
  const playground = new Playground(page);
  await playground.says(/./);
  await playground.isIdle();
  return playground;
}
