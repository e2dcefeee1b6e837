// HAR files and many logs hold each body inside a JSON string. Going from its bytes straight to the body's bytes is
// several times faster than decoding, parsing and encoding it.
import { BACKSLASH, endOfValue, parseSpan, QUOTE } from './spans';

/** The byte that a backslash and this letter stand for, or 0. */
const ESCAPED = new Uint8Array(128);
for (const letter of '"\\/bfnrt') ESCAPED[letter.charCodeAt(0)] = (JSON.parse(`"\\${letter}"`) as string).charCodeAt(0);
const ESCAPE_LENGTH = '\\u0000'.length;

/** The character of the `\u` escape at `start`, or of two such escapes if they are a surrogate pair. */
function unicodeEscapeAt(bytes: Buffer, start: number): string | undefined {
  const [escapes] = /^(\\u[\da-fA-F]{4})+/.exec(bytes.toString('latin1', start, start + 2 * ESCAPE_LENGTH)) ?? [];
  if (!escapes) return undefined;
  const [character] = JSON.parse(`"${escapes}"`) as string;
  return character;
}

/** Returns the number of bytes written and the string's end, or nothing if it meets anything unusual. */
function unescapeInto(out: Buffer, bytes: Buffer, start: number): [length: number, end: number] | undefined {
  let length = 0;
  for (let at = start + 1; at < bytes.length; at++) {
    let byte = bytes[at] as number;
    if (byte === QUOTE) return [length, at + 1];
    if (byte < 0x20) return undefined;
    if (byte === BACKSLASH) {
      byte = ESCAPED[bytes[++at] ?? 0] ?? 0;
      if (!byte) {
        const character = unicodeEscapeAt(bytes, at - 1);
        if (!character) return undefined;
        length += out.write(character, length);
        at += ESCAPE_LENGTH * character.length - 2;
        continue;
      }
    }
    out[length++] = byte;
  }
  return undefined;
}

export class Unescaper {
  private scratch: Buffer = Buffer.alloc(0);

  /** The bytes that the string at `start` stands for, as a view that the next call overwrites, and the string's end. */
  read(bytes: Buffer, start: number): [content: Buffer, end: number] {
    if (this.scratch.length < bytes.length - start) this.scratch = Buffer.allocUnsafeSlow(2 * (bytes.length - start));
    const found = unescapeInto(this.scratch, bytes, start);
    if (found) return [this.scratch.subarray(0, found[0]), found[1]];
    // The string is malformed or cut off, and the parser says which.
    const end = endOfValue(bytes, start);
    return [Buffer.from(parseSpan(bytes, start, end) as string), end];
  }
}
