// Cuts a request body into pieces. Its format is not known yet, so the prompt's members of every format count.

import { eachMember, endOfValue, expectEnd, OPEN_ARRAY, OPEN_OBJECT, skipSpace, unexpected } from '../json/spans';
import type { Body } from '../wire/body';
import type { PieceStore } from '../wire/pieces';
import { FORMATS } from './index';

const PROMPT_KEYS = new Set(Object.values(FORMATS).flatMap(({ shape }) => shape.promptKeys));
const START_OF_NULL = 0x6e;

/** Lets an envelope take over a member: returns the member's end, or nothing to leave it to `readBodyAt`. */
export type MemberHook = (key: string, start: number) => number | undefined;

export function readBodyAt(bytes: Buffer, start: number, store: PieceStore, hook?: MemberHook): Body {
  if (bytes[start] !== OPEN_OBJECT) throw unexpected(bytes, start, 'an object');
  const body: Body = { prompt: new Map(), fields: Object.create(null), keys: [], spacing: 0, size: 0 };
  const end = eachMember(bytes, start, (key, at) => {
    if (!body.keys.length) body.spacing = at - start - key.length;
    body.keys.push(key);
    const hooked = hook?.(key, at);
    if (hooked !== undefined) return hooked;
    // Some clients send null for a member that they leave out.
    if (!PROMPT_KEYS.has(key) || bytes[at] === START_OF_NULL) {
      // Of two equal keys the last one counts.
      body.prompt.delete(key);
      const valueEnd = endOfValue(bytes, at);
      body.fields[key] = store.readField(bytes, at, valueEnd, key);
      return valueEnd;
    }
    if (bytes[at] !== OPEN_ARRAY) {
      const piece = store.read(bytes, at, key);
      body.prompt.set(key, piece);
      return at + piece.length;
    }
    const list = store.readList(bytes, at, key);
    body.prompt.set(key, list.pieces);
    return list.end;
  });
  body.size = end - start;
  return body;
}

export function readBody(bytes: Buffer, store: PieceStore): Body {
  const start = skipSpace(bytes, 0);
  const body = readBodyAt(bytes, start, store);
  expectEnd(bytes, start + body.size);
  return body;
}
