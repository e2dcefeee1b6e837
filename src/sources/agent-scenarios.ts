// The scenarios that `run` and `scriptedFetch` play.
import { CONVERSATION_NUMBER } from '../agent/script/progress';
import { scenarioError } from '../scenario/references';
import type { Scenario } from '../scenario/scenario';
import { InputError } from '../support/input-error';
import { loadScenario, type ScenarioInput } from './load-scenario';
import type { CheckingOptions, RequestOutputOptions } from './options';
import { loadScenarios } from './scenario-files';

function withOwnMask(scenario: Scenario): Scenario {
  return { ...scenario, masks: [...scenario.masks, CONVERSATION_NUMBER] };
}

/** With no steps, every request is answered in plain text. */
export function noScenario(): Scenario {
  return withOwnMask({ ...loadScenario({}), source: 'agent', locate: () => ({ file: 'agent' }) });
}

function isPlayable({ steps, scripts, command }: Scenario): boolean {
  return steps.length > 0 || scripts.length > 0 || command !== undefined;
}

export function asPlayable(scenario: Scenario): Scenario {
  if (!isPlayable(scenario)) throw scenarioError(scenario, [], 'No steps. Start "steps" with {"user": "…"}.');
  return withOwnMask(scenario);
}

/** In a folder, a scenario with nothing to play or to start is there for another command, and is counted as skipped. */
export function scenariosToRun(
  inputs: ScenarioInput[],
  hasCommand: boolean,
  options: CheckingOptions & RequestOutputOptions,
): { scenarios: Scenario[]; skipped: number } {
  const noCommand = 'Give the command that starts the agent: after "--", or as "command" in a scenario.';
  if (!inputs.length && !hasCommand) throw new InputError(noCommand);
  if (!inputs.length) return { scenarios: [noScenario()], skipped: 0 };
  const found = loadScenarios(inputs, hasCommand ? isPlayable : ({ command }) => command !== undefined, options);
  const unstarted = hasCommand ? undefined : found.scenarios.find(({ command }) => !command);
  if (unstarted) throw new InputError(noCommand, { file: unstarted.source });
  return { ...found, scenarios: found.scenarios.map(asPlayable) };
}
