// Finds the dips in ten years of monthly stock prices: a fall of three months or more, and the rise after it.
// The prices are those of the vega-datasets package.
import { readFile } from 'node:fs/promises';
import Papa from 'papaparse';
import { matchRecognize } from 'rowrex';

const csv = await readFile(new URL('../node_modules/vega-datasets/data/stocks.csv', import.meta.url), 'utf8');
const stocks = Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

const sql = `
SELECT * FROM stocks MATCH_RECOGNIZE (
  PARTITION BY symbol
  ORDER BY date
  MEASURES CAST(TOP.date AS VARCHAR) AS began, COUNT(*) - 1 AS months,
           TOP.price AS peak, LAST(DOWN.price) AS bottom, LAST(UP.price) AS recovered
  PATTERN (TOP DOWN{3,} UP+)
  DEFINE DOWN AS price < PREV(price),
         UP AS price > PREV(price)
)`;

const dips = await matchRecognize(sql, stocks);
console.log(`${sql}\n\n${dips.length} matches in ${stocks.length} prices:`);
console.table(dips);
