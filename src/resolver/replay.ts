import type { Provider, Scenario, Step, Target } from '../scenario/scenario';
import { isProvider } from '../scenario/target';
import type { Restart } from '../wire/capture';
import { asObject, type JsonObject, merge, objectOf } from '../wire/json';
import type { PlannedRequest } from './conversation';
import { resolve } from './resolve';
import { Transcript } from './transcript';

function systemText({ capabilities, loader }: Scenario, instructions: string): string {
  if (!capabilities.length) return instructions;
  const entries = capabilities.map(({ id, description }) => (description ? `- ${id}: ${description}` : `- ${id}`));
  const catalogue = [`Capabilities that ${loader.name} can load:`, ...entries].join('\n');
  return instructions ? `${instructions}\n\n${catalogue}` : catalogue;
}

/** Keeps `null`s, which later remove a key from the body. */
function layer(base: JsonObject, patch: JsonObject): JsonObject {
  const removals = Object.entries(patch).filter(([, value]) => value === null);
  return objectOf([...Object.entries(merge(base, patch)), ...removals]);
}

function settingsFor(provider: Provider, layers: JsonObject[]): JsonObject {
  const shared = (settings: JsonObject): JsonObject =>
    objectOf(Object.entries(settings).filter(([key]) => !isProvider(key)));
  return layers.flatMap((settings) => [shared(settings), asObject(settings[provider])]).reduce(layer, {});
}

function record(transcript: Transcript, step: Step, playedOn: Provider): void {
  if (step.kind === 'model') transcript.addModelStep(step, playedOn !== transcript.resolution.target.provider);
  else if (step.kind === 'user') transcript.addUserText(step.text);
  else if (step.kind === 'compact') transcript.addUserText(step.summary);
}

/** The requests that a correct agent would send for `target`, one at a time. */
export function* replay(scenario: Scenario, target: Target): Generator<PlannedRequest> {
  const { steps } = scenario;
  const reveals = steps.some(
    (step) => step.kind === 'model' && step.actions.some((it) => it.kind === 'call' && it.reveals.length),
  );
  const needs = {
    thinking: steps.some((step) => step.kind === 'model' && step.thinking),
    additions: reveals || scenario.capabilities.some(({ tools }) => tools.length),
  };
  const updates: JsonObject[] = [];
  let transcript = new Transcript(scenario, resolve(scenario, target));
  let played: [Step, Provider][] = [];
  let system = systemText(scenario, scenario.instructions);
  let restart: Restart | undefined;

  function plan(step: number): PlannedRequest {
    const { resolution, shelf, history, loaded } = transcript;
    const layers = [resolution.target.settings, ...updates, ...[...loaded].map((capability) => capability.settings)];
    const settings = settingsFor(resolution.target.provider, layers);
    const planned = { step, restart, resolution, system, tools: shelf.entries, history: [...history], settings, needs };
    restart = undefined;
    return planned;
  }

  for (const step of steps) {
    if (step.kind === 'model' && transcript.requestIsDue) yield plan(step.position - 1);
    if (step.kind === 'update') {
      if (step.instructions !== undefined) system = systemText(scenario, step.instructions);
      updates.push(step.settings);
    } else if (step.kind === 'compact') {
      transcript = new Transcript(scenario, transcript.resolution);
      played = [];
      restart = 'compact';
    } else if (step.kind === 'switch') {
      transcript = new Transcript(scenario, resolve(scenario, step.target));
      for (const [earlier, provider] of played) record(transcript, earlier, provider);
      restart ??= 'switch';
    }
    const { provider } = transcript.resolution.target;
    played.push([step, provider]);
    record(transcript, step, provider);
  }
  if (transcript.requestIsDue) yield plan(steps.length);
}
