// Filter translation beside dframeio, and what skipping partitions saves.
import { createEngine } from 'rowrex';
import { installPython } from '../scripts/python.mjs';
import { figure, medianMs, table } from './timing.mjs';

/** No two are alike, and dframeio can translate each to every target. @param {number} count @returns {string[]} */
const distinctFilters = (count) =>
  Array.from(
    { length: count },
    (_, i) =>
      [
        `a.column${i} != ${i}`,
        `a > ${i} and b <= ${i}.5`,
        `a > ${i} and b <= 3 or c = 'abc${i}'`,
        `price >= ${i} and kind in (1, 2, ${i}) or \`city\` = "x${i}" and zip is not null`,
      ][i % 4],
  );

export async function filters() {
  const engine = await createEngine();
  const python = await installPython();
  const theirRates = python('bench/dframeio_rates.py', JSON.stringify(distinctFilters(201)));
  const texts = distinctFilters(2000);
  const print = table('Filters translated a second', ['Target', 'rowrex', 'dframeio', 'Ratio']);
  for (const method of ['toPrefixNotation', 'toPyarrowDnf', 'toPsql', 'toPyarrowExpression']) {
    const rate = (texts.length * 1000) / (await medianMs(() => texts.map((text) => engine.filter[method](text))));
    const theirs = theirRates[method];
    print([`\`${method}\``, rate, theirs ?? '', theirs ? `${figure(rate / theirs)}x` : '']);
  }

  const rows = 1_000_000;
  const t = engine.table({
    k: Int32Array.from({ length: rows }, (_, row) => row % 1000),
    price: Float64Array.from({ length: rows }, (_, row) => Math.imul(row * row, 2654435761) >>> 24),
  });
  const clause = `SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k MEASURES COUNT(*) AS n PATTERN (A B+ C+)
    DEFINE B AS price < PREV(price), C AS price > PREV(price))`;
  const printTime = table('A later WHERE on the partition key, over 1M rows in 1,000 partitions', [
    'Partitions kept',
    'ms',
  ]);
  printTime(['no WHERE', await medianMs(() => engine.query(clause, { t }))]);
  for (const kept of [1000, 100, 1])
    printTime([String(kept), await medianMs(() => engine.query(`${clause} WHERE k < ${kept}`, { t }))]);
}
