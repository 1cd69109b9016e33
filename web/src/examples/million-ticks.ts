export function millionTicks() {
  const names = ['ACME', 'BOLT', 'CORE', 'DUNE'];
  const rows = 1_000_000;
  const prices = names.map(() => 500);
  const tick = new Int32Array(rows);
  const price = new Float64Array(rows);
  let seed = 7;
  for (let row = 0; row < rows; row++) {
    const stock = row % names.length;
    const last = Number(prices[stock]);
    seed = (seed * 48_271) % 2_147_483_647;
    prices[stock] = last + (seed / 2_147_483_647 - 0.5) + (500 - last) / 100_000;
    tick[row] = Math.floor(row / names.length);
    price[row] = Math.round(Number(prices[stock]) * 100) / 100;
  }
  return { symbol: Array.from(tick, (_, row) => names[row % names.length]), tick, price };
}
