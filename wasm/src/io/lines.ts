// Cuts bytes into runs of whole lines, in UTF-8 whatever they came in.
import { inputError } from '../errors.js';
import { concatenated, plainBytes } from './bytes.js';
import { checkTextSize, fileError } from './errors.js';
import type { FileOptions } from './options.js';

/** Small enough for what is made of them to die young, and mostly for positions of 16 bits. */
const RUN_BYTES = 48 << 10;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const ASK_FOR_ENCODING = 'name its encoding with the `encoding` option';

const encoder = new TextEncoder();
const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** One text in both forms. It ends with a line end. */
export interface Lines {
  readonly bytes: Uint8Array;
  readonly text: string;
}

/** Their text is made only if it is asked for. */
class AsciiLines implements Lines {
  constructor(readonly bytes: Uint8Array) {}

  get text(): string {
    return strictUtf8.decode(this.bytes);
  }
}

function isAscii(bytes: Uint8Array): boolean {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const whole = bytes.length & ~3;
  let bits = 0;
  for (let at = 0; at < whole; at += 4) bits |= words.getInt32(at, true);
  return (bits & 0x80808080) === 0 && bytes.subarray(whole).every((byte) => byte < 0x80);
}

export const linesOf = (text: string): Lines => ({ bytes: encoder.encode(text), text });
export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function utf16Of([first, second]: Uint8Array): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second) ? 'utf-16be' : undefined;
}

/** Text has hardly any control characters but white space and the escapes of terminal colours. */
function isBinary(bytes: Uint8Array): boolean {
  const start = bytes.subarray(0, 1000);
  return start.filter((byte) => byte < 9 || (byte > 13 && byte < 27)).length > 4 + start.length / 50;
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw inputError('invalid_option', `no encoding \`${encoding}\``, "try 'utf-8', 'windows-1250' or 'shift_jis'");
  }
}

/** After the last line end, unless that is a carriage return to which a line feed may yet be added. */
function endOfLines(bytes: Uint8Array): number {
  return bytes.lastIndexOf(LINE_FEED) + 1 || bytes.subarray(0, -1).lastIndexOf(CARRIAGE_RETURN) + 1;
}

class LineCutter {
  /** For an encoding that is known from the start. Null for UTF-8 or Windows-1252, which the first accent tells apart. */
  #decoder: TextDecoder | null | undefined;
  #found: 'utf-8' | 'windows-1252' | undefined;
  #held: Uint8Array[] = [];
  #heldBytes = 0;
  #isFirst = true;

  constructor(private readonly options: FileOptions) {}

  push(chunk: Uint8Array, isLast: boolean): Lines[] {
    let bytes = chunk;
    if (this.#decoder === undefined) {
      bytes = this.#withHeld(chunk);
      if (bytes.length < 2 && !isLast) return this.#hold(bytes, []);
      const encoding = this.options.encoding ?? utf16Of(bytes);
      this.#decoder = encoding === undefined ? null : decoderFor(encoding);
    }
    if (this.#decoder) bytes = this.#transcode(this.#decoder, bytes, isLast);
    const runs: Lines[] = [];
    let done = 0;
    for (let start = 0; start < bytes.length; start += RUN_BYTES) {
      const length = endOfLines(bytes.subarray(start, start + RUN_BYTES));
      if (length === 0) continue;
      runs.push(this.#decode(this.#withHeld(bytes.subarray(done, start + length))));
      done = start + length;
    }
    this.#hold(bytes.subarray(done), runs);
    if (isLast && this.#heldBytes > 0) runs.push(this.#decode(this.#withHeld(Uint8Array.of(LINE_FEED))));
    return runs;
  }

  #hold(bytes: Uint8Array, runs: Lines[]): Lines[] {
    if (bytes.length > 0) this.#held.push(bytes.slice());
    this.#heldBytes += bytes.length;
    checkTextSize(this.#heldBytes, 'a line', this.options);
    return runs;
  }

  #withHeld(bytes: Uint8Array): Uint8Array {
    this.#heldBytes = 0;
    return concatenated([...this.#held.splice(0), bytes]);
  }

  #transcode(decoder: TextDecoder, bytes: Uint8Array, isLast: boolean): Uint8Array {
    try {
      return encoder.encode(decoder.decode(bytes, { stream: !isLast }));
    } catch {
      throw fileError(this.options, `has bytes that are no ${decoder.encoding}`, ASK_FOR_ENCODING);
    }
  }

  #decode(bytes: Uint8Array): Lines {
    const isFirst = this.#isFirst;
    this.#isFirst = false;
    if (isFirst && isBinary(bytes)) throw fileError(this.options, 'is neither text, Arrow nor Parquet');
    if (isAscii(bytes)) return new AsciiLines(bytes);
    const text = this.#textOf(bytes);

    // An accent is one character, also where a Mac wrote it as two.
    const clean = (isFirst ? text.replace(/^\uFEFF+/, '') : text).normalize();
    return clean === text && this.#found !== 'windows-1252' ? { bytes, text } : linesOf(clean);
  }

  #textOf(bytes: Uint8Array): string {
    if (this.#found !== 'windows-1252') {
      try {
        const text = strictUtf8.decode(bytes);
        this.#found = 'utf-8';
        return text;
      } catch {
        this.#refuseBrokenUtf8(bytes);
        this.#found = 'windows-1252';
      }
    }
    // Without `stream`, some releases of Node take this for Latin-1.
    const text = new TextDecoder('windows-1252').decode(bytes, { stream: true });
    const otherScript = /[^\0-\x7f–—…•·\xa0]{4}/.exec(text);
    if (otherScript)
      throw fileError(this.options, `is not UTF-8, and has '${otherScript[0]}' as Windows-1252`, ASK_FOR_ENCODING);
    return text;
  }

  /** Taking it for Windows-1252 would garble the characters that are right. */
  #refuseBrokenUtf8(bytes: Uint8Array): void {
    const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
    const others = text.replace(/[\0-\x7f]+/g, '');
    if (this.#found === undefined && others.replaceAll('\uFFFD', '').length * 2 < others.length) return;
    const place = text.indexOf('\uFFFD');
    const before = text.slice(Math.max(text.lastIndexOf('\n', place) + 1, place - 40), place);
    throw fileError(this.options, `is UTF-8 but for a byte after '${before}'`, `correct it, or ${ASK_FOR_ENCODING}`);
  }
}

/** For each chunk, the lines that it completes. */
export async function* lineRuns(chunks: AsyncIterable<Uint8Array>, options: FileOptions): AsyncGenerator<Lines[]> {
  const cutter = new LineCutter(options);
  for await (const chunk of chunks) {
    if (!ArrayBuffer.isView(chunk)) throw inputError('invalid_argument', 'each chunk of a file must be a Uint8Array');
    yield cutter.push(plainBytes(chunk), false);
  }
  yield cutter.push(new Uint8Array(), true);
}
