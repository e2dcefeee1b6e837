import { asArray, asNumber, asObject, asString, isObject, type MaybeJson } from '../json/value';
import type { Capture, Restart } from '../wire/capture';
import { safeHeaders } from '../wire/credentials';

/** One entry of a recording: a request, or the reason why it cannot be read. */
export type Entry = Capture | Malformed;

export interface Malformed {
  malformed: string;
  line?: number;
  column?: number;
}

/** The rest of the file cannot be read. */
export class RecordingError extends Error {
  constructor(
    message: string,
    readonly line?: number,
    readonly column?: number,
  ) {
    super(message);
  }
}

/** Recorders write headers as a map of strings, a map of lists, or a list of names and values. */
export function headersOf(written: MaybeJson): Capture['headers'] {
  if (written == null) return undefined;
  const pairs = isObject(written)
    ? Object.entries(written)
    : asArray(written).map((pair) => (Array.isArray(pair) ? pair : [asObject(pair).name, asObject(pair).value]));
  return safeHeaders(pairs.map(([name, value]) => [asString(name) ?? '', [value].flat().map(asString).join(',')]));
}

const RESTARTS: Record<Restart, true> = { switch: true, compact: true, handoff: true };

export function restartOf(written: MaybeJson): Restart | undefined {
  return typeof written === 'string' && Object.hasOwn(RESTARTS, written) ? (written as Restart) : undefined;
}

/** The HTTP status that an object names: as a number, as digits, or as VCR's `{code, message}`. */
export function statusOf(holder: MaybeJson): number | undefined {
  const { status, status_code, statusCode, code } = asObject(holder);
  const written = isObject(status)
    ? (status.code ?? status.status_code)
    : (status_code ?? statusCode ?? status ?? code);
  const number = asNumber(written) ?? Number(asString(written));
  return number >= 100 && number < 600 ? number : undefined;
}

/** An ISO 8601 or HTTP date, or a count of seconds or milliseconds since the epoch. */
export function timeOf(written: MaybeJson): number | undefined {
  const count = /^[\d.]+$/.test(asString(written) ?? '') ? Number(written) : asNumber(written);
  if (count !== undefined) return count < 1e11 ? count * 1000 : count;
  // Without a zone the machine's own would apply, and its clock changes would make up pauses.
  const text = asString(written)?.replace(/^(\d{4}-\d\d-\d\d)[T ]([\d:]+)(?:[.,]\d+)?$/, '$1T$2Z');
  return (text && Date.parse(text)) || undefined;
}
