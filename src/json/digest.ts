// 64-bit keys for JSON values. Hashing the value directly is several times faster than serialising it for
// node:crypto, and a key only has to tell accidental differences apart: nobody gains by forging one.
import { type Json, SpelledNumber } from './value';

export interface Digest {
  key: string;
  /** About the length of the value as compact JSON. */
  size: number;
  /** The same in UTF-8, with encoded media counted by its likely tokens instead of its length. */
  weight: number;
}

const ENCODED_MEDIA = /^[^ ]{0,200}?[\w+/=-]{2000}/;
/** Media is billed by pixels or pages, not by its base64: count each as about a thousand tokens. */
const MEDIA_WEIGHT = 4000;

/** Two hash lanes, the size, and the weight less the size. */
const state = new Int32Array(4);

/** Each step is a bijection of each lane, so texts that differ in one character never collide. */
function absorb(text: string, tag: number): void {
  const { length } = text;
  let a = Math.imul((state[0] as number) ^ tag, 0x2c1b3c6d) + length;
  let b = Math.imul((state[1] as number) ^ length, 0x297a2d39) + tag;
  let extraBytes = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    a = Math.imul(((a << 13) | (a >>> 19)) ^ code, 0x9e3779b1);
    b = Math.imul(((b << 17) | (b >>> 15)) ^ code, 0x85ebca77);
    if (code > 0x7f) extraBytes += code > 0x7ff ? 2 : 1;
  }
  state[0] = a;
  state[1] = b;
  state[2] = (state[2] as number) + length + 2;
  state[3] = (state[3] as number) + extraBytes;
}

function absorbValue(value: Json): void {
  if (typeof value === 'string') {
    absorb(value, 1);
    if (value.length > 2 * MEDIA_WEIGHT && ENCODED_MEDIA.test(value))
      state[3] = (state[3] as number) + MEDIA_WEIGHT - value.length;
  } else if (typeof value !== 'object' || value === null) absorb(String(value), 2);
  else if (value instanceof SpelledNumber) absorb(value.text, 2);
  else if (Array.isArray(value)) {
    absorb('', 8 + 2 * value.length);
    for (let i = 0; i < value.length; i++) absorbValue(value[i] as Json);
  } else {
    absorb('', 3);
    for (const key in value) {
      const member = value[key];
      if (member === undefined) continue;
      absorb(key, 4);
      absorbValue(member);
    }
    absorb('', 5);
  }
}

/** Key order and number spelling count. */
export function digest(label: string, value: Json): Digest {
  state.fill(0);
  absorb(label, 6);
  absorbValue(value);
  const a = state[0] as number;
  const b = state[1] as number;
  const size = (state[2] as number) - label.length;
  return {
    key: String.fromCharCode(a & 0xffff, a >>> 16, b & 0xffff, b >>> 16),
    size,
    weight: size + (state[3] as number),
  };
}
