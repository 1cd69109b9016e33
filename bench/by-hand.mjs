// Two workloads as a careful programmer would write them without rowrex.

/** `PATTERN (A+ B+)`. It checks the order rather than sort. @param {{ ts: Int32Array, category: string[] }} table */
export function sequence({ ts, category }) {
  const rows = ts.length;
  for (let row = 1; row < rows; row++) if (ts[row] < ts[row - 1]) throw new Error('the rows are out of order');
  const result = { started: [], n: [], a_rows: [] };
  for (let row = 0; row < rows; ) {
    if (category[row] !== 'A') {
      row++;
      continue;
    }
    const start = row;
    while (row < rows && category[row] === 'A') row++;
    const firstB = row;
    while (row < rows && category[row] === 'B') row++;
    if (row === firstB) continue;
    result.started.push(ts[start]);
    result.n.push(row - start);
    result.a_rows.push(firstB - start);
  }
  return result;
}

/** `PATTERN (S D+ U+)`: group with a Map, sort, scan. @param {{ symbol: string[], ts: Int32Array, price: Float64Array }} table */
export function vShape({ symbol, ts, price }) {
  const groups = new Map();
  for (let row = 0; row < symbol.length; row++) {
    const group = groups.get(symbol[row]);
    if (group) group.push(row);
    else groups.set(symbol[row], [row]);
  }
  const result = { symbol: [], started: [], top: [], bottom: [], recovered: [] };
  for (const [name, rows] of groups) {
    rows.sort((a, b) => ts[a] - ts[b]);
    for (let start = 0; start < rows.length; ) {
      let bottom = start;
      while (bottom + 1 < rows.length && price[rows[bottom + 1]] < price[rows[bottom]]) bottom++;
      let end = bottom;
      while (bottom > start && end + 1 < rows.length && price[rows[end + 1]] > price[rows[end]]) end++;
      if (end > bottom) {
        result.symbol.push(name);
        result.started.push(ts[rows[start]]);
        result.top.push(price[rows[start]]);
        result.bottom.push(price[rows[bottom]]);
        result.recovered.push(price[rows[end]]);
      }
      start = end + 1;
    }
  }
  return result;
}
