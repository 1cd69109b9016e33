// Reads and writes the properties of many row objects, by names that are known only at run time.
//
// A JIT specialises each `row[key]` in the source text to the one key that it meets there, and is several times slower
// once it has met a second. Code cannot be generated under a content security policy. So the same access is written out
// a number of times, and each key of a large table gets such a site to itself. When they run out, keys share the last.

type Properties = Record<string, unknown>;

const SITES = 32;
const FEWEST_ROWS = 1000;

function siteAllotter(): (key: string, rows: number) => number {
  const sites = new Map<string, number>();
  return (key, rows) => {
    if (rows >= FEWEST_ROWS && sites.size < SITES && !sites.has(key)) sites.set(key, sites.size);
    return sites.get(key) ?? SITES;
  };
}

export const readingSite = siteAllotter();
export const writingSite = siteAllotter();

export function getProperty(o: Properties, k: string, site: number): unknown {
  // biome-ignore format: a table
  switch (site) {
    case 0: return o[k]; case 1: return o[k]; case 2: return o[k]; case 3: return o[k];
    case 4: return o[k]; case 5: return o[k]; case 6: return o[k]; case 7: return o[k];
    case 8: return o[k]; case 9: return o[k]; case 10: return o[k]; case 11: return o[k];
    case 12: return o[k]; case 13: return o[k]; case 14: return o[k]; case 15: return o[k];
    case 16: return o[k]; case 17: return o[k]; case 18: return o[k]; case 19: return o[k];
    case 20: return o[k]; case 21: return o[k]; case 22: return o[k]; case 23: return o[k];
    case 24: return o[k]; case 25: return o[k]; case 26: return o[k]; case 27: return o[k];
    case 28: return o[k]; case 29: return o[k]; case 30: return o[k]; case 31: return o[k];
    default: return o[k];
  }
}

// biome-ignore-start lint/suspicious/noAssignInExpressions: it keeps the table short
export function setProperty(o: Properties, k: string, v: unknown, site: number): unknown {
  // biome-ignore format: a table
  switch (site) {
    case 0: return o[k] = v; case 1: return o[k] = v; case 2: return o[k] = v; case 3: return o[k] = v;
    case 4: return o[k] = v; case 5: return o[k] = v; case 6: return o[k] = v; case 7: return o[k] = v;
    case 8: return o[k] = v; case 9: return o[k] = v; case 10: return o[k] = v; case 11: return o[k] = v;
    case 12: return o[k] = v; case 13: return o[k] = v; case 14: return o[k] = v; case 15: return o[k] = v;
    case 16: return o[k] = v; case 17: return o[k] = v; case 18: return o[k] = v; case 19: return o[k] = v;
    case 20: return o[k] = v; case 21: return o[k] = v; case 22: return o[k] = v; case 23: return o[k] = v;
    case 24: return o[k] = v; case 25: return o[k] = v; case 26: return o[k] = v; case 27: return o[k] = v;
    case 28: return o[k] = v; case 29: return o[k] = v; case 30: return o[k] = v; case 31: return o[k] = v;
    default: return o[k] = v;
  }
}
// biome-ignore-end lint/suspicious/noAssignInExpressions: it keeps the table short
