import type { Json, JsonObject } from '../json/value';
import type { Frame } from './frame';
import type { Piece } from './pieces';

/** A request body, cut into pieces. Bodies in one frame share their parts. */
export interface Body {
  /** Members that hold the prompt: a piece for each element of an array, one piece for anything else. */
  prompt: ReadonlyMap<string, Piece | Piece[]>;
  /** The other members. */
  fields: Readonly<JsonObject>;
  keys: readonly string[];
  /** The room that the first key takes beside its own letters, which tells compact JSON from spaced. */
  spacing: number;
  size: number;
  /** Set once all but its history has been seen before. */
  frame: Frame | undefined;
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
