import { type Batch, conclude } from '../check/conclude';
import type { Report } from '../check/report';
import { RequestOutputs } from '../snapshots/request-outputs';
import { isMeantToSimulate, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions, RequestOutputOptions } from '../sources/options';
import { credentialFilter } from '../sources/scenario-credentials';
import { loadScenarios } from '../sources/scenario-files';
import { simulatedTargets, transientRequests } from '../sources/simulated-requests';
import { targetCheckers } from '../sources/target-checkers';
import { InputError } from '../support/input-error';
import { checkArguments } from './arguments';

export interface SimulateOptions extends CheckingOptions, RequestOutputOptions {
  /** Each picks a listed target, or adds one. */
  targets?: readonly string[];
}

/** Replays scenarios through the resolver for each target, and checks the bodies. */
export async function simulate(
  input: ScenarioInput | readonly ScenarioInput[],
  options: SimulateOptions = {},
): Promise<Report> {
  checkArguments(options);
  const { scenarios, skipped: skipped_files } = loadScenarios([input].flat(), isMeantToSimulate, options);
  const plans = scenarios.map((scenario) => ({ scenario, targets: simulatedTargets(scenario, options.targets) }));
  if (!plans.length) throw new InputError('No scenario was given.');
  const kept = new RequestOutputs(scenarios, options);
  try {
    const batches: Batch[] = [];
    for (const { scenario, targets } of plans) {
      const batch: Batch = { scenario, runs: [] };
      const checkerFor = targetCheckers(scenario, options.bytes);
      const safe = credentialFilter(scenario);
      for (const target of targets) {
        const checker = checkerFor(target);
        for (const capture of transientRequests(scenario, target)) {
          checker.add(capture);
          kept.add({ ...capture, body: safe(capture.body) });
        }
        await kept.endRun(checker, !options.targets?.length && target === targets.at(-1));
        batch.runs.push(checker.finish());
      }
      batches.push(batch);
    }
    const report = conclude(batches, options.failOn, { skipped_files });
    kept.commit();
    return report;
  } finally {
    kept.discard();
  }
}
