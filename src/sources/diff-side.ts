// Reads one side of a diff: a scenario, a recording or a snapshot, or a folder of them.

import { relative } from 'node:path';
import { conclude } from '../check/conclude';
import { outOfReachFinding } from '../check/rules/unmatched-name';
import type { RunChecker } from '../check/run-checker';
import { type DiffSide, emptySide, type SideRun } from '../diff/side';
import { Trace } from '../diff/trace';
import type { FileTree } from '../files/read';
import { isScenarioName, type Scenario } from '../scenario/scenario';
import { coversTarget } from '../scenario/target';
import { ensure, groupBy } from '../support/collections';
import { InputError } from '../support/input-error';
import { asRecording, type CheckedRecording, checkStream } from './check-recording';
import { isScenario } from './input-kind';
import { filesOf, isMeantToSimulate, loadScenario } from './load-scenario';
import { type Progress, progressOver } from './progress';
import { distinctFiles, type RecordingFile, type RecordingInput, withoutBodyFiles } from './recording-files';
import { simulatedTargets, transientRequests } from './simulated-requests';
import { type NamedScenario, SnapshotScenarios } from './snapshot-scenarios';
import { streamsOf } from './streams';
import { targetCheckers } from './target-checkers';

export interface SideSettings {
  files: FileTree;
  targets?: string[];
  /** For recordings. */
  scenario?: Scenario;
  /** Those of the other side, for a snapshot that has no folder to find its own from. */
  otherScenarios?: Scenario[];
  body?: string;
  separately?: boolean;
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
    for (const capture of transientRequests(scenario, target)) {
      const context = checker.add(capture);
      if (context) trace.add(context, capture);
    }
    return { path, scenario, run: checker.finish(), requests: trace.requests };
  });
}

/** A file, and its path from the folder that was named. */
export interface SideFile {
  file: RecordingFile;
  path: string;
}

type Recorded = SideFile & NamedScenario;

/** The recordings of one scenario. Files that `check` would join are judged together here too. */
async function traceRecordings(recordings: Recorded[], settings: SideSettings, side: DiffSide): Promise<void> {
  const { exactBytes, targets, separately = false } = settings;
  const onProgress = progressOver(recordings.length, settings.onProgress);
  const scenario = recordings[0]?.scenario;
  const traces = new WeakMap<RunChecker, Trace>();
  const results = new Map<RecordingFile, CheckedRecording>();
  for (const stream of await streamsOf(withoutBodyFiles(recordings.map(({ file }) => file)), separately)) {
    const checked = await checkStream(stream, {
      scenario,
      exactBytes,
      onRequest: (checker, context, capture) => ensure(traces, checker, () => new Trace()).add(context, capture),
      onProgress,
    });
    for (const [file, result] of checked) results.set(file, result);
  }
  for (const { file, path, missing: missingScenario, outOfReach } of recordings) {
    const result = results.get(file);
    const checked = result && asRecording(file, result);
    if (!checked) continue;
    side.unreadable.push(...checked.unreadable);
    side.inputs.push(file.name, ...filesOf(scenario));
    for (const [checker, run] of checked.runs) {
      if (run.target !== null && !coversTarget(targets, run.target)) continue;
      if (outOfReach) run.findings.push(outOfReachFinding(file.name, outOfReach));
      side.runs.push({ path, scenario, missingScenario, run, requests: traces.get(checker)?.requests ?? [] });
    }
  }
}

/** Applies allows and prices, as `simulate` and `check` would. */
export function concludeSide(runs: SideRun[]): void {
  const byScenario = groupBy(runs, ({ scenario }) => scenario);
  conclude([...byScenario].map(([scenario, group]) => ({ scenario, runs: group.map(({ run }) => run) })));
}

async function isSimulated({ name, inFolder, realPath }: RecordingFile, files: FileTree): Promise<boolean> {
  // What is already in memory has a name, but nothing that lies on the disk under that name is about it.
  return inFolder ? isScenarioName(name) : realPath !== undefined && isScenario(name, files);
}

function addScenario({ file, path }: SideFile, settings: SideSettings, side: DiffSide): void {
  const scenario = loadScenario(file.name, settings.files);
  if (isMeantToSimulate(scenario) || !file.inFolder) side.runs.push(...traceScenario(scenario, path, settings));
  else side.skipped++;
  side.scenarios.push({ path, scenario });
  side.inputs.push(...filesOf(scenario));
}

export async function readFiles(files: SideFile[], settings: SideSettings): Promise<DiffSide> {
  const side = emptySide();
  const snapshots = new SnapshotScenarios(settings.files, settings.otherScenarios);
  const given = settings.scenario && { scenario: settings.scenario };
  const recordings: Recorded[] = [];
  for (const it of files) {
    try {
      if (await isSimulated(it.file, settings.files)) addScenario(it, settings, side);
      else recordings.push({ ...it, ...(given ?? (await snapshots.of(it.file))) });
    } catch (error) {
      if (!settings.goesOn || !(error instanceof InputError)) throw error;
      side.unreadable.push({ file: it.file.name, message: error.message });
    }
  }
  for (const group of groupBy(recordings, ({ scenario }) => scenario).values())
    await traceRecordings(group, settings, side);
  concludeSide(side.runs);
  return side;
}

export function readSide(input: RecordingInput, settings: SideSettings): Promise<DiffSide> {
  const pathOf = ({ name, inFolder }: RecordingFile): string => (inFolder ? relative(input as string, name) : '');
  const files = distinctFiles([input], settings.body, settings.files);
  return readFiles(
    files.map((file) => ({ file, path: pathOf(file) })),
    settings,
  );
}
