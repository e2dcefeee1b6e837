import { RenderError } from '../formats/shared/rendering';
import { RequestWriter } from '../formats/write-request';
import { replay } from '../resolver/replay';
import { checkSelfContained, scenarioError } from '../scenario/references';
import type { Scenario, Target } from '../scenario/scenario';
import { checkScript } from '../scenario/script';
import { pickTargets } from '../scenario/target';
import { LIMITS, MIB } from '../support/limits';
import type { Capture } from '../wire/capture';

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

/** The exact requests for one target, one at a time. Each body is a view that the next request overwrites. */
export function* transientRequests(scenario: Scenario, target: Target): Generator<Capture> {
  const writer = new RequestWriter();
  try {
    for (const planned of replay(scenario, target)) {
      const capture = writer.write(planned);
      // A repeated search result can make a body far larger than its scenario.
      if (capture.body.length > LIMITS.entryBytes) {
        const reason = `The request after this step is larger than the limit of ${LIMITS.entryBytes / MIB} MiB.`;
        throw scenarioError(scenario, ['steps', planned.step - 1], reason);
      }
      yield Object.assign(capture, { source: scenario.source, target: target.label });
    }
  } catch (error) {
    throw error instanceof RenderError ? scenarioError(scenario, error.path, error.reason) : error;
  }
}

/** The same, with bodies that can be kept. */
export function* simulatedRequests(scenario: Scenario, target: Target): Generator<Capture> {
  for (const capture of transientRequests(scenario, target)) yield { ...capture, body: Buffer.from(capture.body) };
}
