// Tells a recording's container from its first bytes, whatever the file is called.
import type { PieceStore } from '../wire/pieces';
import { readJsonCassette, readYamlCassette } from './cassette';
import { JSON_CELL, readCsv } from './csv';
import { type Batches, type Entry, RecordingError } from './entry';
import { readHar, readJsonValues } from './json-document';
import { readJsonLines } from './json-lines';
import { type ReadOptions, RecordReader } from './logs/record-reader';
import { readSnapshot, SNAPSHOT_HEADER } from './snapshot';
import { type ByteSource, Window } from './window';

type Reader = (window: Window, records: RecordReader, store: PieceStore) => Batches;

function refusing(reason: string): Reader {
  // biome-ignore lint/correctness/useYield: a reader like the others, which fails on its first entry
  return async function* (): Batches {
    throw new RecordingError(reason);
  };
}

const APART = 'apart';

const CONTAINERS: [head: RegExp, reader: Reader, apart?: typeof APART][] = [
  [/^PAR1/, refusing('this is a Parquet file; export it as JSON Lines or CSV')],
  [
    /^\d+:\d+:[a-z_]+;/,
    refusing('this is a mitmproxy flow file; convert it: mitmdump -nr FILE --set hardump=FILE.har'),
  ],
  [/^httprr trace v/, refusing('this is an httprr trace, which is not read; try "wirecheck record"')],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: UTF-16 has a zero byte beside each ASCII letter
  [/^[^\x00\n]{0,64}\x00|^[\x80-\xff][^\x00]{0,64}\x00/, refusing('the file is not UTF-8 text; save it as UTF-8')],
  [SNAPSHOT_HEADER, readSnapshot, APART],
  [
    /^\s*\{\s*"log"\s*:\s*\{\s*"(version|creator|browser|pages|entries|comment|_\w+)"/,
    (window, _, store) => readHar(window, RecordReader.withoutSearch(store)),
    APART,
  ],
  [
    /^\s*\{\s*("version"\s*:[^,]*,\s*)?"(http_)?interactions"\s*:/,
    (window, _, store) => readJsonCassette(window, store),
    APART,
  ],
  // The recordings of nock and of Braintrust's tests.
  [/^\s*(\[\s*\{\s*"scope"\s*:\s*"|\{[^[]*"entries"\s*:\s*\[[^[]*"recordedAt")/, readJsonValues, APART],
  [/^\s*\{'/, readJsonLines],
  // A list, or an object that is still open at the end of its first line, unless whole entries follow that line.
  [/^\s*(\[\s*[{\]]|\{.*\r?\n(?<=[,:[{][ \t]*\r?\n)(?!\s*\{".*\}\s*(\n\{|$)))/, readJsonValues],
  [/^\s*\{/, readJsonLines],
  [/^(http_interactions|interactions|requests|when):\s/m, (window, _, store) => readYamlCassette(window, store), APART],
  [JSON_CELL, readCsv],
];

/** Shows that a file which cannot be read was meant as a recording. */
const REQUEST_LIKE =
  /"(messages|contents|input)[\\"]*"\s*:\s*\[|"(body|postData|inputBodyS3Path|request_file)"\s*:|^(http_)?interactions:|^wirecheck snapshot/m;

export interface OpenOptions extends ReadOptions {
  /** The file could be prose or code, which may quote a request. It is read only if it starts as a recording does. */
  mayBeAnything?: boolean;
}

export interface Recording {
  batches: Batches;
  /** The same entries, one at a time. */
  entries: AsyncIterable<Entry>;
  looksLikeTraffic: boolean;
  /** A cassette, a HAR file or a snapshot is a session of its own. Logs given together are one stream. */
  staysApart: boolean;
}

async function* oneAtATime(batches: Batches): AsyncGenerator<Entry> {
  for await (const batch of batches) for (const entry of batch) yield entry;
}

export async function openRecording(
  source: ByteSource,
  store: PieceStore,
  options: OpenOptions = {},
): Promise<Recording> {
  const window = await Window.open(source);
  const head = window.bytes.toString('latin1', 0, 2 ** 16);
  const asText = options.mayBeAnything ? refusing('this is not a recording') : readJsonLines;
  const [, reader = asText, apart] = CONTAINERS.find(([pattern]) => pattern.test(head)) ?? [];
  const batches = reader(window, RecordReader.forLog(store, options), store);
  return {
    batches,
    entries: oneAtATime(batches),
    looksLikeTraffic: REQUEST_LIKE.test(head.replaceAll('\0', '')),
    staysApart: apart === APART,
  };
}
