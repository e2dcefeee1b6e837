// Decides which files are one stream: logs whose entries have times, and files of one request each.
import { openRecording } from '../recordings';
import { RecordingError } from '../recordings/entry';
import { InputError } from '../support/input-error';
import type { Capture } from '../wire/capture';
import { PieceStore } from '../wire/pieces';
import type { RecordingFile } from './recording-files';

export interface StreamFile {
  file: RecordingFile;
  /** The time of its first request. */
  start: number;
}

const NO_TIME = Number.NEGATIVE_INFINITY;
/** Lines with no request, which an application's log may open with. */
const MOST_PEEKED = 5000;

/** Nothing for a file that stays apart. */
async function startOf({ open, reading }: RecordingFile, store: PieceStore): Promise<number | undefined> {
  const opened = open();
  try {
    const { entries, staysApart } = await openRecording(opened.source, store, reading);
    if (staysApart) return undefined;
    let first: Capture | undefined;
    let peeked = 0;
    for await (const entry of entries) {
      if (++peeked > MOST_PEEKED) return undefined;
      if ('malformed' in entry || !entry.body.length) continue;
      if (entry.target !== undefined || first) return undefined;
      if (entry.time !== undefined) return entry.time;
      first = entry;
    }
    return first && NO_TIME;
  } finally {
    opened.close();
    store.advance();
  }
}

/** Files that are only numbered come in that order, `request_2.json` before `request_10.json`. Others stay as given. */
function sortByNumber(files: StreamFile[]): void {
  const padded = ({ file }: StreamFile): string => file.name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  const patterns = new Set(files.map(({ file }) => file.name.replace(/\d+/g, '')));
  if (patterns.size === 1) files.sort((a, b) => (padded(a) < padded(b) ? -1 : 1));
}

/** Each stream's files come in the order of their first requests. */
export async function streamsOf(files: RecordingFile[], separately: boolean): Promise<StreamFile[][]> {
  const streams: StreamFile[][] = [];
  const joined: StreamFile[] = [];
  const store = new PieceStore();
  for (const file of files) {
    // A pipe may be too long to be read again, which sorting a stream may need.
    const start =
      separately || files.length === 1 || file.pipe
        ? undefined
        : await startOf(file, store).catch((error) => {
            // The check itself will report it.
            if (error instanceof RecordingError || error instanceof InputError) return undefined;
            throw error;
          });
    if (start === undefined) streams.push([{ file, start: NO_TIME }]);
    else if (joined.push({ file, start }) === 1) streams.push(joined);
  }
  sortByNumber(joined);
  joined.sort((a, b) => a.start - b.start || 0);
  return streams;
}
