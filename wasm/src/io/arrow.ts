// Arrow IPC files, by Flechette.
import { CompressionType, getCompressionCodec, setCompressionCodec, tableFromIPC } from '@uwdata/flechette';
import { decompress as unzstd } from 'fzstd';
import lz4 from 'lz4js';
import { unpackArrow } from '../arrow-table.js';
import type { FileTable } from '../packed.js';
import type { Bytes } from './bytes.js';
import { reading } from './errors.js';
import type { FileOptions } from './options.js';

const decoders = [
  [CompressionType.LZ4_FRAME, (bytes: Uint8Array, size: number) => lz4.decompress(bytes, size)],
  [CompressionType.ZSTD, (bytes: Uint8Array, size: number) => unzstd(bytes, new Uint8Array(size))],
] as const;

export async function readArrow(file: Bytes, options: FileOptions): Promise<FileTable> {
  const bytes = await file.read(0, file.size);
  for (const [type, decode] of decoders)
    if (!getCompressionCodec(type)) setCompressionCodec(type, { decode } as Parameters<typeof setCompressionCodec>[1]);
  // Typed arrays need their alignment.
  const aligned = bytes.byteOffset % 8 === 0 ? bytes : bytes.slice();
  return reading('Arrow', options, () => unpackArrow(tableFromIPC(aligned), false));
}
