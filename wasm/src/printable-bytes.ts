// Bytes as printable ASCII, so that the binary can sit in a JavaScript file of any character set. Base64 spells a run of
// bytes in three ways, by where it starts, which costs a third after gzip. Here a byte always has the same spelling: one
// character for the commonest bytes, and two for the others.

const FIRST_CHARACTER = 35;
const CHARACTERS = 92;
/** The two characters that are left begin the pairs. */
const SINGLES = 90;

export interface PrintableBytes {
  /** All byte values, the commonest first. */
  ranking: number[];
  text: string;
}

export function toPrintable(bytes: Uint8Array): PrintableBytes {
  const counts = new Uint32Array(256);
  for (const byte of bytes) (counts[byte] as number)++;
  const ranking = [...counts.keys()].sort((a, b) => (counts[b] as number) - (counts[a] as number));
  const spellings = Array.from(counts.keys(), (byte) => {
    const rank = ranking.indexOf(byte);
    const rest = rank - SINGLES;
    const digits = rest < 0 ? [rank] : [SINGLES + Math.floor(rest / CHARACTERS), rest % CHARACTERS];
    return String.fromCharCode(...digits.map((digit) => FIRST_CHARACTER + digit));
  });
  return { ranking, text: Array.from(bytes, (byte) => spellings[byte]).join('') };
}

export function fromPrintable({ ranking, text }: PrintableBytes): Uint8Array<ArrayBuffer> {
  const byRank = Uint8Array.from(ranking);
  const bytes = new TextEncoder().encode(text);
  let length = 0;
  for (let next = 0; next < text.length; ) {
    let rank = (bytes[next++] as number) - FIRST_CHARACTER;
    if (rank >= SINGLES) rank = SINGLES + (rank - SINGLES) * CHARACTERS + (bytes[next++] as number) - FIRST_CHARACTER;
    bytes[length++] = byRank[rank] as number;
  }
  return bytes.subarray(0, length);
}
