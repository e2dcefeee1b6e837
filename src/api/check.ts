import { conclude } from '../checks/conclude';
import type { Report, Run, Unreadable } from '../checks/report';
import { disk, type FileTree, type OpenFile } from '../files/read';
import { checkOutputs } from '../files/write';
import { sourceOfChunks } from '../recordings/window';
import { describePlace, InputError } from '../wire/input-error';
import { type CheckedRecording, checkRecording, type RecordingSettings } from './check-recording';
import { filesOf, isScenarioName, loadScenario, type ScenarioInput } from './load-scenario';
import type { CheckingOptions } from './options';

/** A file, a folder, `-` for standard input, or a recording that is already in memory. */
export type RecordingInput = string | { name: string; content: string | Uint8Array };

export interface Progress {
  file: string;
  /** From 0 to 1, over all inputs. */
  done: number;
}

export interface CheckOptions extends CheckingOptions {
  /** Supplies `capabilities`, `loader`, `expect` and `allow`. */
  scenario?: ScenarioInput;
  onProgress?(progress: Progress): void;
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

/** Checks recorded traffic. What cannot be read is listed in `unreadable`; if nothing can, this throws. */
export async function check(input: RecordingInput | RecordingInput[], options: CheckOptions = {}): Promise<Report> {
  const inputs = [...new Set([input].flat())];
  const scenario = options.scenario === undefined ? undefined : loadScenario(options.scenario);
  const files = inputs.flatMap((it) => recordingFiles(it));
  const named = files.filter(({ inFolder }) => !inFolder).map(({ name }) => name);
  checkOutputs(options.outputs ?? [], [...named, ...filesOf(scenario)]);

  const runs: Run[] = [];
  const unreadable: Unreadable[] = [];
  let skipped_files = 0;
  for (const [index, file] of files.entries()) {
    const onProgress = (read: number, size: number): void =>
      options.onProgress?.({ file: file.name, done: (index + (size && read / size)) / files.length });
    const checked = await checkFile(file, { scenario, exactBytes: options.bytes, onProgress });
    if (!checked) skipped_files++;
    runs.push(...(checked?.runs.values() ?? []));
    unreadable.push(...(checked?.unreadable ?? []));
  }
  // A report may go into a folder that is checked, but not over one of its recordings.
  checkOutputs(options.outputs ?? [], [...runs.map(({ source }) => source), ...unreadable.map(({ file }) => file)]);
  if (!runs.length)
    throw nothingReadable(unreadable, inputs.map((it) => (typeof it === 'string' ? it : it.name)).join(', '));
  return conclude([{ scenario, runs }], options.failOn, { unreadable, skipped_files });
}
