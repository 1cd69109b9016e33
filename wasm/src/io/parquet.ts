// Parquet files, by hyparquet: first the footer, and then just the wanted columns of the wanted row groups.
import { type FileMetaData, parquetMetadataAsync, parquetScan, parquetSchema } from 'hyparquet';
import { type ArrowChunk, ArrowId, type FileTable, type PackedColumn, tableOfColumns } from '../packed.js';
import type { Values } from '../source.js';
import type { Bytes } from './bytes.js';
import { reading } from './errors.js';
import type { FileOptions } from './options.js';
import { askForExactValues, chunkOf, columnOf, type Field, fieldsOf } from './parquet-fields.js';

type ScanOptions = Parameters<typeof parquetScan>[0];
export type PruningFilter = ScanOptions['pruningFilter'];

export interface Needs {
  columns: ReadonlySet<string>;
  /** Row groups whose statistics rule this out are skipped. */
  filter?: PruningFilter;
}

/** Enough for most footers. A larger one takes a second read. */
const FOOTER_BYTES = 1 << 14;

function valuesAt(path: readonly string[], column: Values): Values {
  if (path.length === 1) return column;
  const fieldOf = (struct: unknown, key: string): unknown => (struct as Record<string, unknown> | null)?.[key];
  return Array.from(column, (struct) => path.slice(1).reduce(fieldOf, struct));
}

export class ParquetFile {
  readonly fields: Field[];

  private constructor(
    private readonly file: ScanOptions['file'],
    readonly metadata: FileMetaData,
    private readonly options: FileOptions,
  ) {
    this.fields = fieldsOf(parquetSchema(metadata));
    this.fields.forEach(askForExactValues);
  }

  static open({ size, read }: Bytes, options: FileOptions): Promise<ParquetFile> {
    const slice = async (start: number, end = size) => (await read(start, end)).slice().buffer as ArrayBuffer;
    const file = { byteLength: size, slice };
    return reading('Parquet', options, async () => {
      const metadata = await parquetMetadataAsync(file, { initialFetchSize: FOOTER_BYTES });
      return new ParquetFile(file, metadata, options);
    });
  }

  /** The columns, with their types but no rows. */
  get schema(): FileTable {
    return tableOfColumns(
      0,
      this.fields.map((field) => [field.name, columnOf(field, [], 0)]),
    );
  }

  /** By default everything. */
  read(needs?: Needs): Promise<FileTable> {
    const isWanted = ({ name, type }: Field): boolean => type !== 'unreadable' && (needs?.columns.has(name) ?? true);
    return reading('Parquet', this.options, async () => {
      const parts = new Map(this.fields.filter(isWanted).map((field) => [field, [] as (ArrowChunk | Values)[]]));
      const { ranges } = await this.#scan(needs?.filter);
      const scans = { exact: await this.#scan(undefined, true), plain: await this.#scan() };
      const total = ranges.reduce((sum, { rowStart, rowEnd }) => sum + rowEnd - rowStart, 0);
      let rows = 0;
      for (const range of ranges) {
        for (const [field, chunks] of parts) {
          const { type, path } = field;
          const scan =
            typeof type === 'object' && (type.id === ArrowId.decimal || type.id === ArrowId.timestamp)
              ? scans.exact
              : scans.plain;
          const values = valuesAt(path, await scan.readColumn({ column: path[0] as string, ...range }));
          if (values.length !== range.rowEnd - range.rowStart) throw new Error(`column \`${field.name}\` is cut short`);
          chunks.push(typeof type === 'object' ? chunkOf(field, values) : values);
        }
        rows += range.rowEnd - range.rowStart;
        const bytesTotal = this.file.byteLength;
        this.options.onProgress?.({ bytesDone: Math.round((bytesTotal * rows) / (total || 1)), bytesTotal });
      }
      const unread: PackedColumn = {
        packing: 'unreadable',
        length: rows,
        reason: 'was left out, as the file was read for another query',
      };
      const columnFor = (field: Field): Values =>
        parts.has(field) || field.type === 'unreadable' ? columnOf(field, parts.get(field) ?? [], rows) : unread;
      return tableOfColumns(
        rows,
        this.fields.map((field) => [field.name, columnFor(field)]),
      );
    });
  }

  /** An exact scan leaves bytes as they are, and keeps the microseconds of Spark's timestamps. */
  async #scan(pruningFilter?: PruningFilter, exact = false): ReturnType<typeof parquetScan> {
    const { file, metadata } = this;
    const codecs = metadata.row_groups.flatMap(({ columns }) => columns.map((column) => column.meta_data?.codec));
    const isBuiltIn = codecs.every((codec) => codec === 'UNCOMPRESSED' || codec === 'SNAPPY');
    const compressors = isBuiltIn ? undefined : (await import('hyparquet-compressors')).compressors;
    const parsers = exact ? { timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds / 1000n } : {};
    return parquetScan({ file, metadata, compressors, pruningFilter, parsers, utf8: !exact, useOffsetIndex: false });
  }
}
