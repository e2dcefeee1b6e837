// Tells a recording's container from its first bytes, whatever the file is called.
import type { PieceStore } from '../wire/pieces';
import { readJsonCassette, readYamlCassette } from './cassette';
import { type Entry, RecordingError } from './entry';
import { readHar, readJsonValues } from './json-document';
import { readJsonLines } from './json-lines';
import { readSnapshot, SNAPSHOT_HEADER } from './snapshot';
import { type ByteSource, Window } from './window';

type Reader = (window: Window, store: PieceStore) => AsyncGenerator<Entry>;

const CONTAINERS: [head: RegExp, reader: Reader][] = [
  // biome-ignore lint/suspicious/noControlCharactersInRegex: UTF-16 has a zero byte beside each ASCII letter
  [/^.\x00/s, refuse],
  [SNAPSHOT_HEADER, readSnapshot],
  [/^\s*\{\s*"log"\s*:\s*\{/, readHar],
  [/^\s*\{\s*("version"\s*:[^,]*,\s*)?"(http_)?interactions"\s*:/, readJsonCassette],
  // A list, or an object that is still open at the end of its first line, unless whole entries follow that line.
  [/^\s*(\[\s*[{\]]|\{(.*[,:[{])?[ \t]*\r?\n(?!\s*\{".*\}\s*(\n\{|$)))/, readJsonValues],
  [/^\s*\{/, readJsonLines],
  [/^(http_interactions|interactions|requests):/m, readYamlCassette],
  // A log whose first line was cut.
  [/^\{"/m, readJsonLines],
];

/** Shows that a file which cannot be read was meant as a recording. */
const REQUEST_LIKE =
  /"(messages|contents|input)\\?"\s*:\s*\[|"(body|postData)"\s*:|^(http_)?interactions:|^wirecheck snapshot/m;

export interface Recording {
  entries: AsyncIterable<Entry>;
  looksLikeTraffic: boolean;
  /** A cassette, a HAR file or a snapshot is a session of its own. Logs given together are one stream. */
  staysApart: boolean;
}

export async function openRecording(source: ByteSource, store: PieceStore): Promise<Recording> {
  const window = await Window.open(source);
  const head = window.bytes.toString('latin1', 0, 2 ** 16);
  const reader = CONTAINERS.find(([pattern]) => pattern.test(head))?.[1] ?? (/\S/.test(head) ? refuse : readJsonLines);
  return {
    entries: reader(window, store),
    looksLikeTraffic: REQUEST_LIKE.test(head.replaceAll('\0', '')),
    staysApart: reader !== readJsonLines && reader !== readJsonValues,
  };
}

// biome-ignore lint/correctness/useYield: a reader like the others, which fails on its first entry
async function* refuse({ bytes }: Window): AsyncGenerator<Entry> {
  const binary = bytes.subarray(0, 1024).includes(0);
  throw new RecordingError(
    binary ? 'the file is not UTF-8 text; save it as UTF-8' : 'this is not JSON Lines, JSON, HAR or a VCR cassette',
  );
}
