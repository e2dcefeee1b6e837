// The members of a record, kept as places in its bytes. Most of them are never wanted, and so never parsed.
import { eachElement, eachMember, endOfValue, OPEN_ARRAY, parseSpan, QUOTE, skipSpace } from '../../json/spans';
import type { Json } from '../../json/value';
import type { PieceStore } from '../../wire/pieces';

export interface Member {
  key: string;
  bytes: Buffer;
  start: number;
  /** Unknown for a member that the piece store walked. */
  end: number | undefined;
  /** Its own members, if the walk had to find them. */
  members?: Member[];
}

/** Nesting is counted from each element of a list, as it is for the messages of a body whose place is known. */
export function endOfMember(bytes: Buffer, start: number): number {
  return bytes[start] === OPEN_ARRAY
    ? eachElement(bytes, start, (at) => endOfValue(bytes, at))
    : endOfValue(bytes, start);
}

/** The store knows the end of a tool list that it has seen before, which is much quicker than scanning it. */
export function membersAt(bytes: Buffer, start: number, store?: PieceStore): Member[] {
  const members: Member[] = [];
  eachMember(bytes, start, (key, at) => {
    const isKnown = store && key === 'tools' && bytes[at] === OPEN_ARRAY;
    const end = isKnown ? store.readList(bytes, at, key).end : endOfMember(bytes, at);
    members.push({ key, bytes, start: at, end });
    return end;
  });
  return members;
}

export function firstByte({ bytes, start }: Member): number | undefined {
  return bytes[start];
}

export function bytesOf({ bytes, start, end = endOfValue(bytes, start) }: Member): Buffer {
  return bytes.subarray(start, end);
}

/** Nothing if it is not JSON: Python's loggers write `NaN`, and a field beside the request is not worth an error. */
export function parsed(member: Member | undefined): Json | undefined {
  if (!member) return undefined;
  const { bytes, start, end = endOfValue(bytes, start) } = member;
  try {
    return parseSpan(bytes, start, end) as Json;
  } catch {
    return undefined;
  }
}

export function memberNamed(members: Member[], key: string): Member | undefined {
  for (const member of members) if (member.key === key) return member;
  return undefined;
}

const LETTER_N = 0x6e;

/** `null` or `""`, which is how tables and loggers write that they have no value. */
export function isBlank({ bytes, start }: Member): boolean {
  return bytes[start] === LETTER_N || (bytes[start] === QUOTE && bytes[start + 1] === QUOTE);
}

/** A list with an object first, as it is or inside a string. */
export function isListOfObjects({ bytes, start }: Member): boolean {
  const list = bytes[start] === QUOTE ? start + 1 : start;
  return bytes[list] === OPEN_ARRAY && /^(\s|\\[nrt])*\{/.test(bytes.toString('latin1', list + 1, list + 64));
}

/** A member's JSON, taken out of its string if a table or a tracer put it in one. */
export function unwrapped(member: Member): Buffer {
  if (firstByte(member) !== QUOTE || !isListOfObjects(member)) return bytesOf(member);
  const text = Buffer.from(parsed(member) as string);
  return text.subarray(skipSpace(text, 0));
}
