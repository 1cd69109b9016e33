// The SQL around the clause, beside DuckDB on one thread. Both hold the table in memory and hand the whole result to
// JavaScript: rowrex as `toColumns()`, DuckDB as its own chunks, which are not converted to JavaScript values.
import assert from 'node:assert/strict';
import { DuckDBInstance } from '@duckdb/node-api';
import { createEngine } from 'rowrex';
import { figure, medianMs, table } from './timing.mjs';
import { tables } from './workloads.mjs';

const ROWS = 1_000_000;
const bySymbol = 'PARTITION BY symbol ORDER BY ts';

const queries = {
  WHERE: 'SELECT ts, price FROM t WHERE qty > 100 AND price < 1000',
  'WHERE on text': "SELECT ts FROM t WHERE symbol LIKE '%7' OR symbol IN ('SYM1', 'SYM2')",
  'SELECT list': 'SELECT price * qty + 1, CASE WHEN qty > 100 THEN price ELSE 0 END FROM t',
  'Text functions': "SELECT LOWER(symbol) || '!', LENGTH(symbol) FROM t",
  'Aggregates of all rows': 'SELECT COUNT(*), SUM(qty), AVG(price), MAX(price) FROM t',
  'GROUP BY, 500 groups': 'SELECT symbol, COUNT(*), SUM(qty), AVG(price), MAX(price) FROM t GROUP BY symbol',
  'GROUP BY, 100,000 groups, HAVING': 'SELECT symbol, qty, MIN(price) FROM t GROUP BY symbol, qty HAVING COUNT(*) > 9',
  'COUNT(DISTINCT), MEDIAN': 'SELECT symbol, COUNT(DISTINCT qty), MEDIAN(price) FROM t GROUP BY symbol',
  DISTINCT: 'SELECT DISTINCT symbol, price FROM t',
  'ORDER BY': 'SELECT ts, price FROM t ORDER BY price DESC, qty',
  'ORDER BY with LIMIT': 'SELECT ts, price FROM t ORDER BY price DESC, ts LIMIT 10 OFFSET 5',
  'WITH, UNION ALL':
    'WITH small AS (SELECT ts, symbol FROM t WHERE qty < 100) SELECT * FROM small UNION ALL SELECT ts, symbol FROM t',
  'JOIN, small table':
    'SELECT t.ts, s.mean FROM t JOIN (SELECT symbol, AVG(price) AS mean FROM t GROUP BY symbol) s USING (symbol)',
  'LEFT JOIN, large table': 'SELECT a.ts, b.price FROM t a LEFT JOIN t b ON b.ts = a.ts * 2',
  'CROSS JOIN': 'SELECT t.ts + v.x FROM t CROSS JOIN (VALUES (1), (2)) v(x)',
  'Scalar and IN subqueries':
    'SELECT ts FROM t WHERE price > (SELECT AVG(price) FROM t) AND ts IN (SELECT ts + qty FROM t)',
  'ROW_NUMBER, RANK':
    'SELECT ROW_NUMBER() OVER w, RANK() OVER w FROM t WINDOW w AS (PARTITION BY symbol ORDER BY price)',
  'LAG, FIRST_VALUE': `SELECT LAG(price) OVER w, FIRST_VALUE(price) OVER w FROM t WINDOW w AS (${bySymbol})`,
  'Running SUM': `SELECT SUM(qty) OVER (${bySymbol}) FROM t`,
  'AVG over 10 rows': `SELECT AVG(price) OVER (${bySymbol} ROWS 9 PRECEDING) FROM t`,
  'MAX over 10,000 rows': 'SELECT MAX(price) OVER (ORDER BY ts ROWS 9999 PRECEDING) FROM t',
};

/** @param {ReturnType<typeof tables.ticks>} ticks */
async function duckDbWith(ticks) {
  const connection = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  await connection.run('CREATE TABLE t (symbol VARCHAR, ts INTEGER, price DOUBLE, qty INTEGER)');
  const appender = await connection.createAppender('t');
  for (let row = 0; row < ROWS; row++) {
    appender.appendVarchar(ticks.symbol[row]);
    appender.appendInteger(ticks.ts[row]);
    appender.appendDouble(ticks.price[row]);
    appender.appendInteger(ticks.qty[row]);
    appender.endRow();
  }
  appender.closeSync();
  return connection;
}

export async function operators() {
  const ticks = tables.ticks(ROWS);
  const duckDb = await duckDbWith(ticks);
  const engine = await createEngine();
  const [t, tenth] = [engine.table(ticks), engine.table(tables.ticks(ROWS / 10))];
  const print = table('Operators beside DuckDB', [
    'Query',
    'DuckDB (ms)',
    'rowrex (ms)',
    'Ratio (target: at most 3x)',
    'Growth from 100,000 rows',
  ]);
  for (const [name, sql] of Object.entries(queries)) {
    assert.equal(engine.query(sql, { t }).numRows, (await duckDb.run(sql)).rowCount, name);
    const theirs = await medianMs(() => duckDb.run(sql));
    const ours = await medianMs(() => engine.query(sql, { t }).toColumns());
    const ofTenth = await medianMs(() => engine.query(sql, { t: tenth }).toColumns());
    print([name, theirs, ours, `${figure(ours / theirs)}x`, `${figure(ours / ofTenth)}x`]);
  }
  duckDb.closeSync();
}
