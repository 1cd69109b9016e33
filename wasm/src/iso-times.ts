import type { ExportedColumn } from './module.js';

const DAY = 86_400_000;

const padded = (count: number, digits: number): string[] =>
  Array.from({ length: count }, (_, value) => String(value).padStart(digits, '0'));

/** Returns a function that spells a row's date or timestamp. It is several times faster than a `Date` for each row. */
export function isoTexts({ type, values, microseconds }: ExportedColumn): (row: number) => string {
  const dates = new Map<number, string>();
  const two = padded(60, 2);
  const three = padded(1000, 3);
  return (row) => {
    const time = values[row] as number;
    const day = Math.floor(time / DAY);
    let date = dates.get(day);
    if (date === undefined) {
      date = new Date(day * DAY).toISOString().slice(0, -'T00:00:00.000Z'.length);
      dates.set(day, date);
    }
    if (type === 'date') return date;
    const milliseconds = (time - day * DAY) | 0;
    const seconds = (milliseconds / 1000) | 0;
    const clock = `${two[(seconds / 3600) | 0]}:${two[((seconds / 60) | 0) % 60]}:${two[seconds % 60]}`;
    return `${date}T${clock}.${three[milliseconds % 1000]}${microseconds ? three[microseconds[row] as number] : ''}Z`;
  };
}
