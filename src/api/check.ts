import { conclude } from '../check/conclude';
import type { Report, Run, Unreadable } from '../check/report';
import { disk } from '../files/read';
import { checkOutputs } from '../files/write';
import { type CheckedRecording, checkStream } from '../sources/check-recording';
import { filesOf, loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions } from '../sources/options';
import {
  asRecording,
  nothingReadable,
  type Progress,
  type RecordingFile,
  type RecordingInput,
  recordingFiles,
  withoutBodyFiles,
} from '../sources/recording-files';
import { streamsOf } from '../sources/streams';

export interface CheckOptions extends CheckingOptions {
  /** Supplies `capabilities`, `loader`, `expect` and `allow`. */
  scenario?: ScenarioInput;
  /** A JSON pointer to the request in each record of a log. By default it is searched for. */
  body?: string;
  /** Keep every file apart. By default logs with times, and files of one request each, are one stream. */
  separately?: boolean;
  onProgress?(progress: Progress): void;
}

/** Checks recorded traffic. What cannot be read is listed in `unreadable`; if nothing can, this throws. */
export async function check(input: RecordingInput | RecordingInput[], options: CheckOptions = {}): Promise<Report> {
  const inputs = [...new Set([input].flat())];
  const scenario = options.scenario === undefined ? undefined : loadScenario(options.scenario);
  const files = withoutBodyFiles(inputs.flatMap((it) => recordingFiles(it, disk, options.body)));
  const named = files.filter(({ inFolder }) => !inFolder).map(({ name }) => name);
  checkOutputs(options.outputs ?? [], [...named, ...filesOf(scenario)]);

  const runs: Run[] = [];
  const unreadable: Unreadable[] = [];
  let skipped_files = 0;
  const results = new Map<RecordingFile, CheckedRecording>();
  const begun = new Set<string>();
  const onProgress = (read: number, size: number, file: string): void =>
    options.onProgress?.({ file, done: (begun.add(file).size - 1 + (size && read / size)) / files.length });
  for (const stream of await streamsOf(files, options.separately ?? false)) {
    const checked = await checkStream(stream, { scenario, exactBytes: options.bytes, onProgress });
    for (const [file, result] of checked) results.set(file, result);
  }
  for (const file of files) {
    const checked = asRecording(file, results.get(file) as CheckedRecording);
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
