// Texts on their way into and out of the module's memory. wasm/boundary.h is the other half.
import { orThrow } from './boundary.js';
import type { Address, Module } from './module.js';

// By default, a decoder would drop a leading byte-order mark.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

/** Up to this length, a loop is quicker than a call of the decoder or the encoder. */
const SHORT = 24;
/** Short ASCII texts by a hash. Names recur, and a string that has been a key before is a quicker one. */
const recent = new Array<string>(256).fill('');

export function textAt({ HEAPU8: bytes }: Module, address: Address, length: number): string {
  if (length === 0) return '';
  if (length > SHORT) return decoder.decode(bytes.subarray(address, address + length));
  let slot = 0;
  for (let at = 0; at < length; at++) slot = (slot * 31 + (bytes[address + at] as number)) & 255;
  const known = recent[slot] as string;
  let same = 0;
  if (known.length === length) while (same < length && known.charCodeAt(same) === bytes[address + same]) same++;
  if (same === length) return known;
  const text = decoder.decode(bytes.subarray(address, address + length));
  if (text.length === length) recent[slot] = text;
  return text;
}

/** There must be room for three bytes a unit. Returns how many it took. */
function writeText(bytes: Uint8Array, address: Address, text: string): number {
  let at = 0;
  if (text.length <= SHORT)
    for (; at < text.length && text.charCodeAt(at) < 0x80; at++) bytes[address + at] = text.charCodeAt(at);
  if (at === text.length) return at;
  return encoder.encodeInto(text, bytes.subarray(address, address + text.length * 3)).written;
}

function writeWord(bytes: Uint8Array, address: Address, word: number): void {
  for (let at = 0; at < 4; at++) bytes[address + at] = word >>> (at * 8);
}

/** Writes a message, which the core frees as it reads it. */
export function send(module: Module, texts: readonly string[], number = 0, flag = false): Address {
  const header = 12 + texts.length * 4;
  let size = header;
  for (const text of texts) size += text.length * 3;
  const address = orThrow(module, module._newMessage(Math.min(size, 2 ** 32 - 1)));
  const bytes = module.HEAPU8;
  writeWord(bytes, address, number);
  writeWord(bytes, address + 4, flag ? 1 : 0);
  writeWord(bytes, address + 8, texts.length);
  for (let index = 0, next = address + header; index < texts.length; index++) {
    const length = writeText(bytes, next, texts[index] as string);
    writeWord(bytes, address + 12 + index * 4, length);
    next += length;
  }
  return address;
}
