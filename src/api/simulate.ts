import { type Batch, conclude } from '../checks/conclude';
import type { Report } from '../checks/report';
import { RunChecker } from '../checks/run-checker';
import { disk } from '../files/read';
import { InputError } from '../wire/input-error';
import { PieceStore } from '../wire/pieces';
import { isScenarioName, loadScenario, type ScenarioInput } from './load-scenario';
import type { CheckingOptions, RecordingOptions } from './options';
import { Recorder } from './recorder';
import { passingRequests, simulatedTargets } from './requests';

export interface SimulateOptions extends CheckingOptions, RecordingOptions {
  /** Each picks a listed target, or adds one. */
  targets?: string[];
}

function scenariosIn(input: ScenarioInput): ScenarioInput[] {
  if (typeof input !== 'string' || disk.kind(input) !== 'folder') return [input];
  const found = disk.list(input).filter(isScenarioName);
  if (!found.length) throw new InputError('this folder holds no *.scenario.json file', { file: input });
  return found;
}

/** Replays scenarios through the resolver for each target, and checks the bodies. */
export async function simulate(input: ScenarioInput | ScenarioInput[], options: SimulateOptions = {}): Promise<Report> {
  const scenarios = [...new Set([input].flat().flatMap(scenariosIn))].map((it) => loadScenario(it));
  const plans = scenarios.map((scenario) => ({ scenario, targets: simulatedTargets(scenario, options.targets) }));
  if (!plans.length) throw new InputError('No scenario was given.');
  const recorder = new Recorder(scenarios, options);
  try {
    const batches: Batch[] = [];
    for (const { scenario, targets } of plans) {
      const batch: Batch = { scenario, runs: [] };
      // Targets of one format share most of their blocks.
      const store = new PieceStore();
      for (const target of targets) {
        const checker = new RunChecker({
          source: scenario.source,
          target: target.label,
          store,
          scenario,
          exactBytes: options.bytes,
        });
        for (const capture of passingRequests(scenario, target)) {
          checker.add(capture);
          recorder.add(capture);
        }
        await recorder.endRun(checker, !options.targets?.length && target === targets.at(-1));
        batch.runs.push(checker.finish());
      }
      batches.push(batch);
    }
    const report = await conclude(batches, options.failOn);
    recorder.commit();
    return report;
  } finally {
    recorder.discard();
  }
}
