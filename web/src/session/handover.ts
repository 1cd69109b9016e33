import { transfer } from 'comlink';

function buffersOf(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return value instanceof Object ? Object.values(value).flatMap(buffersOf) : [];
}

/** Moves the reply's typed arrays to the page, which would stall while it copied them. They are empty here afterwards. */
export const handOver = <T extends object>(reply: T): T => transfer(reply, [...new Set(buffersOf(reply))]);
