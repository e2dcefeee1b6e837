// Reads one side of a diff: a scenario, a recording or a snapshot, or a folder of them.
import { relative } from 'node:path';
import { type Batch, conclude } from '../check/conclude';
import type { Unreadable } from '../check/report';
import type { RunChecker } from '../check/run-checker';
import type { SideRun } from '../diff/compare-sides';
import { Trace } from '../diff/trace';
import type { FileTree } from '../files/read';
import type { Scenario } from '../scenario/scenario';
import { coversTarget } from '../scenario/target';
import { ensure } from '../support/collections';
import { isScenario } from './input-kind';
import { filesOf, isScenarioName, loadScenario } from './load-scenario';
import { checkFile, type Progress, type RecordingFile, type RecordingInput, recordingFiles } from './recording-files';
import { passingRequests, simulatedTargets } from './simulated-requests';
import { targetCheckers } from './target-checkers';

export interface SideSettings {
  files: FileTree;
  targets?: string[];
  /** For recordings. */
  scenario?: Scenario;
  exactBytes?: boolean;
  onProgress?(progress: Progress): void;
}

export interface DiffSide {
  runs: SideRun[];
  unreadable: Unreadable[];
  inputs: string[];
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

export async function readSide(input: RecordingInput, settings: SideSettings): Promise<DiffSide> {
  const { files } = settings;
  const side: DiffSide = { runs: [], unreadable: [], inputs: [] };
  for (const file of recordingFiles(input, files)) {
    const { name, inFolder } = file;
    const path = inFolder ? relative(input as string, name) : '';
    const isSimulated = inFolder
      ? isScenarioName(name)
      : typeof input === 'string' && input !== '-' && (await isScenario(name, files));
    const scenario = isSimulated ? loadScenario(name, files) : undefined;
    // In a folder, a scenario with no targets is there for `check` or `run`.
    if (scenario && inFolder && !scenario.targets.length) continue;
    const runs = scenario
      ? traceScenario(scenario, path, settings)
      : await traceRecording(file, path, settings, side.unreadable);
    if (runs.length || !inFolder) side.inputs.push(name, ...filesOf(scenario));
    side.runs.push(...runs);
  }
  await concludeSide(side.runs);
  return side;
}
