import { RequestWriter } from '../formats/write-request';
import { replay } from '../resolver/replay';
import { checkSelfContained, scenarioError } from '../scenario/references';
import type { Scenario, Target } from '../scenario/scenario';
import { checkScript } from '../scenario/script';
import { pickTargets } from '../scenario/target';
import type { Capture } from '../wire/capture';
import { InputError } from '../wire/input-error';

/** The targets to simulate, once the scenario is known to be complete enough for it. */
export function simulatedTargets(scenario: Scenario, names?: readonly string[]): Target[] {
  const targets = pickTargets(scenario.targets, names);
  checkSelfContained(
    scenario,
    targets.map(({ label }) => label),
  );
  checkScript(scenario, 'scenario');
  return targets;
}

/** The exact requests for one target, one at a time. */
export function* simulatedRequests(scenario: Scenario, target: Target): Generator<Capture> {
  const writer = new RequestWriter();
  try {
    for (const planned of replay(scenario, target)) {
      yield Object.assign(writer.write(planned), { source: scenario.source, target: target.label });
    }
  } catch (error) {
    throw error instanceof InputError && !error.place ? scenarioError(scenario, target.path, error.reason) : error;
  }
}
