import type { Result } from 'rowrex';
import { harmlessLine } from '../terminal.js';
import { columnsOf, type Format, inChunks } from './format.js';

/** Integers keep all their digits. JSON has no NaN or infinity, so they are strings rather than a misleading null. */
export function jsonOf(value: unknown): string {
  if (typeof value === 'string') return harmlessLine(JSON.stringify(value));
  if (Array.isArray(value)) return `[${value.map(jsonOf).join(',')}]`;
  if (value instanceof Date) return JSON.stringify(value);
  if (typeof value === 'object' && value !== null)
    return `{${Object.entries(value)
      .map(([key, field]) => `${jsonOf(key)}:${jsonOf(field)}`)
      .join(',')}}`;
  return typeof value === 'number' && !Number.isFinite(value) ? `"${value}"` : `${value ?? null}`;
}

function objectsOf(result: Result): (row: number) => string {
  const columns = columnsOf(result);
  const keys = result.columns.map(({ name }, index) => `${index > 0 ? ',' : ''}${jsonOf(name)}:`);
  return (row) => {
    let object = '{';
    for (let column = 0; column < keys.length; column++) object += keys[column] + jsonOf(columns[column]?.[row]);
    return `${object}}`;
  };
}

export function ndjson(): Format {
  return {
    rows(result) {
      const objectAt = objectsOf(result);
      return inChunks(result.numRows, (row) => `${objectAt(row)}\n`);
    },
    end: () => '',
  };
}

export function json(): Format {
  let written = 0;
  return {
    rows(result) {
      const objectAt = objectsOf(result);
      return inChunks(result.numRows, (row) => `${written++ > 0 ? ',' : '['}\n  ${objectAt(row)}`);
    },
    end: () => (written > 0 ? '\n]\n' : '[]\n'),
  };
}
