// Finds where JSON values begin and end without building them. Only the punctuation that `eachMember` and
// `eachElement` walk is checked here; a value is checked when `parseJson` first reads it.
import { isUtf8 } from 'node:buffer';
import { LIMITS } from '../support/limits';
import { formatNumber } from '../support/text';

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
const COLON = 0x3a;
export const BACKSLASH = 0x5c;

/** Never quotes the input, which may hold credentials. */
export class JsonError extends Error {
  constructor(
    message: string,
    readonly offset: number,
    readonly cutOff: boolean = false,
  ) {
    super(message);
  }
}

function cutOff(bytes: Buffer): JsonError {
  return new JsonError('the JSON is cut off before its end', bytes.length, true);
}

export function unexpected(bytes: Buffer, offset: number, wanted: string): JsonError {
  return offset >= bytes.length ? cutOff(bytes) : new JsonError(`not valid JSON: expected ${wanted}`, offset);
}

function isSpace(byte: number | undefined): boolean {
  return byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;
}

export function skipSpace(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && isSpace(bytes[at])) at++;
  return at;
}

/** A native search has a fixed cost of about this many steps of a loop, so it pays only on long plain stretches. */
const LOOP_STEPS = 400;

function endOfString(bytes: Buffer, start: number): number {
  const { length } = bytes;
  for (let at = start + 1, searchAt = at + LOOP_STEPS; at < length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) {
      at++;
      searchAt = at + LOOP_STEPS;
    } else if (at > searchAt) {
      const quote = bytes.indexOf(QUOTE, at);
      if (quote < 0) break;
      // Go on from before the backslashes that lead up to it.
      at = quote - 1;
      while (bytes[at] === BACKSLASH) at--;
      searchAt = quote + LOOP_STEPS;
    }
  }
  throw cutOff(bytes);
}

function endOfContainer(bytes: Buffer, start: number): number {
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at) - 1;
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      if (++depth > LIMITS.nesting) throw new JsonError(`nested more than ${LIMITS.nesting} levels deep`, at);
    } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth === 0) return at + 1;
  }
  throw cutOff(bytes);
}

/** Refuses a span that would take too much memory to parse: `{}` is two bytes here and a hundred on the heap. */
export function checkValueCount(bytes: Buffer, start: number, end: number): void {
  if (end - start < 2 * LIMITS.values) return;
  let values = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at) - 1;
    else if (byte === COMMA && ++values >= LIMITS.values)
      throw new JsonError(`a part of the request has more than ${formatNumber(LIMITS.values)} values`, start);
  }
}

export function endOfValue(bytes: Buffer, start: number): number {
  const first = bytes[start];
  if (first === QUOTE) return endOfString(bytes, start);
  if (first === OPEN_OBJECT || first === OPEN_ARRAY) return endOfContainer(bytes, start);
  let at = start;
  for (; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_ARRAY || isSpace(byte)) break;
  }
  if (at === start) throw unexpected(bytes, at, 'a value');
  return at;
}

/** Calls `visit` at the start of each element; it returns that element's end. Returns the array's end. */
export function eachElement(
  bytes: Buffer,
  start: number,
  visit: (start: number) => number,
  close: number = CLOSE_ARRAY,
): number {
  const first = skipSpace(bytes, start + 1);
  return bytes[first] === close ? first + 1 : continueElements(bytes, visit(first), visit, close);
}

/** The same, from the end of an element. */
function continueElements(
  bytes: Buffer,
  end: number,
  visit: (start: number) => number,
  close: number = CLOSE_ARRAY,
): number {
  let at = skipSpace(bytes, end);
  while (bytes[at] === COMMA) at = skipSpace(bytes, visit(skipSpace(bytes, at + 1)));
  if (bytes[at] !== close) throw unexpected(bytes, at, `"," or "${String.fromCharCode(close)}"`);
  return at + 1;
}

/** Reads `"key":`, and returns what `visit` makes of the key and the start of its value. */
export function readMember<T>(
  bytes: Buffer,
  start: number,
  visit: (key: string, valueStart: number, keyStart: number) => T,
): T {
  if (bytes[start] !== QUOTE) throw unexpected(bytes, start, 'a key in double quotes');
  const end = endOfString(bytes, start);
  const colon = skipSpace(bytes, end);
  if (bytes[colon] !== COLON) throw unexpected(bytes, colon, '":"');
  return visit(parseSpan(bytes, start, end) as string, skipSpace(bytes, colon + 1), start);
}

export function eachMember(
  bytes: Buffer,
  start: number,
  visit: (key: string, valueStart: number, keyStart: number) => number,
): number {
  return eachElement(bytes, start, (keyStart) => readMember(bytes, keyStart, visit), CLOSE_OBJECT);
}

export function parseSpan(bytes: Buffer, start: number, end: number): unknown {
  const text = bytes.toString('utf8', start, end);
  if (text.includes('\ufffd') && !isUtf8(bytes.subarray(start, end)))
    throw new JsonError('the text is not UTF-8', start);
  try {
    return JSON.parse(text);
  } catch {
    const closed = bytes[start] === QUOTE || bytes[start] === OPEN_OBJECT || bytes[start] === OPEN_ARRAY;
    throw end >= bytes.length && !closed
      ? cutOff(bytes)
      : new JsonError('not valid JSON: the value that starts here is malformed', start);
  }
}

export function expectEnd(bytes: Buffer, end: number): void {
  const rest = skipSpace(bytes, end);
  if (rest < bytes.length) throw unexpected(bytes, rest, 'nothing after the value');
}

/** How many members all the objects in valid JSON have between them. */
export function countMembers(bytes: Buffer): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] === QUOTE) at = endOfString(bytes, at) - 1;
    else if (bytes[at] === COLON) count++;
  }
  return count;
}

export function skipByteOrderMark(bytes: Buffer, at: number): number {
  return bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf ? at + 3 : at;
}

export function withoutByteOrderMark(bytes: Buffer): Buffer {
  return bytes.subarray(skipByteOrderMark(bytes, 0));
}
