// Reads a JSON document, or JSON Lines. The content says which it is, since names are often wrong about that.
import { noteLine } from '../cell-blocks.js';
import { describeValue } from '../errors.js';
import type { FileTable, Origin } from '../packed.js';
import { isRecord } from '../source.js';
import { checkTextSize, fileError } from './errors.js';
import { JsonRecords, tableOfRecords } from './json-records.js';
import { rowsIn } from './json-rows.js';
import { parseJson, parsePlainJson } from './json-value.js';
import { type Lines, withLineFeeds } from './lines.js';
import type { FileOptions } from './options.js';
import type { TextReader } from './text.js';

/** A first line that closes its object is a record, if lines are expected or another record follows. */
const STARTS_WITH_RECORD = /^\s*\{[^\n]*\}[ \t]*\n/;
const STARTS_WITH_RECORDS = /^\s*\{[^\n]*\}[ \t]*\n\s*\{/;

export class JsonReader implements TextReader {
  #form: 'lines' | 'document' | undefined;
  /** All the text so far, unless it is read by line. */
  #document = '';
  #line = 1;
  #records = new JsonRecords();
  #rowsOfDocument: unknown[] | undefined;
  #origin: Origin = { rowsBefore: 0, jumps: [] };

  constructor(
    private readonly options: FileOptions,
    private readonly expectsLines: boolean,
    private readonly inBatches: boolean,
  ) {}

  add(lines: Lines): void {
    const text = withLineFeeds(lines.text);
    if (this.#form === 'lines') {
      this.#addRecords(text);
      return;
    }
    checkTextSize(this.#document.length + text.length, 'a JSON document', this.options);
    this.#document += text;
    if (this.#form === 'document') return;
    if ((this.expectsLines || this.inBatches ? STARTS_WITH_RECORD : STARTS_WITH_RECORDS).test(this.#document)) {
      this.#form = 'lines';
      this.#addRecords(this.#document);
      this.#document = '';
    } else if (this.#document.trim().includes('\n')) {
      this.#form = 'document';
    }
  }

  end(): void {
    if (/\S/.test(this.#document))
      this.#rowsOfDocument = rowsIn(parseJson(this.#document, 1, this.options), this.options);
  }

  take(): FileTable {
    const [records, origin] = [this.#records, this.#origin];
    this.#records = new JsonRecords();
    this.#origin = { rowsBefore: origin.rowsBefore + records.length, jumps: [] };
    const { decimal, nulls } = this.options;
    const style = { decimal, nulls, isBatch: this.inBatches, origin };
    return this.#rowsOfDocument ? tableOfRecords(this.#rowsOfDocument, style) : records.toTable(style);
  }

  #addRecords(text: string): void {
    const lines = text.slice(0, -1).split('\n');
    // One call for all lines is much quicker than one for each.
    const records = parsePlainJson(`[${lines.join(',')}]`) as unknown[] | undefined;
    if (records?.length === lines.length && records.every(isRecord)) {
      noteLine(this.#origin, this.#records.length, this.#line);
      this.#line += lines.length;
      for (const record of records) this.#records.add(record);
      return;
    }
    for (const line of lines) {
      const number = this.#line++;
      if (line.trim() === '') continue;
      const record = parseJson(line, number, this.options);
      if (!isRecord(record))
        throw fileError(this.options, `has ${describeValue(record)} in line ${number}, where an object belongs`);
      noteLine(this.#origin, this.#records.length, number);
      this.#records.add(record);
    }
  }
}
