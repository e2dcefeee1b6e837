import { type Batch, conclude } from '../check/conclude';
import type { Report } from '../check/report';
import { missingScenarioFinding, outOfReachFinding } from '../check/rules/unmatched-name';
import { checkOutputs } from '../files/write';
import { checkFiles } from '../sources/check-files';
import type { FileResult } from '../sources/check-threads';
import { filesOf, loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions } from '../sources/options';
import type { Progress } from '../sources/progress';
import { distinctFiles, nothingReadable, type RecordingFile, type RecordingInput } from '../sources/recording-files';
import { asRecordings, type RequestObject } from '../sources/request-objects';
import { scenariosNamedBy } from '../sources/snapshot-scenarios';
import { groupBy } from '../support/collections';
import { InputError } from '../support/input-error';
import { checkArguments } from './arguments';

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
  checkArguments(options);
  const inputs = asRecordings([input].flat());
  if (!inputs.length) throw new InputError('No recording or request was given.');
  const scenario = options.scenario === undefined ? undefined : loadScenario(options.scenario);
  const files = distinctFiles(inputs, options.body);
  const given = files.filter(({ inFolder }) => !inFolder).map(({ name }) => name);
  const named = await scenariosNamedBy(scenario ? [] : files.filter(({ pipe }) => !pipe));
  const byScenario = groupBy(files, (file) => scenario ?? named.get(file)?.scenario);
  checkOutputs(options.outputs ?? [], [...given, ...[...byScenario.keys()].flatMap(filesOf)]);

  const { bytes: exactBytes, separately, onProgress } = options;
  const checked = new Map<RecordingFile, FileResult>();
  const batches: Batch[] = [];
  for (const [own, group] of byScenario) {
    const scenarioInput = options.scenario ?? own?.source;
    const found = await checkFiles(group, { scenario: own, scenarioInput, exactBytes, separately, onProgress });
    for (const [index, file] of group.entries()) checked.set(file, found[index]);
    batches.push({ scenario: own, runs: found.flatMap((result) => result?.runs ?? []) });
  }
  const piped = await scenariosNamedBy(scenario ? [] : files.filter(({ pipe }) => pipe));
  for (const [file, { missing, outOfReach }] of [...named, ...piped]) {
    const findings = checked.get(file)?.runs[0]?.findings;
    if (missing) findings?.push(missingScenarioFinding(file.name, missing));
    if (outOfReach) findings?.push(outOfReachFinding(file.name, outOfReach));
  }

  const results = files.map((file) => checked.get(file));
  const runs = results.flatMap((result) => result?.runs ?? []);
  const unreadable = results.flatMap((result) => result?.unreadable ?? []);
  const skipped_files = results.filter((result) => !result).length;
  // A report may go into a folder that is checked, but not over one of its recordings.
  checkOutputs(options.outputs ?? [], [...runs.map(({ source }) => source), ...unreadable.map(({ file }) => file)]);
  if (!runs.length) throw nothingReadable(unreadable, inputs);
  // The batches bring a scenario's snapshots together, while the report keeps the order of the files.
  return { ...conclude(batches, options.failOn, { unreadable, skipped_files }), runs };
}
