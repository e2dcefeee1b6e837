// A record on each line: JSON, or text with JSON in it. Lines of other kinds may stand between them.
import { expectEnd, JsonError, OPEN_OBJECT, QUOTE, skipByteOrderMark, skipSpace } from '../json/spans';
import { type Batches, type Entry, NEWLINE, NO_BODY } from './entry';
import { mayBeRequest } from './logs/embedded';
import type { RecordReader } from './logs/record-reader';
import { LineJoiner } from './split-lines';
import type { Window } from './window';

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
    yield { malformed: error.message, line, column: bytes.toString('utf8', 0, error.offset).length + 1 };
  }
}

export async function* readJsonLines(window: Window, records: RecordReader): Batches {
  const joiner = new LineJoiner();
  let number = 1;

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
      if (opensJson(bytes, 0) && !joiner.mayJoin(bytes)) yield* entriesOfLine(bytes, number, records);
      else for (const line of joiner.add({ bytes, number })) yield* entriesOfLine(line.bytes, line.number, records);
      number++;
    }
    window.consume(start);
    if (isLast) for (const line of joiner.rest()) yield* entriesOfLine(line.bytes, line.number, records);
  }

  do yield wholeLines(false);
  while (await window.moreFrom(number));
  yield wholeLines(true);
}
