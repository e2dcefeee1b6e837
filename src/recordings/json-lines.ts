// A record on each line: JSON, or text with JSON in it. Lines of other kinds may stand between them.
import { expectEnd, JsonError, OPEN_OBJECT, QUOTE, skipByteOrderMark, skipSpace } from '../json/spans';
import { safeUrl } from '../wire/credentials';
import { type ClientLine, ClientLines } from './client-lines';
import { type Batches, type Entry, NEWLINE, NO_BODY, RETURN } from './entry';
import { mayBeRequest } from './logs/embedded';
import type { RecordReader } from './logs/record-reader';
import { type Line, LineJoiner } from './split-lines';
import type { Window } from './window';

/** `pprint` breaks a dict after a comma. */
const WRAPPED_DICT = /\{'\w+': .*,\s*$/;

/** Files that were joined with `cat` keep their byte-order marks. */
function startOfEntry(bytes: Buffer, at: number): number {
  return skipSpace(bytes, skipByteOrderMark(bytes, at));
}

function opensJson(bytes: Buffer, start: number): boolean {
  return bytes[start] === OPEN_OBJECT && bytes[skipSpace(bytes, start + 1)] === QUOTE;
}

/** Joined files that lack a final newline share a line, so it may have several records. */
function* entriesOfLine(bytes: Buffer, line: number, records: RecordReader): Generator<Entry> {
  try {
    let start = startOfEntry(bytes, 0);
    if (start < bytes.length && !opensJson(bytes, start)) return yield* records.readText(bytes, line);
    while (start < bytes.length) {
      const entries = records.read(bytes, start, line);
      start = startOfEntry(bytes, records.end);
      if (bytes[start] !== OPEN_OBJECT) expectEnd(bytes, start);
      yield* entries;
    }
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const isOtherText = !error.cutOff && !mayBeRequest(bytes);
    if (isOtherText) return yield { body: NO_BODY, line };
    if (bytes.length < 256 && WRAPPED_DICT.test(`${bytes}`))
      return yield {
        malformed: 'a Python dict that is printed over several lines cannot be read; log json.dumps(body)',
        line,
      };
    yield { malformed: error.message, line, column: bytes.toString('utf8', 0, error.offset).length + 1 };
  }
}

function* entriesOfClient(line: ClientLine, records: RecordReader): Generator<Entry> {
  const { bytes, number, url, status } = line;
  if (line.isQuote) return yield { body: NO_BODY, line: number };
  if (line.isStrayRefusal) return yield { body: NO_BODY, line: number, losses: ['refused-request'] };
  for (const entry of entriesOfLine(bytes, number, records)) {
    if (!url || 'malformed' in entry) yield entry;
    else yield { ...entry, url: safeUrl(url), status, losses: entry.losses?.filter((loss) => loss !== 'host') };
  }
}

export async function* readJsonLines(window: Window, records: RecordReader): Batches {
  const joiner = new LineJoiner();
  const client = new ClientLines();
  let number = 1;

  function* entriesOf(joined: Line[]): Generator<Entry> {
    for (const line of joined) for (const known of client.add(line)) yield* entriesOfClient(known, records);
  }

  /** A carriage return alone ends a line too. Editors count it only in a file that has no other line ends. */
  function* textLines(bytes: Buffer, counts: boolean): Generator<Entry> {
    let start = 0;
    // In JSON it is white space, and records may share a line.
    const first = opensJson(bytes, startOfEntry(bytes, 0)) ? -1 : bytes.indexOf(RETURN);
    for (let end = first; end >= 0 && end < bytes.length - 1; end = bytes.indexOf(RETURN, start)) {
      yield* entriesOf(joiner.add({ bytes: bytes.subarray(start, end), number: counts ? number++ : number }));
      start = end + 1;
    }
    yield* entriesOf(joiner.add({ bytes: bytes.subarray(start), number }));
  }

  function* wholeLines(isLast: boolean): Generator<Entry> {
    const { bytes: held } = window;
    let start = 0;
    for (
      let end = held.indexOf(NEWLINE);
      end >= 0 || (isLast && start < held.length);
      end = held.indexOf(NEWLINE, start)
    ) {
      const bytes = held.subarray(start, end < 0 ? held.length : end);
      start += bytes.length + 1;
      if (opensJson(bytes, 0) && !joiner.mayJoin(bytes) && !client.isWaiting)
        yield* entriesOfLine(bytes, number, records);
      else yield* textLines(bytes, end < 0 && number === 1);
      number++;
    }
    window.consume(start);
    if (!isLast) return;
    yield* entriesOf(joiner.rest());
    for (const line of client.release()) yield* entriesOfClient(line, records);
  }

  do yield wholeLines(false);
  while (await window.moreFrom(number));
  yield wholeLines(true);
}
