import { expectEnd, JsonError, OPEN_OBJECT, skipByteOrderMark, skipSpace } from '../json/spans';
import type { PieceStore } from '../wire/pieces';
import type { Entry } from './entry';
import { readEnvelope } from './envelope';
import type { Window } from './window';

export const NEWLINE = 0x0a;

/** Files that were joined with `cat` keep their byte-order marks. */
function startOfEntry(bytes: Buffer, at: number): number {
  return skipSpace(bytes, skipByteOrderMark(bytes, at));
}

/** Returns the entry, and where the next one starts: joined files that lack a final newline share a line. */
function readEntry(bytes: Buffer, start: number, line: number, store: PieceStore): [Entry, number] {
  try {
    const [capture, end] = readEnvelope(bytes, start, store);
    const next = startOfEntry(bytes, end);
    if (bytes[next] !== OPEN_OBJECT) expectEnd(bytes, next);
    capture.line = line;
    return [capture, next];
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const column = bytes.toString('utf8', 0, error.offset).length + 1;
    return [{ malformed: error.message, line, column }, bytes.length];
  }
}

export async function* readJsonLines(window: Window, store: PieceStore): AsyncGenerator<Entry> {
  for (let line = 1; ; line++) {
    let end = window.bytes.indexOf(NEWLINE);
    while (end < 0) {
      const searched = window.bytes.length;
      if (!(await window.moreFrom(line))) break;
      end = window.bytes.indexOf(NEWLINE, searched);
    }
    const bytes = end < 0 ? window.bytes : window.bytes.subarray(0, end);
    for (let start = startOfEntry(bytes, 0); start < bytes.length; ) {
      const read = readEntry(bytes, start, line, store);
      yield read[0];
      start = read[1];
    }
    if (end < 0) return;
    window.consume(end + 1);
  }
}
