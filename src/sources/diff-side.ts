// Reads one side of a diff: a scenario, a recording or a snapshot, or a folder of them.
import { relative } from 'node:path';
import { type Batch, conclude } from '../check/conclude';
import type { Unreadable } from '../check/report';
import type { RunChecker } from '../check/run-checker';
import { type DiffSide, emptySide, type SideRun } from '../diff/side';
import { Trace } from '../diff/trace';
import type { FileTree } from '../files/read';
import type { Scenario } from '../scenario/scenario';
import { coversTarget } from '../scenario/target';
import { ensure } from '../support/collections';
import { InputError } from '../support/input-error';
import { isScenario } from './input-kind';
import { filesOf, isMeantToSimulate, isScenarioName, loadScenario } from './load-scenario';
import { checkFile, type Progress, type RecordingFile, type RecordingInput, recordingFiles } from './recording-files';
import { passingRequests, simulatedTargets } from './simulated-requests';
import { SnapshotScenarios } from './snapshot-scenarios';
import { targetCheckers } from './target-checkers';

export interface SideSettings {
  files: FileTree;
  targets?: string[];
  /** For recordings. */
  scenario?: Scenario;
  body?: string;
  exactBytes?: boolean;
  /** List a scenario that cannot be read as `unreadable`, instead of throwing. */
  goesOn?: boolean;
  onProgress?(progress: Progress): void;
}

export function traceScenario(
  scenario: Scenario,
  path: string,
  { targets, exactBytes }: Omit<SideSettings, 'files'>,
): SideRun[] {
  const checkerFor = targetCheckers(scenario, exactBytes);
  return simulatedTargets(scenario, targets).map((target) => {
    const checker = checkerFor(target);
    const trace = new Trace();
    for (const capture of passingRequests(scenario, target)) {
      const context = checker.add(capture);
      if (context) trace.add(context, capture);
    }
    return { path, scenario, run: checker.finish(), requests: trace.requests };
  });
}

async function traceRecording(
  file: RecordingFile,
  path: string,
  settings: SideSettings,
  unreadable: Unreadable[],
): Promise<SideRun[]> {
  const { scenario, exactBytes, targets, onProgress } = settings;
  const traces = new WeakMap<RunChecker, Trace>();
  const checked = await checkFile(file, {
    scenario,
    exactBytes,
    onRequest: (checker, context, capture) => ensure(traces, checker, () => new Trace()).add(context, capture),
    onProgress: (read, size) => onProgress?.({ file: file.name, done: size && read / size }),
  });
  unreadable.push(...(checked?.unreadable ?? []));
  const picked = [...(checked?.runs ?? [])].filter(
    ([, { target }]) => target === null || coversTarget(targets, target),
  );
  return picked.map(([checker, run]) => ({ path, scenario, run, requests: traces.get(checker)?.requests ?? [] }));
}

/** Applies allows and prices, as `simulate` and `check` would. */
export async function concludeSide(runs: SideRun[]): Promise<void> {
  const batches = new Map<Scenario | undefined, Batch>();
  for (const { scenario, run } of runs) ensure(batches, scenario, () => ({ scenario, runs: [] })).runs.push(run);
  await conclude([...batches.values()]);
}

/** A file, and its path from the folder that was named. */
export interface SideFile {
  file: RecordingFile;
  path: string;
}

async function readFile(
  side: DiffSide,
  { file, path }: SideFile,
  settings: SideSettings,
  snapshots: SnapshotScenarios,
): Promise<void> {
  const { name, inFolder } = file;
  const isSimulated = inFolder
    ? isScenarioName(name)
    : settings.files.kind(name) === 'file' && (await isScenario(name, settings.files));
  if (isSimulated) {
    const scenario = loadScenario(name, settings.files);
    if (isMeantToSimulate(scenario) || !inFolder) side.runs.push(...traceScenario(scenario, path, settings));
    side.scenarios.push({ path, scenario });
    side.inputs.push(...filesOf(scenario));
    return;
  }
  const { scenario, missing } = settings.scenario
    ? { scenario: settings.scenario, missing: undefined }
    : await snapshots.of(file);
  const runs = await traceRecording(file, path, { ...settings, scenario }, side.unreadable);
  side.runs.push(...runs.map((run) => ({ ...run, missingScenario: missing })));
  if (runs.length || !inFolder) side.inputs.push(name, ...filesOf(scenario));
}

export async function readFiles(files: SideFile[], settings: SideSettings): Promise<DiffSide> {
  const side = emptySide();
  const snapshots = new SnapshotScenarios(settings.files);
  for (const sideFile of files) {
    await readFile(side, sideFile, settings, snapshots).catch((error) => {
      if (!settings.goesOn || !(error instanceof InputError)) throw error;
      side.unreadable.push({ file: sideFile.file.name, message: error.message });
    });
  }
  await concludeSide(side.runs);
  return side;
}

export function readSide(input: RecordingInput, settings: SideSettings): Promise<DiffSide> {
  // What is already in memory has a name, but nothing that lies on the disk under that name is about it.
  const files =
    typeof input === 'string' && input !== '-' ? settings.files : { ...settings.files, kind: () => undefined };
  const pathOf = ({ name, inFolder }: RecordingFile): string => (inFolder ? relative(input as string, name) : '');
  return readFiles(
    recordingFiles(input, files, settings.body).map((file) => ({ file, path: pathOf(file) })),
    { ...settings, files },
  );
}
