import { eachMember, endOfValue, expectEnd, OPEN_ARRAY, OPEN_OBJECT, skipSpace, unexpected } from '../json/spans';
import type { Json, JsonObject } from '../json/value';
import type { Piece, PieceStore } from './pieces';

/** The members that hold the prompt, in any format. They repeat from one request to the next. */
const PROMPT_KEYS = new Set([
  'messages',
  'input',
  'contents',
  'tools',
  'functions',
  'toolConfig',
  'tool_config',
  'system',
  'instructions',
  'systemInstruction',
  'system_instruction',
]);

/** A request body, cut into pieces. */
export interface Body {
  /** Members that hold the prompt: a piece for each element of an array, one piece for anything else. */
  prompt: Map<string, Piece | Piece[]>;
  /** The other members. */
  fields: JsonObject;
  keys: string[];
  /** The room that the first key takes beside its own letters, which tells compact JSON from spaced. */
  spacing: number;
  size: number;
}

/** Lets an envelope take over a member: returns the member's end, or nothing to leave it to `readBodyAt`. */
export type MemberHook = (key: string, start: number) => number | undefined;

export function readBodyAt(bytes: Buffer, start: number, store: PieceStore, hook?: MemberHook): Body {
  if (bytes[start] !== OPEN_OBJECT) throw unexpected(bytes, start, 'an object');
  const body: Body = { prompt: new Map(), fields: Object.create(null), keys: [], spacing: 0, size: 0 };
  const end = eachMember(bytes, start, (key, at) => {
    if (body.keys.push(key) === 1) body.spacing = at - start - key.length;
    const hooked = hook?.(key, at);
    if (hooked !== undefined) return hooked;
    if (!PROMPT_KEYS.has(key)) {
      const valueEnd = endOfValue(bytes, at);
      body.fields[key] = store.readField(bytes, at, valueEnd, key);
      return valueEnd;
    }
    if (bytes[at] !== OPEN_ARRAY) {
      const piece = store.read(bytes, at, key);
      body.prompt.set(key, piece);
      return at + piece.bytes.length;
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

export function piecesOf(body: Body, key: string): Piece[] {
  const member = body.prompt.get(key);
  return Array.isArray(member) ? member : member ? [member] : [];
}

/** A whole member as a value. It parses, so it is for small members and rare paths. */
export function memberValue(body: Body, key: string): Json | undefined {
  const member = body.prompt.get(key);
  return Array.isArray(member) ? member.map((piece) => piece.value) : member ? member.value : body.fields[key];
}
