// The scenarios that `run` and `scriptedFetch` play.
import { scenarioError } from '../scenario/references';
import type { Scenario } from '../scenario/scenario';
import { InputError } from '../support/input-error';
import { loadScenario, type ScenarioInput } from './load-scenario';
import { loadScenarios } from './scenario-files';

/** With no steps, every request is answered in plain text. */
export function noScenario(): Scenario {
  return { ...loadScenario({}), source: 'agent', locate: () => ({ file: 'agent' }) };
}

function isPlayable({ steps, scripts, command }: Scenario): boolean {
  return steps.length > 0 || scripts.length > 0 || command !== undefined;
}

export function checkPlayable(scenario: Scenario): Scenario {
  if (!isPlayable(scenario)) throw scenarioError(scenario, [], 'No steps. Start "steps" with {"user": "…"}.');
  return scenario;
}

/** In a folder, a scenario with nothing to play or to start is there for another command, and is counted as skipped. */
export function scenariosToRun(
  inputs: ScenarioInput[],
  hasCommand: boolean,
): { scenarios: Scenario[]; skipped: number } {
  const noCommand = 'Give the command that starts the agent: after "--", or as "command" in a scenario.';
  if (!inputs.length && !hasCommand) throw new InputError(noCommand);
  if (!inputs.length) return { scenarios: [noScenario()], skipped: 0 };
  const found = loadScenarios(inputs, (scenario) =>
    hasCommand ? isPlayable(scenario) : scenario.command !== undefined,
  );
  for (const scenario of found.scenarios) {
    if (!hasCommand && !scenario.command) throw new InputError(noCommand, { file: scenario.source });
    checkPlayable(scenario);
  }
  return found;
}
