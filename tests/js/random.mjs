/** Whole numbers below a bound, the same ones for the same seed. */
export function seededRandom(seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  return Object.assign(below, { pick: (choices) => choices[below(choices.length)] });
}
