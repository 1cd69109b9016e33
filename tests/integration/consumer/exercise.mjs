// Uses every entry of the package, however the host has loaded them.

const dips = `SELECT * FROM t MATCH_RECOGNIZE (
  ORDER BY day MEASURES UPPER(shop) AS shop, COUNT(*) AS n PATTERN (S D+) DEFINE D AS price < PREV(price))`;
const prices = { day: [1, 2, 3, 4], price: [3, 2, 1, 5], shop: ['a', 'b', 'é', 'd'] };
/** The same rows, written by DuckDB with Zstandard. */
const parquet =
  'UEFSMRUAFSwVPiwVCBUAFQYVBgAAKLUv/SAWsQAAAgAAAAgBAQAAAAIAAAADAAAABAAAABUAFSwVPiwVCBUAFQYVBgAAKLUv/SAWsQAAAgAAAAgB' +
  'AwAAAAIAAAABAAAABQAAABUAFTYVSCwVCBUAFQYVBgAAKLUv/SAb2QAAAgAAAAgBAQAAAGEBAAAAYgIAAADDqQEAAABkFQIZTDUAGA1kdWNrZGJf' +
  'c2NoZW1hFQYAFQIlAhgDZGF5JSIAFQIlAhgFcHJpY2UlIgAVDCUCGARzaG9wJQAAFggZHBk8JgAcFQIZFQAZGANkYXkVDBYIFk4WYCYIPBgEBAAA' +
  'ABgEAQAAABYAKAQEAAAAGAQBAAAAEREAAAAmABwVAhkVABkYBXByaWNlFQwWCBZOFmAmaDwYBAUAAAAYBAEAAAAWACgEBQAAABgEAQAAABERAAAA' +
  'JgAcFQwZFQAZGARzaG9wFQwWCBZYFmomyAE8GALDqRgBYRYAKALDqRgBYRERAAAAFvQBFggmCBaqAgAoKER1Y2tEQiB2ZXJzaW9uIHYxLjUuNiAo' +
  'YnVpbGQgMDY5Y2M5ZjliNSkZPBwAABwAABwAAAAoAQAAUEFSMQ==';
const endless =
  'SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN ((A | B)+ C) DEFINE C AS SUM(A.x) < 0)';

export async function exercise({ rowrex, io, worker }) {
  const engine = await worker.createEngine();
  const resident = await engine.table(prices);
  const rows = prices.day.map((day, row) => `${day};${prices.price[row]};${prices.shop[row]}\n`);
  const csv = `day;price;shop\n${rows.join('')}`;
  const files = [
    new Blob([csv]),
    // Windows-1252, and then UTF-16.
    Uint8Array.from(csv, (character) => character.charCodeAt(0)),
    Uint16Array.from(`\uFEFF${csv}`, (character) => character.charCodeAt(0)),
    await new Response(new Blob([csv]).stream().pipeThrough(new CompressionStream('gzip'))).blob(),
    new Blob([JSON.stringify(prices)]),
    await io.toArrowIPC(await engine.query('SELECT * FROM t', { t: resident })),
    Uint8Array.from(atob(parquet), (character) => character.charCodeAt(0)),
  ];
  const controller = new AbortController();
  const abort = await engine
    .query(
      endless,
      { t: { x: Array.from({ length: 60 }, (_, row) => 2 ** row) } },
      { limits: { backtrackSteps: 2 ** 60 }, signal: controller.signal, onProgress: () => controller.abort() },
    )
    .catch((error) => error);
  return {
    direct: await rowrex.matchRecognize(dips, prices),
    aborted: abort instanceof rowrex.RowrexError && abort.code,
    inWorker: (await engine.query(dips, { t: resident })).toArray(),
    files: await Promise.all(files.map(async (file) => worker.matchRecognize(dips, await io.readTable(file)))),
  };
}

const found = [{ shop: 'É', n: 3 }];
export const expected = { direct: found, aborted: 'aborted', inWorker: found, files: Array(7).fill(found) };
