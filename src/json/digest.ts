// 64-bit keys for JSON values. Hashing the value directly is several times faster than serialising it for
// node:crypto, and a key only has to tell accidental differences apart: nobody gains by forging one.
import { type Json, SpelledNumber } from './value';

export interface Digest {
  key: string;
  /** About the length of the value as compact JSON. */
  size: number;
}

/** The digest under way. A typed array keeps 32-bit numbers off the heap. */
const state = new Int32Array(3);
const LANE_A = 0;
const LANE_B = 1;
const SIZE = 2;

/** Goes into the hash with each text, so that `"1"`, `1` and a key named 1 differ. A list's tag adds its length. */
const TAG = { string: 1, literal: 2, objectStart: 3, key: 4, objectEnd: 5, label: 6, list: 8 };

/** Each step is a bijection of each lane, so texts that differ in one character never collide. */
function absorb(text: string, tag: number): void {
  const { length } = text;
  let a = Math.imul((state[LANE_A] as number) ^ tag, 0x2c1b3c6d) + length;
  let b = Math.imul((state[LANE_B] as number) ^ length, 0x297a2d39) + tag;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    a = Math.imul(((a << 13) | (a >>> 19)) ^ code, 0x9e3779b1);
    b = Math.imul(((b << 17) | (b >>> 15)) ^ code, 0x85ebca77);
  }
  state[LANE_A] = a;
  state[LANE_B] = b;
  state[SIZE] = (state[SIZE] as number) + length + 2;
}

function absorbValue(value: Json): void {
  if (typeof value === 'string') absorb(value, TAG.string);
  else if (typeof value !== 'object' || value === null) absorb(String(value), TAG.literal);
  else if (value instanceof SpelledNumber) absorb(value.text, TAG.literal);
  else if (Array.isArray(value)) {
    absorb('', TAG.list + 2 * value.length);
    for (let i = 0; i < value.length; i++) absorbValue(value[i] as Json);
  } else {
    absorb('', TAG.objectStart);
    for (const key in value) {
      const member = value[key];
      if (member === undefined) continue;
      absorb(key, TAG.key);
      absorbValue(member);
    }
    absorb('', TAG.objectEnd);
  }
}

/** Key order and number spelling count. */
export function digest(label: string, value: Json): Digest {
  state.fill(0);
  absorb(label, TAG.label);
  absorbValue(value);
  const a = state[LANE_A] as number;
  const b = state[LANE_B] as number;
  const size = (state[SIZE] as number) - label.length;
  return { key: String.fromCharCode(a & 0xffff, a >>> 16, b & 0xffff, b >>> 16), size };
}

/** Thirty bits of a key, which V8 holds without a heap object. */
export function shortHashOf(key: string): number {
  return key.charCodeAt(0) | (key.charCodeAt(1) << 14);
}
