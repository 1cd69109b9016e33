// The kinds of input, behind one interface.
import { describeValue, inputError } from '../errors.js';
import { fileError, reading } from './errors.js';
import type { FileInput, FileOptions, RandomAccess } from './options.js';

const CHUNK_BYTES = 1 << 22;

export interface Bytes {
  size: number;
  read(start: number, end: number): Promise<Uint8Array>;
}

/** Never a subclass: Node's Buffer has a `slice` that does not copy. */
export const plainBytes = (data: ArrayBuffer | ArrayBufferView): Uint8Array =>
  ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

export function bytesOf(input: FileInput, options: FileOptions): Bytes {
  if (ArrayBuffer.isView(input)) {
    const bytes = plainBytes(input);
    return { size: bytes.length, read: async (start, end) => bytes.subarray(start, end) };
  }
  const file = input as Partial<Blob & RandomAccess> | null | undefined;
  const size = file?.byteLength ?? file?.size;
  if (typeof size !== 'number' || typeof file?.slice !== 'function') {
    throw inputError(
      'invalid_argument',
      `a file must be bytes, a Blob or have \`byteLength\` and \`slice\`, but this is ${describeValue(input)}`,
    );
  }
  const read = async (start: number, end: number): Promise<Uint8Array> => {
    const part = await (input as RandomAccess | Blob).slice(start, Math.min(end, size));
    const bytes = plainBytes('arrayBuffer' in part ? await part.arrayBuffer() : part);
    if (bytes.length !== Math.min(end, size) - start) throw fileError(options, 'changed while it was being read');
    return bytes;
  };
  return { size, read };
}

export async function* chunksOf({ size, read }: Bytes, { onProgress }: FileOptions): AsyncGenerator<Uint8Array> {
  let next = read(0, CHUNK_BYTES);
  for (let start = 0; start < size; start += CHUNK_BYTES) {
    const chunk = await next;
    // The host fetches one chunk while the one before it is parsed. If that fails, nobody awaits this.
    if (start + CHUNK_BYTES < size) next = read(start + CHUNK_BYTES, start + 2 * CHUNK_BYTES);
    next.catch(() => {});
    yield chunk;
    onProgress?.({ bytesDone: Math.min(start + CHUNK_BYTES, size), bytesTotal: size });
  }
}

export function concatenated(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0] as Uint8Array;
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let next = 0;
  for (const part of parts) {
    whole.set(part, next);
    next += part.length;
  }
  return whole;
}

/** In Arrow's order, and padded as it asks. */
export function bitsOf(length: number, isSet: (index: number) => boolean): Uint8Array {
  const bytes = new Uint8Array(Math.ceil(length / 64) * 8);
  for (let index = 0; index < length; index++) if (isSet(index)) (bytes[index >> 3] as number) |= 1 << (index & 7);
  return bytes;
}

export function gunzipped(bytes: Bytes, options: FileOptions): Promise<Bytes> {
  return reading('gzip', options, async () => {
    const packed = new Blob([(await bytes.read(0, bytes.size)) as Uint8Array<ArrayBuffer>]).stream();
    const unpacked = await new Response(packed.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
    return bytesOf(new Uint8Array(unpacked), options);
  });
}
