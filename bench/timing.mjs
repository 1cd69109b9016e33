/**
 * The median time of some runs in milliseconds, after warming up. Slow actions get fewer runs.
 * @param {() => unknown} action @returns {Promise<number>}
 */
export async function medianMs(action) {
  const times = [];
  globalThis.gc?.();
  for (let total = 0; times.length < 5 || (total < 600 && times.length < 41); total += times.at(-1)) {
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  }
  const warm = times.slice(2).sort((a, b) => a - b);
  return warm[warm.length >> 1];
}

/** @param {number} value @returns {string} */
export const figure = (value) =>
  value >= 100 ? Math.round(value).toLocaleString('en-US') : value.toPrecision(value < 1 ? 2 : 3);

/** Prints a Markdown table's heading, and returns a function that prints a row. @param {string} title @param {string[]} columns */
export function table(title, columns) {
  const print = (/** @type {(string | number)[]} */ cells) =>
    console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
  console.log(`\n### ${title}\n`);
  print(columns);
  print(columns.map((_, index) => (index === 0 ? '---' : '---:')));
  return print;
}

/** @param {Record<string, ArrayLike<unknown>>} columns @returns {object[]} */
export function toRows(columns) {
  const entries = Object.entries(columns);
  // Through JSON, so that the objects are laid out as those of a parsed response are.
  return JSON.parse(
    JSON.stringify(
      Array.from(entries[0][1], (_, row) => Object.fromEntries(entries.map(([name, values]) => [name, values[row]]))),
    ),
  );
}

/** For a process whose start is timed. Given extra certificates, Node parses all that it has before it runs anything. */
export const plainEnvironment = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
