import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { createEngine } from 'rowrex';
import { readTable, toArrowIPC } from 'rowrex/io';
import { root } from '../../scripts/process.mjs';
import { csvWork, eventually, fragmentOf, visit } from './page.mjs';

const engine = await createEngine();

test('pasted data gets types, which can be changed, and its cells and rows can be edited', async (t) => {
  const ui = await visit(t);
  await ui.click('Paste');
  await ui.page.getByLabel(/^CSV/).fill('id;day;price\n007;03/04/2025;1,5\n8;05/04/2025;2\n');
  await ui.click('Use this data');
  await ui.click('Month first');
  await eventually(() => ui.rows('Input'), ['007|2025-03-04|1.5', '8|2025-05-04|2']);
  await ui.click('Settings');
  await ui.page.getByLabel('dateOrder').selectOption('day first');
  await ui.click('Apply');
  await eventually(() => ui.rows('Input'), ['007|2025-04-03|1.5', '8|2025-04-05|2']);
  await ui.type('SELECT *, typeof(id) FROM anything');
  await ui.result(['007|2025-04-03|1.5|varchar', '8|2025-04-05|2|varchar']);

  await ui.cell(0, 2).dblclick();
  await ui.page.getByLabel('price in row 0').fill('9.25');
  await ui.page.keyboard.press('Enter');
  await ui.result(['007|2025-04-03|9.25|varchar', '8|2025-04-05|2|varchar']);
  await ui.page.keyboard.press('Enter');
  await ui.page.keyboard.type('4');
  await ui.page.keyboard.press('Escape');
  await ui.click('Add row');
  await eventually(async () => (await ui.rows('Result')).length, 3);
  await ui.cell(2, 0).click();
  await ui.click('Delete row');
  await ui.page.getByLabel('Type of id').selectOption('bigint');
  await ui.result(['7|2025-04-03|9.25|bigint', '7|2025-04-03|9.25|bigint']);

  await ui.page.getByLabel('Type of price').selectOption('bigint');
  await ui.says(/price.*9\.25/);
  await ui.click('Detect the types again');
  await ui.result(['007|2025-04-03|9.25|varchar', '007|2025-04-03|9.25|varchar']);
});

test('a new table that the query does not fit is offered a first query', async (t) => {
  const ui = await visit(t);
  const levels = [5, 3, 4, 4].flatMap((level, day) => ['a', 'b'].map((site) => `${site},2025-01-0${day + 1},${level}`));
  await ui.open('levels.csv', ['site,from,water level', ...levels].join('\n'));
  await ui.click('Write a first query for this table');
  await ui.result(['a|2025-01-01|3', 'b|2025-01-01|3']);
  await ui.open('levels.csv', 'state\nup\ndown\ndown\n');
  await ui.click('Write a first query for this table');
  await ui.result(['down|2']);
});

test('dropped and opened files become tables, and small and large ones outlast a reload', async (t) => {
  const ui = await visit(t);
  const dataTransfer = await ui.page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['{"id":1,"user":{"name":"Zoë"}}\n'], 'people 2.jsonl'));
    return transfer;
  });
  await ui.editor.dispatchEvent('drop', { dataTransfer });
  await eventually(() => ui.rows('Input'), ['1|Zoë']);
  const id = new Float64Array(60_000).map((_, row) => row % 3);
  await ui.open('visits.arrow', await toArrowIPC(engine.query('SELECT * FROM t', { t: { id } })));
  await ui.button('visits').waitFor();
  await ui.type('SELECT user.name, COUNT(*) FROM visits JOIN people_2 USING (id) GROUP BY 1');
  await ui.result(['Zoë|20000']);
  await ui.page.reload();
  await ui.result(['Zoë|20000']);

  await ui.click('Share');
  await ui.shows('dialog .warning', /the data of visits\./);
  const fragment = new URL(await ui.page.getByRole('textbox', { name: 'Link' }).inputValue()).hash;
  const other = await visit(t, { fragment });
  await other.says(/visits\.arrow is not in this browser/);
  await other.open('visits.csv', 'id,x\n1,2\n3,"4\n');
  await other.says(/visits\.csv.*quot|quot.*visits\.csv/);
});

// biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text in the exported script
const MARKUP = '<img src=x onerror=window.ran=1>`${window.ran=1}\\';
const VARIABLE = '"<b>]; x -> y [label=<i>"';
const markupWork = {
  ...csvWork(
    `SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY "<i>k" ALL ROWS PER MATCH PATTERN (${VARIABLE}+)
     DEFINE ${VARIABLE} AS "=cmd" <> '</script>')`,
  ),
  tables: [
    {
      name: MARKUP,
      source: { kind: 'text', text: `<i>k,=cmd,n\n${MARKUP},=1+1,-5\n${MARKUP},<svg onload=window.ran=1>,2\n` },
    },
  ],
  example: MARKUP,
  lesson: 'nfa',
  pattern: `${VARIABLE}+`,
  filter: `a = '${MARKUP}'`,
};

test('markup in names, cells and links stays text in every view', async (t) => {
  const ui = await visit(t, { fragment: fragmentOf(markupWork) });
  const name = VARIABLE.slice(1, -1);
  await ui.result([`${MARKUP}|=1+1|-5`, `${MARKUP}|<svg onload=window.ran=1>|2`]);
  await ui.shows('.chart figcaption b, .table-name', [MARKUP, MARKUP]);
  const checks = {
    Matches: () => ui.shows('.legend .variable', [name]),
    Automata: () => ui.shows('.row-edge text', [name]),
    Debug: () => ui.shows('.step-list li:first-child code', [name]),
    Learn: () => ui.shows('.tokens li', [VARIABLE, '+']),
    Translate: () => ui.shows('.plan', /'<\/script>'/),
  };
  for (const [view, check] of Object.entries(checks)) {
    await ui.view(view);
    await check();
    await ui.isIdle();
    assert.equal(
      await ui.page.locator('#app :is(img:not(.cm-widgetBuffer), i, script, [onload], [onerror])').count(),
      0,
      view,
    );
  }
  assert.equal(await ui.page.evaluate(() => window.ran), undefined);
});

const runScript = (script) =>
  execFileSync(process.execPath, ['--input-type=module'], {
    cwd: root,
    encoding: 'utf8',
    input: `console.table = (rows) => console.log(JSON.stringify(rows));\n${script}`,
  });

test('exports hold the result: CSV without live formulas, JSON, Arrow, SVG, and a script that runs', async (t) => {
  const ui = await visit(t, { fragment: fragmentOf(markupWork) });
  const rows = [
    { '<i>k': MARKUP, '=cmd': '=1+1', n: -5 },
    { '<i>k': MARKUP, '=cmd': '<svg onload=window.ran=1>', n: 2 },
  ];
  const script = async () => {
    await ui.click('JavaScript');
    const text = await ui.download('Save as query.mjs');
    await ui.click('Close');
    return JSON.parse(runScript(text));
  };
  assert.equal(
    String(await ui.download('Save as CSV')),
    `<i>k,"'=cmd",n\n${MARKUP},"'=1+1",-5\n${MARKUP},<svg onload=window.ran=1>,2\n`,
  );
  assert.deepEqual(JSON.parse(await ui.download('Save as JSON')), rows);
  const arrow = await readTable(await ui.download('Save as Arrow'));
  assert.deepEqual(
    engine.query('SELECT "=cmd" AS c FROM arrow', { arrow }).toColumns().c,
    rows.map((row) => row['=cmd']),
  );
  assert.deepEqual(await script(), rows);

  const textsOfSvg = async (button) =>
    ui.page.evaluate(
      (svg) =>
        Array.from(
          new DOMParser().parseFromString(svg, 'image/svg+xml').querySelectorAll('text, parsererror'),
          (text) => text.textContent,
        ),
      String(await ui.download(button)),
    );
  await ui.view('Automata');
  await ui.states('NFA', '', ['0', '1', '2']);
  assert.deepEqual(await textsOfSvg('Save the NFA as SVG'), ['0', '1', '2', VARIABLE.slice(1, -1), 'ε₁', 'ε₂']);
  assert.match(String(await ui.download('DOT')), /^digraph/);

  await ui.view('Matches');
  for (const [example, count] of [
    ['hamelin', 3],
    ['million', 208],
    ['recession', 1],
  ]) {
    await ui.example(example);
    await ui.says(new RegExp(`^${count} match`));
    assert.equal((await script()).length, count);
  }
  assert.match((await textsOfSvg('Save All rows as SVG')).join(), /K,.*FALL,SLUMP/);
});
