// JSON values that keep what `JSON.parse` loses: the order of integer-like keys and the spelling of numbers.

/** Lets `stringify` learn that the fast `JSON.stringify` met such a number, without a walk of its own. */
let spelledNumbersSeen = 0;

/** A number that JavaScript would write differently, such as `1.0` or a 20-digit id. */
export class SpelledNumber {
  constructor(readonly text: string) {}

  toJSON(): number {
    spelledNumbersSeen++;
    return Number(this.text);
  }
}

export type Json = null | boolean | number | string | SpelledNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}
export type MaybeJson = Json | undefined;

export function numberOf(text: string): number | SpelledNumber {
  const value = Number(text);
  return String(value) === text ? value : new SpelledNumber(text);
}

export function startsWithDigit(key: string): boolean {
  const first = key.charCodeAt(0);
  return first >= 48 && first <= 57;
}

export function objectOf(entries: [string, MaybeJson][]): JsonObject {
  const object: JsonObject = {};
  let reordered = false;
  for (let i = 0; i < entries.length; i++) {
    const entry = entries[i] as [string, MaybeJson];
    const key = entry[0];
    reordered ||= startsWithDigit(key);
    if (key === '__proto__')
      Object.defineProperty(object, key, { value: entry[1], enumerable: true, writable: true, configurable: true });
    else object[key] = entry[1];
  }
  if (!reordered) return object;
  // Objects list integer-like keys first; a proxy is the one way to keep them where they were written.
  const keys = [...new Set(entries.map(([key]) => key))];
  return new Proxy(object, { ownKeys: () => keys });
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof SpelledNumber);
}

/** Compact JSON, with keys and numbers as they were written. */
export function stringify(value: Json): string {
  const seenBefore = spelledNumbersSeen;
  const text = JSON.stringify(value);
  return spelledNumbersSeen === seenBefore ? text : stringifySpelled(value);
}

function stringifySpelled(value: Json): string {
  if (value instanceof SpelledNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(stringifySpelled).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.entries(value).flatMap(([key, member]) =>
    member === undefined ? [] : `${JSON.stringify(key)}:${stringifySpelled(member)}`,
  );
  return `{${members.join(',')}}`;
}

/** A string as it is, anything else as compact JSON. */
export function textOf(value: MaybeJson): string {
  return typeof value === 'string' ? value : value === undefined ? '' : stringify(value);
}

const NO_MEMBERS: JsonObject = Object.freeze({});

// Recorded bodies can hold anything, so readers look at them through these.
export function asObject(value: MaybeJson): JsonObject {
  return isObject(value) ? value : NO_MEMBERS;
}

export function asArray(value: MaybeJson): Json[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: MaybeJson): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: MaybeJson): number | undefined {
  return value instanceof SpelledNumber ? Number(value.text) : typeof value === 'number' ? value : undefined;
}

export function valueAt(value: MaybeJson, ...path: (string | number)[]): MaybeJson {
  let found = value;
  for (const key of path) {
    if (typeof found !== 'object' || found === null || !Object.hasOwn(found, key)) return undefined;
    found = (found as JsonObject)[key];
  }
  return found;
}

/** Objects merge key by key, `null` removes a key, and anything else replaces (RFC 7386). */
export function merge(base: JsonObject, patch: JsonObject): JsonObject {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(patch)) {
    const current = merged.get(key);
    if (value === null) merged.delete(key);
    else merged.set(key, isObject(value) && isObject(current) ? merge(current, value) : value);
  }
  return objectOf([...merged]);
}

export function pointerSegment(key: string | number): string {
  return `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}
