// Bytes to lines of text. They are taken as UTF-8, and chardet names the encoding of those that are not.
import { inputError } from '../errors.js';
import { concatenated, plainBytes } from './bytes.js';
import { fileError } from './errors.js';
import { LineCutter, type Lines, linesOf, Utf8Lines } from './lines.js';
import type { FileOptions } from './options.js';

const SAMPLE_BYTES = 1000;
const ASK_FOR_ENCODING = 'name its encoding with the `encoding` option';
/** What Windows-1252 makes of another script, or of the accents of UTF-8. */
const GARBLED = /[^\0-\x7f–—…•·\xa0]{4}|[ÂÃ][\x80-\xbf€‚ƒ„†‡ˆ‰Š‹ŒŽ˜š›œžŸ]|â€|ï»¿/;

const encoder = new TextEncoder();
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Text has hardly any control characters but white space and the escapes of terminal colours. */
function isBinary(bytes: Uint8Array): boolean {
  const start = bytes.subarray(0, SAMPLE_BYTES);
  return start.filter((byte) => byte < 9 || (byte > 13 && byte < 27)).length > 2 + start.length / 50;
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw inputError('invalid_option', `no encoding \`${encoding}\``, "try 'utf-8', 'windows-1250' or 'shift_jis'");
  }
}

/** A table has too few words to tell code pages apart, so the commonest stands for them all. */
async function detectEncoding(bytes: Uint8Array): Promise<string> {
  const found = (await import('chardet')).default.detect(bytes.subarray(0, SAMPLE_BYTES));
  return found?.startsWith('UTF-16') ? found : 'windows-1252';
}

class LineDecoder {
  readonly #cutter: LineCutter;
  #decoder: TextDecoder | undefined;
  #isFirst = true;
  #anyAccent = false;

  constructor(private readonly options: FileOptions) {
    this.#cutter = new LineCutter(options);
    if (options.encoding !== undefined) this.#decoder = decoderFor(options.encoding);
  }

  async push(chunk: Uint8Array, isLast: boolean): Promise<Lines[]> {
    const runs = this.#cutter.push(this.#asUtf8(chunk, isLast), isLast);
    const decoded: Lines[] = [];
    for (const bytes of runs) {
      const text = this.#textOf(bytes);
      if (text === undefined) {
        const rest = concatenated([...runs.slice(decoded.length), ...this.#cutter.takeHeld()]);
        this.#decoder = decoderFor(await detectEncoding(rest));
        return decoded.concat(await this.push(rest, isLast));
      }
      decoded.push(this.#clean({ bytes, text }));
    }
    return decoded;
  }

  #asUtf8(bytes: Uint8Array, isLast: boolean): Uint8Array {
    const decoder = this.#decoder;
    try {
      // Without `stream`, some releases of Node take Windows-1252 for Latin-1.
      return decoder
        ? encoder.encode(decoder.decode(bytes, { stream: true }) + (isLast ? decoder.decode() : ''))
        : bytes;
    } catch {
      throw fileError(this.options, `has bytes that are no ${decoder?.encoding}`, ASK_FOR_ENCODING);
    }
  }

  /** Undefined if the bytes are in another encoding. */
  #textOf(bytes: Uint8Array): string | undefined {
    if (this.#isFirst && isBinary(bytes)) {
      if (this.#decoder) throw fileError(this.options, 'is neither text, Arrow nor Parquet');
      return undefined;
    }
    try {
      return utf8.decode(bytes);
    } catch {
      if (!this.#anyAccent) return undefined;
      const before = new TextDecoder().decode(bytes).split('\uFFFD', 1)[0]?.slice(-40).split('\n').at(-1);
      throw fileError(this.options, `is UTF-8 but for a byte after '${before}'`, `correct it, or ${ASK_FOR_ENCODING}`);
    }
  }

  #clean(lines: Lines): Lines {
    let { text } = lines;
    if (text.length < lines.bytes.length) {
      this.#anyAccent = true;
      const isGuess = this.options.encoding === undefined && this.#decoder?.encoding === 'windows-1252';
      const garbled = isGuess && GARBLED.exec(text);
      if (garbled)
        throw fileError(this.options, `is not all UTF-8, and has '${garbled[0]}' as Windows-1252`, ASK_FOR_ENCODING);
      // An accent is one character, also where a Mac wrote it as two.
      text = (this.#isFirst ? text.replace(/^\uFEFF+/, '') : text).normalize();
    }
    this.#isFirst = false;
    if (!text.endsWith('\n') && !text.endsWith('\r')) text += '\n';
    return text === lines.text ? new Utf8Lines(lines.bytes) : linesOf(text);
  }
}

/** For each chunk, the lines that it completes. */
export async function* lineRuns(chunks: AsyncIterable<Uint8Array>, options: FileOptions): AsyncGenerator<Lines[]> {
  const decoder = new LineDecoder(options);
  for await (const chunk of chunks) {
    if (!ArrayBuffer.isView(chunk)) throw inputError('invalid_argument', 'each chunk of a file must be a Uint8Array');
    yield await decoder.push(plainBytes(chunk), false);
  }
  yield await decoder.push(new Uint8Array(), true);
}
