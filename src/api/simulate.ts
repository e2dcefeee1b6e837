import { type Batch, conclude } from '../check/conclude';
import type { Report } from '../check/report';
import { disk } from '../files/read';
import type { Scenario } from '../scenario/scenario';
import { Recorder } from '../snapshots/recorder';
import { isMeantToSimulate, isScenarioName, loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions, RecordingOptions } from '../sources/options';
import { credentialFilter } from '../sources/scenario-credentials';
import { passingRequests, simulatedTargets } from '../sources/simulated-requests';
import { targetCheckers } from '../sources/target-checkers';
import { InputError } from '../support/input-error';

export interface SimulateOptions extends CheckingOptions, RecordingOptions {
  /** Each picks a listed target, or adds one. */
  targets?: readonly string[];
}

/** The scenarios of a folder that are not meant for `simulate` are counted as skipped. */
function loadAll(inputs: ScenarioInput[]): { scenarios: Scenario[]; skipped_files: number } {
  const isFolder = (input: ScenarioInput): input is string =>
    typeof input === 'string' && disk.kind(input) === 'folder';
  const named = new Set(inputs.filter((input) => !isFolder(input)));
  const found = inputs.filter(isFolder).flatMap((folder) => {
    const files = disk.list(folder).filter(isScenarioName);
    if (!files.length) throw new InputError('this folder holds no *.scenario.json file', { file: folder });
    return files;
  });
  const loaded = [...new Set([...named, ...found])].map((input) => ({ input, scenario: loadScenario(input) }));
  const runnable = loaded.filter(({ input, scenario }) => named.has(input) || isMeantToSimulate(scenario));
  const scenarios = (runnable.length ? runnable : loaded).map(({ scenario }) => scenario);
  return { scenarios, skipped_files: loaded.length - scenarios.length };
}

/** Replays scenarios through the resolver for each target, and checks the bodies. */
export async function simulate(
  input: ScenarioInput | readonly ScenarioInput[],
  options: SimulateOptions = {},
): Promise<Report> {
  const { scenarios, skipped_files } = loadAll([input].flat());
  const plans = scenarios.map((scenario) => ({ scenario, targets: simulatedTargets(scenario, options.targets) }));
  if (!plans.length) throw new InputError('No scenario was given.');
  const recorder = new Recorder(scenarios, options);
  try {
    const batches: Batch[] = [];
    for (const { scenario, targets } of plans) {
      const batch: Batch = { scenario, runs: [] };
      const checkerFor = targetCheckers(scenario, options.bytes);
      const safe = credentialFilter(scenario);
      for (const target of targets) {
        const checker = checkerFor(target);
        for (const capture of passingRequests(scenario, target)) {
          checker.add(capture);
          recorder.add({ ...capture, body: safe(capture.body) });
        }
        await recorder.endRun(checker, !options.targets?.length && target === targets.at(-1));
        batch.runs.push(checker.finish());
      }
      batches.push(batch);
    }
    const report = await conclude(batches, options.failOn, { skipped_files });
    recorder.commit();
    return report;
  } finally {
    recorder.discard();
  }
}
