import { asArray, asNumber, asObject, asString, isObject, type MaybeJson } from '../json/value';
import type { Capture, Restart } from '../wire/capture';
import { safeHeaders } from '../wire/credentials';

/** One entry of a recording: a request, or the reason why it cannot be read. */
export type Entry = Capture | Malformed;

/** Entries a stretch of the file at a time, so that only reading more of it is awaited. Finish each before the next. */
export type Batches = AsyncGenerator<Iterable<Entry>>;

/** The body of an entry that holds no request. */
export const NO_BODY: Buffer = Buffer.alloc(0);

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
  return safeHeaders(
    pairs.map(([name, value]) => [asString(name) ?? '', asString(value) ?? asArray(value).map(asString).join(',')]),
  );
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

/** Seconds, then milliseconds, microseconds and nanoseconds since the epoch are told apart by their size. */
function epochTime(count: number): number {
  if (count < 1e11) return count * 1000;
  return count < 1e14 ? count : count / (count < 1e17 ? 1e3 : 1e6);
}

/** As databases and loggers bend ISO 8601: `2027-01-02 10:00:00,123 UTC`, `2027/01/02 10:00:00+01`. */
const ISO_LIKE =
  /^(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))? ?(?:Z|UTC|([-+]\d\d):?(\d\d)?(?: \w+)?)?$/;

/** An ISO 8601 or HTTP date, or a count since the epoch. Nothing for `1/2/2027`, which could be either month. */
export function timeOf(written: MaybeJson): number | undefined {
  if (typeof written !== 'string') {
    const count = asNumber(written);
    return count === undefined ? undefined : epochTime(count);
  }
  if (written[10] === 'T' && written.endsWith('Z')) return Date.parse(written) || undefined;
  if (/^\d+(\.\d+)?$/.test(written)) return epochTime(Number(written));
  const parts = ISO_LIKE.exec(written);
  if (!parts) return (/[a-z]{3}.* (GMT|UTC|[-+]\d{4})/i.test(written) && Date.parse(written)) || undefined;
  const [, year, month, day, clock, fraction, hours, minutes = '00'] = parts;
  // Without a zone the machine's own would apply, and its clock changes would make up pauses.
  const zone = hours ? `${hours}:${minutes}` : 'Z';
  return Date.parse(`${year}-${month}-${day}T${clock}${fraction ? `.${fraction}` : ''}${zone}`) || undefined;
}

export const NEWLINE = 0x0a;
export const RETURN = 0x0d;

/** How many lines end between two offsets. */
export function countLines(bytes: Buffer, start: number, end: number): number {
  const between = bytes.subarray(start, end);
  let count = 0;
  for (let at = between.indexOf(NEWLINE); at >= 0; at = between.indexOf(NEWLINE, at + 1)) count++;
  return count;
}
