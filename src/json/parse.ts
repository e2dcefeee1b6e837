import { eachElement, eachMember, endOfValue, expectEnd, parseSpan, skipSpace } from './spans';
import { type Json, numberOf, objectOf, startsWithDigit, valueAt } from './value';

function mayHaveLostDetail(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'number';
  if (Array.isArray(value)) return value.some(mayHaveLostDetail);
  for (const key in value) {
    const member = (value as Record<string, unknown>)[key];
    if (startsWithDigit(key) || (typeof member !== 'string' && mayHaveLostDetail(member))) return true;
  }
  return false;
}

/** Goes back to the bytes for the parts of `parsed` that hold a number or an integer-like key. */
function restoreDetail(parsed: Json, bytes: Buffer, start: number, end: number): Json {
  if (typeof parsed === 'number') return numberOf(bytes.toString('latin1', start, end));
  if (!mayHaveLostDetail(parsed)) return parsed;
  // Of two equal keys the last one counts, in the place of the first.
  const spans = new Map<string | number, [start: number, end: number]>();
  const note = (key: string | number, at: number): number => {
    const valueEnd = endOfValue(bytes, at);
    spans.set(key, [at, valueEnd]);
    return valueEnd;
  };
  if (Array.isArray(parsed)) eachElement(bytes, start, (at) => note(spans.size, at));
  else eachMember(bytes, start, note);
  const members = Array.from(spans, ([key, span]): [string, Json] => [
    key as string,
    restoreDetail(valueAt(parsed, key) as Json, bytes, ...span),
  ]);
  return Array.isArray(parsed) ? members.map(([, member]) => member) : objectOf(members);
}

/** Parses a span that `endOfValue` found, keeping key order and number spelling. */
export function parseJsonSpan(bytes: Buffer, start: number, end: number): Json {
  return restoreDetail(parseSpan(bytes, start, end) as Json, bytes, start, end);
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
