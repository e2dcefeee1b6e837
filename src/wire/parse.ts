import { type Json, numberOf, objectOf, startsWithDigit } from './json';
import { eachElement, eachMember, endOfValue, expectEnd, OPEN_ARRAY, OPEN_OBJECT, parseSpan, skipSpace } from './spans';

function mayHaveLostDetail(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'number';
  if (Array.isArray(value)) return value.some(mayHaveLostDetail);
  for (const key in value) {
    if (startsWithDigit(key) || mayHaveLostDetail((value as Record<string, unknown>)[key])) return true;
  }
  return false;
}

function buildExactly(bytes: Buffer, start: number, keep: (value: Json) => void): number {
  if (bytes[start] === OPEN_ARRAY) {
    const elements: Json[] = [];
    keep(elements);
    return eachElement(bytes, start, (at) => buildExactly(bytes, at, (value) => elements.push(value)));
  }
  if (bytes[start] === OPEN_OBJECT) {
    const members: [string, Json][] = [];
    const end = eachMember(bytes, start, (key, at) => buildExactly(bytes, at, (value) => members.push([key, value])));
    keep(objectOf(members));
    return end;
  }
  const end = endOfValue(bytes, start);
  const value = parseSpan(bytes, start, end) as Json;
  keep(typeof value === 'number' ? numberOf(bytes.toString('latin1', start, end)) : value);
  return end;
}

/** Parses a span that `endOfValue` found, keeping key order and number spelling. */
export function parseJsonSpan(bytes: Buffer, start: number, end: number): Json {
  let value = parseSpan(bytes, start, end) as Json;
  if (mayHaveLostDetail(value)) {
    buildExactly(bytes, start, (exact) => {
      value = exact;
    });
  }
  return value;
}

export function parseJson(bytes: Buffer): Json {
  const start = skipSpace(bytes, 0);
  const end = endOfValue(bytes, start);
  expectEnd(bytes, end);
  return parseJsonSpan(bytes, start, end);
}

/** For text that is only sometimes JSON, such as a tool's result. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(Buffer.from(text));
  } catch {
    return undefined;
  }
}
