// Cuts a request body into pieces. Its format is not known yet, so the prompt's members of every format count.

import { eachMember, endOfValue, expectEnd, OPEN_ARRAY, OPEN_OBJECT, skipSpace, unexpected } from '../json/spans';
import type { JsonObject } from '../json/value';
import { MIB } from '../support/limits';
import type { Body } from '../wire/body';
import { Frame } from '../wire/frame';
import type { Piece, PieceStore } from '../wire/pieces';
import { FORMATS } from './index';

const PROMPT_KEYS = new Set(Object.values(FORMATS).flatMap(({ shape }) => shape.promptKeys));
const HISTORY_KEYS = new Set(
  Object.values(FORMATS).flatMap(({ shape }) => shape.historyKeys.filter((key) => PROMPT_KEYS.has(key))),
);
const MOST_FRAMES = 16;
const LARGEST_FRAME = MIB;
const START_OF_NULL = 0x6e;

/** Lets an envelope take over a member: returns the member's end, or nothing to leave it to `readBodyAt`. */
export type MemberHook = (key: string, start: number) => number | undefined;

/** Walks every member. Returns the history's place too, if the body is fit for a frame: nothing else in it is new. */
function cut(bytes: Buffer, start: number, store: PieceStore, hook?: MemberHook): [Body, Frame['history'] | undefined] {
  if (bytes[start] !== OPEN_OBJECT) throw unexpected(bytes, start, 'an object');
  const prompt = new Map<string, Piece | Piece[]>();
  const fields: JsonObject = Object.create(null);
  const keys: string[] = [];
  let spacing = 0;
  let history: Frame['history'] | undefined;
  let expectedParses = store.parses;
  const end = eachMember(bytes, start, (key, at) => {
    if (!keys.length) spacing = at - start - key.length;
    keys.push(key);
    const hooked = hook?.(key, at);
    if (hooked !== undefined) return hooked;
    // Some clients send null for a member that they leave out.
    if (!PROMPT_KEYS.has(key) || bytes[at] === START_OF_NULL) {
      // Of two equal keys the last one counts.
      prompt.delete(key);
      const valueEnd = endOfValue(bytes, at);
      fields[key] = store.readField(bytes, at, valueEnd, key);
      return valueEnd;
    }
    if (bytes[at] !== OPEN_ARRAY) {
      const piece = store.read(bytes, at, key);
      prompt.set(key, piece);
      return at + piece.length;
    }
    const { parses } = store;
    const list = store.readList(bytes, at, key);
    prompt.set(key, list.pieces);
    if (!HISTORY_KEYS.has(key)) return list.end;
    history = { key, start: at, end: list.end };
    expectedParses += store.parses - parses;
    return list.end;
  });
  const isPlain = store.parses === expectedParses && keys.filter((key) => HISTORY_KEYS.has(key)).length === 1;
  return [{ prompt, fields, keys, spacing, size: end - start, frame: undefined }, isPlain ? history : undefined];
}

function inKnownFrame(bytes: Buffer, start: number, store: PieceStore): Body | undefined {
  const { frames } = store;
  let list: ReturnType<PieceStore['readList']> | undefined;
  for (let index = 0; index < frames.length; index++) {
    const frame = frames[index] as Frame;
    const { opening, closing, history } = frame;
    if (!opening.standsAt(bytes, start) || bytes[start + opening.length] !== OPEN_ARRAY) continue;
    // Each opening ends at a body's only history, so two that both fit are the same.
    list ??= store.readList(bytes, start + opening.length, history.key);
    if (!closing.standsAt(bytes, list.end)) continue;
    const { prompt, fields, keys, spacing } = frame.body;
    const size = list.end + closing.length - start;
    return { prompt: new Map(prompt).set(history.key, list.pieces), fields, keys, spacing, size, frame };
  }
  return undefined;
}

export function readBodyAt(bytes: Buffer, start: number, store: PieceStore, hook?: MemberHook): Body {
  const known = hook ? undefined : inKnownFrame(bytes, start, store);
  if (known) return known;
  const [body, history] = cut(bytes, start, store, hook);
  if (hook || !history || body.size - (history.end - history.start) > LARGEST_FRAME) return body;
  body.frame = new Frame(body, history, bytes, start);
  if (store.frames.unshift(body.frame) > MOST_FRAMES) store.frames.pop();
  return body;
}

export function readBody(bytes: Buffer, store: PieceStore): Body {
  const start = skipSpace(bytes, 0);
  const body = readBodyAt(bytes, start, store);
  expectEnd(bytes, start + body.size);
  return body;
}
