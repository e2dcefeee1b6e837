import { conclude } from '../check/conclude';
import type { Report } from '../check/report';
import { disk } from '../files/read';
import { checkOutputs } from '../files/write';
import { checkFiles } from '../sources/check-files';
import { filesOf, loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions } from '../sources/options';
import {
  nothingReadable,
  type Progress,
  type RecordingInput,
  recordingFiles,
  withoutBodyFiles,
} from '../sources/recording-files';
import { asRecordings, type RequestObject } from '../sources/request-objects';

export type CheckInput = RecordingInput | RequestObject;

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
export async function check(input: CheckInput | readonly CheckInput[], options: CheckOptions = {}): Promise<Report> {
  const inputs = asRecordings([input].flat());
  const scenario = options.scenario === undefined ? undefined : loadScenario(options.scenario);
  const files = withoutBodyFiles(inputs.flatMap((it) => recordingFiles(it, disk, options.body)));
  const named = files.filter(({ inFolder }) => !inFolder).map(({ name }) => name);
  checkOutputs(options.outputs ?? [], [...named, ...filesOf(scenario)]);

  const { scenario: scenarioInput, bytes: exactBytes, separately, onProgress } = options;
  const results = await checkFiles(files, { scenario, scenarioInput, exactBytes, separately, onProgress });
  const runs = results.flatMap((result) => result?.runs ?? []);
  const unreadable = results.flatMap((result) => result?.unreadable ?? []);
  const skipped_files = results.filter((result) => !result).length;
  // A report may go into a folder that is checked, but not over one of its recordings.
  checkOutputs(options.outputs ?? [], [...runs.map(({ source }) => source), ...unreadable.map(({ file }) => file)]);
  if (!runs.length)
    throw nothingReadable(unreadable, inputs.map((it) => (typeof it === 'string' ? it : it.name)).join(', '));
  return conclude([{ scenario, runs }], options.failOn, { unreadable, skipped_files });
}
