import type { Unreadable } from '../check/report';
import { disk, type FileTree, type OpenFile } from '../files/read';
import { sourceOfChunks } from '../recordings/window';
import { describePlace, InputError } from '../support/input-error';
import { type CheckedRecording, checkRecording, type RecordingSettings } from './check-recording';
import { isScenarioName } from './load-scenario';

/** A file, a folder, `-` for standard input, or a recording that is already in memory. */
export type RecordingInput = string | { name: string; content: string | Uint8Array };

export interface Progress {
  file: string;
  /** From 0 to 1, over all inputs. */
  done: number;
}

export interface RecordingFile {
  name: string;
  open(): OpenFile;
  /** A file that was only found in a folder may be anything. */
  inFolder: boolean;
}

export function recordingFiles(input: RecordingInput, files: FileTree = disk): RecordingFile[] {
  const unseekable = (
    name: string,
    chunks: () => Iterable<Buffer> | AsyncIterable<Buffer>,
    rereadable: boolean,
  ): RecordingFile[] => [
    { name, inFolder: false, open: () => ({ source: sourceOfChunks(chunks()), size: 0, rereadable, close() {} }) },
  ];
  if (typeof input !== 'string') return unseekable(input.name, () => [Buffer.from(input.content)], true);
  if (input === '-') return unseekable('(stdin)', () => process.stdin, false);
  const kind = files.kind(input);
  if (!kind) throw new InputError('no such file or folder', { file: input });
  return (kind === 'folder' ? files.list(input) : [input]).map((name) => ({
    name,
    open: () => files.open(name),
    inFolder: kind === 'folder',
  }));
}

/** Nothing for a file in a folder that is not a recording of LLM requests. */
export async function checkFile(
  { name, open, inFolder }: RecordingFile,
  settings: RecordingSettings,
): Promise<CheckedRecording | undefined> {
  const checked = await checkRecording(name, open, settings).catch((error): CheckedRecording => {
    if (!(error instanceof InputError)) throw error;
    return { runs: new Map(), unreadable: [{ file: name, message: error.reason }], looksLikeTraffic: true };
  });
  if (checked.runs.size) return checked;
  if (inFolder)
    return checked.unreadable.length &&
      checked.looksLikeTraffic &&
      /\.(jsonl?|ndjson|har|ya?ml|gz|log|wire)$/i.test(name)
      ? checked
      : undefined;
  if (isScenarioName(name))
    checked.unreadable = [{ file: name, message: 'this is a scenario, not a recording; use "wirecheck simulate"' }];
  else if (!checked.unreadable.length) checked.unreadable.push({ file: name, message: 'no LLM request found' });
  return checked;
}

export function nothingReadable(unreadable: Unreadable[], inputs: string): InputError {
  const [first, ...rest] = unreadable;
  if (!first) return new InputError(`No LLM request found in ${inputs}.`);
  const { message, ...place } = first;
  return new InputError(
    [message, ...rest.slice(0, 9).map((it) => `${describePlace(it)}: ${it.message}`)].join('\n'),
    place,
  );
}
