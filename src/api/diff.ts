import { compareSides, pairRuns, type RunPair } from '../diff/compare-sides';
import type { DiffReport } from '../diff/report';
import { gitTree } from '../files/git';
import { disk, type FileTree } from '../files/read';
import { checkOutputs } from '../files/write';
import { concludeSide, type DiffSide, readSide, type SideSettings, traceScenario } from '../sources/diff-side';
import { filesOf, loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions } from '../sources/options';
import { nothingReadable, type RecordingInput } from '../sources/recording-files';
import { InputError } from '../support/input-error';
import type { CheckOptions } from './check';

export interface DiffOptions extends CheckOptions {
  /** Compare only these targets. */
  targets?: string[];
}

function settingsFor(files: FileTree, { targets, scenario, bytes, onProgress }: DiffOptions): SideSettings {
  // A scenario that is newer than the ref still says what both sides should do.
  const from = typeof scenario === 'string' && files.kind(scenario) ? files : disk;
  return {
    files,
    targets: targets?.length ? targets : undefined,
    exactBytes: bytes,
    onProgress,
    scenario: scenario === undefined ? undefined : loadScenario(scenario, from),
  };
}

function report(sides: [DiffSide, DiffSide][], settings: SideSettings, options: DiffOptions): DiffReport {
  checkOutputs(options.outputs ?? [], [...sides.flat().flatMap(({ inputs }) => inputs), ...filesOf(settings.scenario)]);
  const pairs = sides.flatMap(([before, after]) => pairRuns(before.runs, after.runs));
  return compareSides(
    pairs,
    sides.flat().flatMap(({ unreadable }) => unreadable),
    options,
  );
}

/** Compares two scenarios, recordings or snapshots, or two folders of them. */
export async function diff(
  before: RecordingInput,
  after: RecordingInput,
  options: DiffOptions = {},
): Promise<DiffReport> {
  const settings = settingsFor(disk, options);
  const read = async (input: RecordingInput): Promise<DiffSide> => {
    const side = await readSide(input, settings);
    if (!side.runs.length) throw nothingReadable(side.unreadable, typeof input === 'string' ? input : input.name);
    return side;
  };
  return report([[await read(before), await read(after)]], settings, options);
}

/** The same, with "before" read from a git ref. So are the files that a scenario imports. */
export async function diffAgainst(
  ref: string,
  paths: string | string[],
  options: DiffOptions = {},
): Promise<DiffReport> {
  const current = settingsFor(disk, options);
  const sides: [DiffSide, DiffSide][] = [];
  for (const path of new Set([paths].flat())) {
    const past = settingsFor(gitTree(ref, path), options);
    if (!past.files.kind(path) && !disk.kind(path))
      throw new InputError(`no such file or folder, here or at ${ref}`, { file: path });
    const read = async (settings: SideSettings): Promise<DiffSide> =>
      settings.files.kind(path) ? readSide(path, settings) : { runs: [], unreadable: [], inputs: [] };
    const before = await read(past).catch((error) => {
      throw error instanceof InputError && error.place
        ? new InputError(error.reason, { ...error.place, file: `${ref}:${error.place.file}` })
        : error;
    });
    for (const entry of before.unreadable) entry.file = `${ref}:${entry.file}`;
    const after = await read(current);
    if (!before.runs.length && !after.runs.length)
      throw nothingReadable([...after.unreadable, ...before.unreadable], path);
    sides.push([before, after]);
  }
  return report(sides, current, options);
}

/** Compares what one scenario sends to two targets. */
export async function diffTargets(
  input: ScenarioInput,
  before: string,
  after: string,
  options: CheckingOptions = {},
): Promise<DiffReport> {
  const scenario = loadScenario(input);
  checkOutputs(options.outputs ?? [], filesOf(scenario));
  const pair = [before, after].map((name) => {
    const [run, another] = traceScenario(scenario, '', { targets: [name], exactBytes: options.bytes });
    if (another) throw new InputError(`"${name}" matches several targets. Name one.`);
    return run;
  }) as RunPair;
  await concludeSide(pair.flatMap((run) => run ?? []));
  return compareSides([pair], [], options);
}
