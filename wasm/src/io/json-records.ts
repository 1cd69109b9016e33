// Gathers the records of JSON Lines. While they are flat and have the same keys, only their values are kept, by column:
// keeping a million objects takes the garbage collector nearly as long as it takes to parse them.
import type { CellStyle, FileTable, PackedColumn } from '../packed.js';

type JsonRecord = Record<string, unknown>;

export class JsonRecords {
  length = 0;
  #keys: string[] = [];
  #columns: unknown[][] = [];
  /** All of them, once one has not fitted the columns. */
  #whole: JsonRecord[] | undefined;

  add(record: JsonRecord): void {
    if (this.length === 0) {
      this.#keys = Object.keys(record);
      this.#columns = this.#keys.map(() => []);
    }
    if (!this.#whole && !this.#addValues(record)) this.#whole = this.#rebuilt();
    this.#whole?.push(record);
    this.length++;
  }

  toTable(style: CellStyle): FileTable {
    const { length } = this;
    if (this.#whole || length === 0) return tableOfRecords(this.#whole ?? [], style);
    const columns = this.#keys.map((key, index): [string, PackedColumn] => [
      key,
      { packing: 'json', length, values: this.#columns[index] as unknown[], style },
    ]);
    return { kind: 'rowrex table', numRows: length, content: { columns, isSparse: true } };
  }

  #addValues(record: JsonRecord): boolean {
    let index = 0;
    for (const key in record) {
      const value = record[key];
      if (key !== this.#keys[index] || (typeof value === 'object' && value !== null)) return false;
      (this.#columns[index++] as unknown[]).push(value);
    }
    return index === this.#keys.length;
  }

  #rebuilt(): JsonRecord[] {
    const columns = this.#columns.splice(0);
    return Array.from({ length: this.length }, (_, row) =>
      Object.fromEntries(this.#keys.map((key, index) => [key, columns[index]?.[row]])),
    );
  }
}

export const tableOfRecords = (records: unknown[], style: CellStyle): FileTable => ({
  kind: 'rowrex table',
  numRows: records.length,
  content: { records, style },
});
