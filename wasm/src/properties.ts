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

/** A property of some objects. */
export interface Reading {
  objects: ArrayLike<unknown>;
  key: string;
  site: number;
  /** Objects with another constructor are not read. */
  maker: unknown;
}

/**
 * Reads the objects from `from` to `end` into `numbers`, with NaN for NULL, or else into `values`, at their indexes plus
 * `shift`. Returns the index of the first that needs a closer look. A loop without calls compiles to better code.
 */
export function readProperties(
  { objects, key: k, site, maker: m }: Reading,
  from: number,
  end: number,
  shift: number,
  values: unknown[] | undefined,
  numbers: Float64Array | undefined,
): number {
  for (let index = from; index < end; index++) {
    const o = objects[index] as Properties | null | undefined;
    if (o === null || o === undefined) return index;
    let v: unknown;
    // biome-ignore format: a table
    switch (site) {
      case 0: if (o.constructor !== m) return index; v = o[k]; break; case 1: if (o.constructor !== m) return index; v = o[k]; break;
      case 2: if (o.constructor !== m) return index; v = o[k]; break; case 3: if (o.constructor !== m) return index; v = o[k]; break;
      case 4: if (o.constructor !== m) return index; v = o[k]; break; case 5: if (o.constructor !== m) return index; v = o[k]; break;
      case 6: if (o.constructor !== m) return index; v = o[k]; break; case 7: if (o.constructor !== m) return index; v = o[k]; break;
      case 8: if (o.constructor !== m) return index; v = o[k]; break; case 9: if (o.constructor !== m) return index; v = o[k]; break;
      case 10: if (o.constructor !== m) return index; v = o[k]; break; case 11: if (o.constructor !== m) return index; v = o[k]; break;
      case 12: if (o.constructor !== m) return index; v = o[k]; break; case 13: if (o.constructor !== m) return index; v = o[k]; break;
      case 14: if (o.constructor !== m) return index; v = o[k]; break; case 15: if (o.constructor !== m) return index; v = o[k]; break;
      case 16: if (o.constructor !== m) return index; v = o[k]; break; case 17: if (o.constructor !== m) return index; v = o[k]; break;
      case 18: if (o.constructor !== m) return index; v = o[k]; break; case 19: if (o.constructor !== m) return index; v = o[k]; break;
      case 20: if (o.constructor !== m) return index; v = o[k]; break; case 21: if (o.constructor !== m) return index; v = o[k]; break;
      case 22: if (o.constructor !== m) return index; v = o[k]; break; case 23: if (o.constructor !== m) return index; v = o[k]; break;
      case 24: if (o.constructor !== m) return index; v = o[k]; break; case 25: if (o.constructor !== m) return index; v = o[k]; break;
      case 26: if (o.constructor !== m) return index; v = o[k]; break; case 27: if (o.constructor !== m) return index; v = o[k]; break;
      case 28: if (o.constructor !== m) return index; v = o[k]; break; case 29: if (o.constructor !== m) return index; v = o[k]; break;
      case 30: if (o.constructor !== m) return index; v = o[k]; break; case 31: if (o.constructor !== m) return index; v = o[k]; break;
      default: if (o.constructor !== m) return index; v = o[k];
    }
    if (v === undefined && m !== Object) return index;
    if (numbers === undefined) (values as unknown[])[index + shift] = v;
    else if (typeof v === 'number') numbers[index + shift] = v;
    else if (v === null || v === undefined) numbers[index + shift] = Number.NaN;
    else return index;
  }
  return end;
}

/** A column that becomes a property of some objects. */
export interface Writing {
  key: string;
  site: number;
  cells: ArrayLike<unknown>;
  /** If given, the cells are indexes into this. */
  texts: unknown[] | undefined;
}

/** Gives the objects from `from` to `end` the cells at their indexes plus `shift`. */
export function writeProperties(
  { key: k, site, cells, texts }: Writing,
  objects: Properties[],
  from: number,
  end: number,
  shift: number,
): void {
  for (let index = from; index < end; index++) {
    const o = objects[index] as Properties;
    const v = texts !== undefined ? texts[cells[index + shift] as number] : cells[index + shift];
    // biome-ignore format: a table
    switch (site) {
      case 0: o[k] = v; break; case 1: o[k] = v; break; case 2: o[k] = v; break; case 3: o[k] = v; break;
      case 4: o[k] = v; break; case 5: o[k] = v; break; case 6: o[k] = v; break; case 7: o[k] = v; break;
      case 8: o[k] = v; break; case 9: o[k] = v; break; case 10: o[k] = v; break; case 11: o[k] = v; break;
      case 12: o[k] = v; break; case 13: o[k] = v; break; case 14: o[k] = v; break; case 15: o[k] = v; break;
      case 16: o[k] = v; break; case 17: o[k] = v; break; case 18: o[k] = v; break; case 19: o[k] = v; break;
      case 20: o[k] = v; break; case 21: o[k] = v; break; case 22: o[k] = v; break; case 23: o[k] = v; break;
      case 24: o[k] = v; break; case 25: o[k] = v; break; case 26: o[k] = v; break; case 27: o[k] = v; break;
      case 28: o[k] = v; break; case 29: o[k] = v; break; case 30: o[k] = v; break; case 31: o[k] = v; break;
      default: o[k] = v;
    }
  }
}
