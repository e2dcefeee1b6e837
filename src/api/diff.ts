import { compareSides } from '../diff/compare-sides';
import type { DiffReport } from '../diff/report';
import { type DiffSide, emptySide, type SideRun } from '../diff/side';
import { gitTree } from '../files/git';
import { disk, isPipe } from '../files/read';
import { checkOutputs } from '../files/write';
import type { Scenario } from '../scenario/scenario';
import { coversTarget } from '../scenario/target';
import { concludeSide, readSide, type SideSettings, traceScenario } from '../sources/diff-side';
import { isScenario } from '../sources/input-kind';
import { filesOf, loadScenario, type ScenarioInput } from '../sources/load-scenario';
import { readPast } from '../sources/past-side';
import { nothingReadable, type RecordingInput } from '../sources/recording-files';
import { isRecording } from '../sources/request-objects';
import { InputError } from '../support/input-error';
import { suggest } from '../support/text';
import { checkArguments } from './arguments';
import type { CheckOptions } from './check';

export interface DiffOptions extends CheckOptions {
  /** Compare only these targets. */
  targets?: string[];
  /** Add a unified diff of the bodies to each entry of `compared`. */
  bodies?: boolean;
}

function settingsFor(options: DiffOptions): SideSettings {
  checkArguments(options);
  const { targets, scenario, body, separately, bytes, onProgress } = options;
  return {
    files: disk,
    targets: targets?.length ? targets : undefined,
    body,
    separately,
    exactBytes: bytes,
    onProgress,
    scenario: scenario === undefined ? undefined : loadScenario(scenario),
  };
}

function protectInputs(sides: DiffSide[], { scenario }: SideSettings, { outputs = [] }: DiffOptions): void {
  checkOutputs(outputs, [...sides.flatMap(({ inputs }) => inputs), ...filesOf(scenario)]);
}

function sideOfScenario(scenario: Scenario, runs: SideRun[]): DiffSide {
  concludeSide(runs);
  return { ...emptySide(), runs, scenarios: [{ path: '', scenario }], inputs: filesOf(scenario) };
}

async function readWhole(input: RecordingInput | ScenarioInput, settings: SideSettings): Promise<DiffSide> {
  if (!isRecording(input)) {
    const scenario = loadScenario(input);
    return sideOfScenario(scenario, traceScenario(scenario, '', settings));
  }
  const side = await readSide(input, settings);
  if (!side.runs.length) throw nothingReadable(side.unreadable, [input]);
  return side;
}

/** The side that has a folder is read first, since a snapshot on the other may need its scenario. */
async function readBoth(
  before: RecordingInput | ScenarioInput,
  after: RecordingInput | ScenarioInput,
  settings: SideSettings,
): Promise<[DiffSide, DiffSide]> {
  const hasNoFolder = (input: typeof before): boolean =>
    typeof input === 'string' ? input === '-' || isPipe(input) : isRecording(input);
  const isSwapped = hasNoFolder(before) && !hasNoFolder(after);
  const first = await readWhole(isSwapped ? after : before, settings);
  const otherScenarios = first.runs.flatMap(({ scenario }) => scenario ?? []);
  const second = await readWhole(isSwapped ? before : after, { ...settings, otherScenarios });
  return isSwapped ? [second, first] : [first, second];
}

/** Compares two scenarios, recordings or snapshots, or two folders of them. */
export async function diff(
  before: RecordingInput | ScenarioInput,
  after: RecordingInput | ScenarioInput,
  options: DiffOptions = {},
): Promise<DiffReport> {
  const settings = settingsFor(options);
  const sides = await readBoth(before, after, settings);
  protectInputs(sides, settings, options);
  return compareSides([sides], options);
}

/** The same, with "before" read from a git ref. So are the files that a scenario imports. */
export async function diffAgainst(
  ref: string,
  paths: string | string[],
  options: DiffOptions = {},
): Promise<DiffReport> {
  const settings = settingsFor(options);
  const named = [...new Set([paths].flat())];
  const sides: [DiffSide, DiffSide][] = [];
  const brokenBefore = new Set<string>();
  const untracked = new Set<string>();
  for (const path of named) {
    const files = gitTree(ref, path);
    if (!files.kind(path) && !disk.kind(path))
      throw new InputError(`no such file or folder, here or at ${ref}`, { file: path });
    const after = disk.kind(path) ? await readSide(path, settings) : emptySide();
    const before = await readPast(path, named, files, settings);
    if (![before, after].some(({ runs, scenarios }) => runs.length + scenarios.length > 0)) {
      const unreadableThen = before.unreadable.map((entry) => ({ ...entry, file: `${ref}:${entry.file}` }));
      throw nothingReadable([...after.unreadable, ...unreadableThen], [path]);
    }
    // The past cannot be mended, so what was wrong with it must not fail the change that mends it.
    for (const { file } of before.unreadable) brokenBefore.add(file);
    for (const file of files.untracked) untracked.add(file);
    sides.push([{ ...before, unreadable: [] }, after]);
  }
  protectInputs(sides.flat(), settings, options);
  const report = compareSides(sides, options, brokenBefore);
  // Scenarios with no targets can only be found weakened. A pass would say nothing of their requests.
  if (!report.compared.length && !report.introduced.length) throw nothingReadable(report.unreadable, named);
  return untracked.size ? { ...report, untracked_files: [...untracked] } : report;
}

function onlyRun(runs: SideRun[], name: string): SideRun {
  if (runs.length > 1) throw new InputError(`"${name}" matches several targets. Name one.`);
  return runs[0] as SideRun;
}

function recordedRun({ runs }: DiffSide, name: string, file: string): SideRun {
  const matching = runs.filter(({ run }) => run.target !== null && coversTarget([name], run.target));
  if (matching.length) return onlyRun(matching, name);
  const labels = runs.flatMap(({ run }) => run.target ?? []);
  const hint = labels.length ? suggest(name, labels) : 'Only scenarios, snapshots and --emit files have targets.';
  throw new InputError(`No target "${name}". ${hint}`, { file });
}

/** Compares two targets of one scenario, or of a file that `--emit` wrote, or of a folder of snapshots. */
export async function diffTargets(
  input: ScenarioInput,
  before: string,
  after: string,
  options: Omit<DiffOptions, 'targets'> = {},
): Promise<DiffReport> {
  const settings = settingsFor({ ...options, targets: undefined });
  let side: DiffSide;
  if (typeof input === 'string' && (disk.kind(input) === 'folder' || !(await isScenario(input, disk)))) {
    const recorded = await readWhole(input, settings);
    side = { ...recorded, runs: [before, after].map((name) => recordedRun(recorded, name, input)) };
  } else {
    const scenario = loadScenario(input);
    const runs = [before, after].map((name) =>
      onlyRun(traceScenario(scenario, '', { ...settings, targets: [name] }), name),
    );
    side = sideOfScenario(scenario, runs);
  }
  protectInputs([side], settings, options);
  const [old, fresh] = side.runs.map((run) => ({ ...emptySide(), runs: [{ ...run, path: '' }] })) as [
    DiffSide,
    DiffSide,
  ];
  return compareSides([[old, { ...fresh, unreadable: side.unreadable }]], options);
}
