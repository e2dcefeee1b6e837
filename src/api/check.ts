import { conclude } from '../check/conclude';
import type { Report, Run, Unreadable } from '../check/report';
import { checkOutputs } from '../files/write';
import { filesOf, loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions } from '../sources/options';
import {
  checkFile,
  nothingReadable,
  type Progress,
  type RecordingInput,
  recordingFiles,
} from '../sources/recording-files';

export interface CheckOptions extends CheckingOptions {
  /** Supplies `capabilities`, `loader`, `expect` and `allow`. */
  scenario?: ScenarioInput;
  onProgress?(progress: Progress): void;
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
