/** FNV-1a. @param {number} hash @param {string} text @returns {number} */
function addText(hash, text) {
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
}

/** Engines add in different orders, so fractions count to 11 digits. @param {unknown} value @returns {string} */
function textOf(value) {
  if (value instanceof Date) return String(value.getTime());
  return typeof value === 'number' && !Number.isInteger(value) ? value.toPrecision(11) : String(value);
}

/**
 * Equal for the same rows in any order.
 * @param {Record<string, ArrayLike<unknown>>} columns @returns {string} the count of the rows and the sum of their hashes
 */
export function checksum(columns) {
  const names = Object.keys(columns).sort();
  const hashes = new Uint32Array(columns[names[0]].length);
  for (const name of names) {
    const values = columns[name];
    for (let row = 0; row < hashes.length; row++) hashes[row] = addText(hashes[row], textOf(values[row]));
  }
  return `${hashes.length} rows of ${names.join(', ')} with checksum ${hashes.reduce((sum, hash) => (sum + hash) >>> 0, 0)}`;
}
