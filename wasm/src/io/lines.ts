// Cuts bytes into runs of whole lines.
import { concatenated } from './bytes.js';
import { checkTextSize } from './errors.js';
import type { FileOptions } from './options.js';

/** Small enough for what is made of them to die young, and mostly for positions of 16 bits. */
const RUN_BYTES = 48 << 10;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** One text, also as UTF-8. It ends with a line end. */
export interface Lines {
  readonly bytes: Uint8Array;
  readonly text: string;
}

export const linesOf = (text: string): Lines => ({ bytes: encoder.encode(text), text });

/** Decoded when asked. Most of a CSV file never is, and strings that are kept meanwhile slow the garbage collector. */
export class Utf8Lines implements Lines {
  #text: string | undefined;

  constructor(readonly bytes: Uint8Array) {}

  get text(): string {
    this.#text ??= decoder.decode(this.bytes);
    return this.#text;
  }
}

export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Shorter runs, each of at least `size` bytes but for the last. */
export function* partsOf({ bytes }: Lines, size: number): Generator<Lines> {
  for (let start = 0; start < bytes.length; ) {
    const part = bytes.subarray(start, bytes.indexOf(LINE_FEED, start + size) + 1 || bytes.length);
    yield new Utf8Lines(part);
    start += part.length;
  }
}

/** After the last line end, unless that is a carriage return to which a line feed may yet be added. */
function endOfLines(bytes: Uint8Array): number {
  return bytes.lastIndexOf(LINE_FEED) + 1 || bytes.subarray(0, -1).lastIndexOf(CARRIAGE_RETURN) + 1;
}

export class LineCutter {
  #held: Uint8Array[] = [];
  #heldBytes = 0;

  constructor(private readonly options: FileOptions) {}

  /** The runs that these bytes complete. The very last one may lack its line end. */
  push(bytes: Uint8Array, isLast: boolean): Uint8Array[] {
    const runs: Uint8Array[] = [];
    let done = 0;
    for (let start = 0; start < bytes.length; start += RUN_BYTES) {
      const length = endOfLines(bytes.subarray(start, start + RUN_BYTES));
      if (length === 0) continue;
      runs.push(concatenated([...this.takeHeld(), bytes.subarray(done, start + length)]));
      done = start + length;
    }
    if (done < bytes.length) this.#held.push(bytes.slice(done));
    this.#heldBytes += bytes.length - done;
    checkTextSize(this.#heldBytes, 'a line', this.options);
    if (isLast && this.#heldBytes > 0) runs.push(concatenated(this.takeHeld()));
    return runs;
  }

  /** The start of an unfinished line. */
  takeHeld(): Uint8Array[] {
    this.#heldBytes = 0;
    return this.#held.splice(0);
  }
}
