// Reads CSV and TSV into blocks of cells, and refuses lines that do not fit the header.
import { blockOf, cellText, noteLine, rowsInBlock } from '../cell-blocks.js';
import { type CellBlock, type FileTable, type Origin, type PackedColumn, tableOfColumns } from '../packed.js';
import { checkFooter } from './csv-footer.js';
import { checkHeader, HEAD_LINES, type Layout, layoutOf, likelyDecimalMark } from './csv-layout.js';
import { plainBlock } from './csv-plain.js';
import { type CsvRecord, isBlank, recordsOf } from './csv-records.js';
import { checkTextSize, fileError } from './errors.js';
import { countLines, type Lines, partsOf, withLineFeeds } from './lines.js';
import type { FileOptions } from './options.js';
import type { TextReader } from './text.js';

/** An open quote is read again with every further run of lines until it is this long, and then each time it doubles. */
const SHORT_CELL = 1 << 20;
const PART_BYTES = 1 << 12;

const cellCount = (count: number): string => `${count} cell${count === 1 ? '' : 's'}`;

function hasCells(blocks: readonly CellBlock[], column: number): boolean {
  return blocks.some((block) => {
    const { starts, width } = block;
    for (let row = 0; row < rowsInBlock(block); row++) {
      const size = (starts[row * width + column + 1] as number) - (starts[row * width + column] as number);
      if (size > 1 && cellText(block, row, column) !== '') return true;
    }
    return false;
  });
}

export class CsvReader implements TextReader {
  #layout: Layout | undefined;
  #likelyDecimal: string | undefined;
  /** The head until the layout is known, and then the start of a record whose quotes are open. */
  #unread = '';
  #retryAtLength = 0;
  /** The line at which the unread text starts. */
  #line = 1;
  #isBeforeHeader: boolean;
  /** Records that could yet turn out to be the footer. */
  #lastRecords: CsvRecord[] = [];
  #blocks: CellBlock[] = [];
  #rows = 0;
  #origin: Origin = { rowsBefore: 0, jumps: [] };

  constructor(
    private readonly options: FileOptions,
    private readonly usualDelimiter: string,
    private readonly inBatches: boolean,
  ) {
    this.#isBeforeHeader = options.header !== false;
  }

  add(lines: Lines): void {
    if (this.#addPlain(lines)) return;
    // An odd row should take few plain ones to the parser with it. But a stream's head is judged by all that has come,
    // and a long open cell would be read again for each part.
    if ((this.inBatches && !this.#layout) || this.#unread.length > PART_BYTES) this.#parse(lines);
    else for (const part of partsOf(lines, PART_BYTES)) if (!this.#addPlain(part)) this.#parse(part);
  }

  #addPlain(lines: Lines): boolean {
    const layout = this.#layout;
    const mayBePlain = layout && this.#unread === '' && !this.options.footer && this.options.quotes !== false;
    const block = mayBePlain ? plainBlock(lines.bytes, layout.delimiter, layout.names.length) : undefined;
    if (!block) return false;
    noteLine(this.#origin, this.#rows, this.#line);
    this.#line += rowsInBlock(block);
    this.#addBlock(block);
    return true;
  }

  #parse(lines: Lines): void {
    this.#unread += withLineFeeds(lines.text);
    checkTextSize(this.#unread.length, `a quoted cell, from line ${this.#line} on,`, this.options);
    if (this.#unread.length < this.#retryAtLength) return;
    if (!this.#layout) this.#findLayout(false);
    if (this.#layout) this.#readRecords(this.#layout);
    this.#retryAtLength = this.#unread.length > SHORT_CELL ? this.#unread.length * 2 : 0;
  }

  end(): void {
    const { options } = this;
    if (!this.#layout) this.#findLayout(true);
    if (this.#layout) this.#readRecords(this.#layout);
    if (this.#unread.includes('"') && options.quotes !== false) {
      throw fileError(
        options,
        `has a quotation mark in line ${this.#line} that is never closed`,
        'close it, or turn off the `quotes` option',
      );
    }
    if (!this.#layout)
      throw fileError(options, options.header ? `has no line ${options.header}` : 'has only empty cells');
    if (options.footer === undefined) checkFooter(this.#blocks, this.#rows, this.#origin, options);
  }

  take(): FileTable | undefined {
    if (!this.#layout) return undefined;
    const [blocks, length, origin] = [this.#blocks, this.#rows, this.#origin];
    const { decimal, nulls, header } = this.options;
    const style = { decimal, likelyDecimal: this.#likelyDecimal, nulls, isBatch: this.inBatches, origin };
    const columns = this.#layout.names.flatMap((name, index): [string, PackedColumn][] =>
      name === '' && header !== false && !hasCells(blocks, index)
        ? []
        : [[name || `column${index + 1}`, { packing: 'cells', length, blocks, index, style }]],
    );
    this.#blocks = [];
    this.#rows = 0;
    this.#origin = { rowsBefore: origin.rowsBefore + length, jumps: [] };
    return tableOfColumns(length, columns);
  }

  #findLayout(isEnd: boolean): void {
    if (!this.options.header) this.#skipLines(countLines(/^[\s,;]*/.exec(this.#unread)?.[0] ?? ''));
    const wanted = HEAD_LINES + (this.options.header || 0);
    const isWhole = isEnd || countLines(this.#unread) >= wanted;
    if (!isWhole && !this.inBatches) return;
    const head = isWhole ? `${this.#unread.split('\n', wanted).join('\n')}\n` : this.#unread;
    let layout = layoutOf(head, this.#line, this.options, this.usualDelimiter);
    if (layout.records.length === 0) layout = layoutOf(this.#unread, this.#line, this.options, this.usualDelimiter);
    // A slow stream goes on as soon as it has shown a full header and a row, or else several lines.
    const { fitting, names } = layout;
    const isDoubtful = fitting < 2 || names.slice(1, -1).includes('') || names.some((name) => /^\d/.test(name));
    const isPlain = this.options.header !== undefined || !isDoubtful;
    if (layout.records.length < (isWhole || isPlain ? 1 : 4)) return;
    checkHeader(layout, this.options);
    this.#layout = layout;
    this.#likelyDecimal = likelyDecimalMark(layout);
    this.#skipLines((layout.records[0] as CsvRecord).line - this.#line);
  }

  #skipLines(count: number): void {
    let start = 0;
    for (let line = 0; line < count; line++) start = this.#unread.indexOf('\n', start) + 1;
    this.#unread = this.#unread.slice(start);
    this.#line += count;
  }

  #readRecords({ delimiter, names }: Layout): void {
    const { quotes, footer = 0 } = this.options;
    const { records, rest, restLine, misquotedLine } = recordsOf(this.#unread, this.#line, delimiter, quotes);
    if (misquotedLine !== undefined) {
      throw fileError(
        this.options,
        `has a quotation mark in line ${misquotedLine} that is not closed at the end of its cell`,
        'double any quotation marks inside the cell, or turn off the `quotes` option',
      );
    }
    this.#unread = rest;
    this.#line = restLine;
    const rows = this.#lastRecords.concat(
      records.slice(this.#isBeforeHeader ? 1 : 0).filter(({ cells }) => !isBlank(cells)),
    );
    this.#isBeforeHeader = false;
    this.#lastRecords = rows.splice(Math.max(rows.length - footer, 0));
    const cells: string[] = [];
    rows.forEach((record, index) => {
      if (record.cells.length !== names.length) this.#checkWidth(record, names);
      noteLine(this.#origin, this.#rows + index, record.line);
      for (let column = 0; column < names.length; column++) cells.push(record.cells[column] ?? '');
    });
    if (rows.length > 0) this.#addBlock(blockOf(cells, names.length));
  }

  #checkWidth({ cells, line }: CsvRecord, names: readonly string[]): void {
    const isShort = cells.length < names.length;
    const lacksOnlyUnnamed = this.options.header !== false && isBlank(names.slice(cells.length));
    if (isShort ? this.options.fillShortRows || lacksOnlyUnnamed : isBlank(cells.slice(names.length))) return;
    throw fileError(
      this.options,
      `has ${cellCount(cells.length)} in line ${line}, but ${cellCount(names.length)} in line ${this.#layout?.records[0]?.line}`,
      isShort
        ? 'complete the row with the `fillShortRows` option, or drop notes at the end with the `footer` option'
        : 'quote cells that hold the separator, or give the line of the names with the `header` option',
    );
  }

  #addBlock(block: CellBlock): void {
    this.#blocks.push(block);
    this.#rows += rowsInBlock(block);
  }
}
