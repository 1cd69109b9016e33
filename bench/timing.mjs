/**
 * The median time of some runs in milliseconds, after warming up. Slow actions get fewer runs.
 * @param {() => unknown} action @returns {Promise<number>}
 */
export async function medianMs(action) {
  const times = [];
  globalThis.gc?.();
  const runsFor = (total) => (total < 400 ? 41 : total < 1500 ? 5 : 3);
  for (let total = 0; times.length < runsFor(total); total += times.at(-1)) {
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  }
  const warm = times.slice(times.length < 5 ? 1 : 2).sort((a, b) => a - b);
  return warm[warm.length >> 1];
}

/** @param {number} value @returns {string} */
export const figure = (value) =>
  value >= 100 ? Math.round(value).toLocaleString('en-US') : value.toPrecision(value < 1 ? 2 : 3);

/** @param {number} value @param {number} base @returns {string} */
export const ratio = (value, base) => `${figure(value / base)}x`;

/** @param {number} value @returns {string} */
export const count = (value) => value.toLocaleString('en-US');

/**
 * Prints a Markdown table's heading, and returns a function that prints a row.
 * @param {string} title @param {string[]} columns @param {(line: string) => void} [write] takes the table's lines
 */
export function table(title, columns, write = console.log) {
  const print = (/** @type {(string | number)[]} */ cells) =>
    write(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
  console.log(`\n### ${title}\n`);
  print(columns);
  print(columns.map((_, index) => (index === 0 ? '---' : '---:')));
  return print;
}
