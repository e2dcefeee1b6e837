import { COMMA, endOfValue, OPEN_OBJECT, skipSpace } from '../json/spans';

const KEY = '"cache_control":';
const SPACE = 0x20;

/** In valid JSON with one such key: the bytes of that member and its comma, without which the JSON is valid too. */
export function markerSpan(bytes: Buffer): { start: number; end: number } | undefined {
  const text = bytes.toString('latin1');
  const key = text.indexOf(KEY);
  if (key < 1 || text.includes(KEY, key + 1)) return undefined;
  const before = bytes[key - 1] === SPACE ? key - 2 : key - 1;
  if (bytes[before] !== COMMA && bytes[before] !== OPEN_OBJECT) return undefined;
  const end = endOfValue(bytes, skipSpace(bytes, key + KEY.length));
  if (bytes[before] === COMMA) return { start: before, end };
  return bytes[end] === COMMA ? { start: key, end: skipSpace(bytes, end + 1) } : undefined;
}
