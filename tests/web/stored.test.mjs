// The files in fixtures/ were written by released formats. They must open for good, so add to them and change none.
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/process.mjs';
import { address, csvWork, eventually, fragmentOf, visit } from './page.mjs';

const fixture = (name) => JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8'));
const stored = (ui) => ui.page.evaluate(() => localStorage.getItem('rowrex.work'));
const own = JSON.stringify({ version: 1, work: csvWork('SELECT x * 2 FROM t', 'x\n21\n') });

test('a share link carries the query and edited data to another browser, whose own work is kept', async (t) => {
  const author = await visit(t);
  await author.cell(0, 2).dblclick();
  await author.page.keyboard.type('1000\n');
  await author.type("SELECT MAX(price), 'é😀' FROM stocks");
  await author.result(['1000|é😀']);
  await author.page.reload();
  await author.result(['1000|é😀']);
  await author.click('Share');
  const link = await author.page.getByRole('textbox', { name: 'Link' }).inputValue();
  assert.ok(link.startsWith(`${address}#v1.`));

  const reader = await visit(t, { fragment: new URL(link).hash, storage: { 'rowrex.work': own } });
  await reader.result(['1000|é😀']);
  await reader.page.reload();
  await reader.example('funnel');
  await reader.says(/^4 matches/);
  await reader.click('Go back to it');
  await reader.result(['1000|é😀']);
  await reader.example({ index: 1 });
  await reader.result(['42']);
});

async function checkWhole(ui, { rows, others }) {
  await ui.result(rows);
  if (!others) return;
  await ui.view('Translate');
  await ui.click('A filter');
  await ui.shows('.filter .cm-line', [others.filter]);
  await ui.view('Learn');
  await ui.shows('article h2', others.lesson);
  await ui.click('Run a word');
  await eventually(() => ui.page.getByLabel('Word', { exact: true }).inputValue(), others.word);
  assert.equal(await ui.page.getByLabel('Pattern', { exact: true }).inputValue(), others.pattern);
}

test('links of format 1 open whole', async (t) => {
  const ui = await visit(t);
  for (const link of fixture('links-v1')) {
    await ui.page.goto(address + link.fragment);
    await checkWhole(ui, link);
  }
});

/** Runs in the page. */
function storeFiles(files) {
  const opening = indexedDB.open('rowrex');
  opening.onupgradeneeded = () => opening.result.createObjectStore('files');
  return new Promise((resolve) => {
    opening.onsuccess = () => {
      const transaction = opening.result.transaction('files', 'readwrite');
      for (const [key, text] of Object.entries(files)) transaction.objectStore('files').put(new Blob([text]), key);
      transaction.oncomplete = () => resolve();
    };
  });
}

test('saved work of format 1 opens whole, with its earlier work and large files', async (t) => {
  const saved = fixture('saved-v1');
  const ui = await visit(t, { storage: saved.storage });
  await ui.page.evaluate(storeFiles, saved.files);
  await ui.page.reload();
  await checkWhole(ui, saved);
  await ui.example({ index: 1 });
  await ui.result(saved.earlierRows);
});

test('the data sets that links name are still the files that they were', () => {
  const assets = join(root, 'dist/playground/assets');
  const digests = readdirSync(assets).map((name) =>
    createHash('sha256')
      .update(readFileSync(join(assets, name)))
      .digest('hex'),
  );
  for (const [id, digest] of Object.entries(fixture('datasets-v1')))
    assert.ok(
      digests.includes(digest),
      `${id} has changed: keep the old file under this id, and give the new one another`,
    );
});

test('each tab’s work survives its reload', async (t) => {
  const first = await visit(t);
  const second = await first.newTab();
  for (const [number, ui] of [first, second].entries()) {
    await ui.type(`SELECT ${number}`);
    await ui.result([`${number}`]);
  }
  await first.page.reload();
  await first.result(['0']);
  await first.example('funnel');
  await second.shows('.examples optgroup[label="Your earlier work"] option', ['V shapes in prices (edited)']);
});

test('a damaged, oversized or newer link is refused, and the saved work stays', async (t) => {
  const good = fragmentOf(csvWork('SELECT 1', 'x\n1\n'));
  const flipped = good.slice(0, 30) + (good[30] === 'A' ? 'B' : 'A') + good.slice(31);
  const refusals = [
    [good.replace('v1', 'v2'), /newer playground \(format 2/],
    [good.slice(0, -8), /damaged/],
    [fragmentOf(csvWork(randomBytes(90_000).toString('base64'), '')), /too large/],
    [flipped, /damaged/],
    [fragmentOf(csvWork(' '.repeat(30_000_000), '')), /too large/],
    [fragmentOf({ language: 'sql', query: { html: '<b>' }, tables: [] }), /damaged/],
    ['#v1.%%%', /damaged/],
  ];
  const ui = await visit(t, { fragment: '#<img src=x>', storage: { 'rowrex.work': own } });
  await ui.shows('.notices', /This link is damaged/);
  const before = await stored(ui);
  for (const [fragment, message] of refusals) {
    await ui.click('Dismiss');
    await ui.page.goto(address + fragment);
    await ui.shows('.notices', message);
  }
  await ui.result(['42']);
  assert.equal(await stored(ui), before);
});

test('saved work that is newer or damaged is not overwritten until the user says so', async (t) => {
  const newer = '{"version":2,"work":{}}';
  const earlier = JSON.stringify({ version: 1, works: [JSON.parse(own).work] });
  const ui = await visit(t, { storage: { 'rowrex.work': newer, 'rowrex.earlier': earlier } });
  await ui.shows('.notices', /saved work was made by a newer playground/);
  await ui.type('SELECT 7');
  await ui.result(['7']);
  assert.equal(await stored(ui), newer);

  await ui.page.evaluate(() => localStorage.setItem('rowrex.work', '{"version":1,"wo'));
  await ui.page.reload();
  await ui.shows('.notices', /saved work is damaged/);
  await ui.click('Discard it and save again');
  await eventually(() => stored(ui), /^{"version":1,"work":.*MATCH_RECOGNIZE/);
  await ui.page.reload();
  await ui.example({ index: 0 });
  await ui.result(['42']);
});
