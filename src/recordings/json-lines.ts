import type { PieceStore } from '../wire/pieces';
import { expectEnd, JsonError, skipSpace } from '../wire/spans';
import { type Entry, RecordingError } from './entry';
import { readEnvelope } from './envelope';
import type { Window } from './window';

export const NEWLINE = 0x0a;

function readLine(bytes: Buffer, line: number, store: PieceStore): Entry | undefined {
  // Files that were joined with `cat` keep their byte-order marks.
  const start = skipSpace(bytes, bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);
  if (start === bytes.length) return undefined;
  try {
    const [capture, end] = readEnvelope(bytes, start, store);
    expectEnd(bytes, end);
    capture.line = line;
    return capture;
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return { malformed: error.message, line, column: bytes.toString('utf8', 0, error.offset).length + 1 };
  }
}

export async function* readJsonLines(window: Window, store: PieceStore): AsyncGenerator<Entry> {
  for (let line = 1; ; line++) {
    let end = window.bytes.indexOf(NEWLINE);
    while (end < 0) {
      const searched = window.bytes.length;
      const readOn = await window.more().catch((error) => {
        throw error instanceof RecordingError ? new RecordingError(error.message, line) : error;
      });
      if (!readOn) break;
      end = window.bytes.indexOf(NEWLINE, searched);
    }
    const entry = readLine(end < 0 ? window.bytes : window.bytes.subarray(0, end), line, store);
    if (entry) yield entry;
    if (end < 0) return;
    window.consume(end + 1);
  }
}
