import { type JsonObject, stringify } from '../json/value';
import type { Capability, Scenario, Step, Target } from '../scenario/scenario';
import { settingsFor } from '../scenario/settings';
import type { PlannedRequest } from './conversation';
import { type Resolution, resolve } from './resolve';
import { Transcript } from './transcript';

function systemText({ capabilities, loader }: Scenario, instructions: string): string {
  if (!capabilities.length) return instructions;
  const entries = capabilities.map(({ id, description }) => (description ? `- ${id}: ${description}` : `- ${id}`));
  const catalogue = [`Capabilities that ${loader.name} can load:`, ...entries].join('\n');
  return instructions ? `${instructions}\n\n${catalogue}` : catalogue;
}

function needsOf({ steps, capabilities }: Scenario, { searchable, search }: Resolution): PlannedRequest['needs'] {
  const responses = steps.filter((step) => step.kind === 'model');
  return {
    thinking: responses.some(({ thinking }) => thinking),
    additions:
      (search === 'local' && searchable === 'history') ||
      capabilities.some(({ tools }) => tools.length) ||
      responses.some(({ actions }) => actions.some((action) => action.kind === 'call' && action.reveals.length)),
  };
}

/** Equal for two targets that send the same requests. */
function identityOf({
  target: { provider, format, baseUrl, model, settings },
  profile,
  search,
  searchable,
  gated,
}: Resolution): string {
  return stringify([provider, format, baseUrl, model, settings, { ...profile }, search, searchable, gated]);
}

function record(transcript: Transcript, step: Step, playedOn: string): void {
  if (step.kind === 'model') transcript.addModelStep(step, playedOn !== transcript.resolution.target.provider);
  else if (step.kind === 'user') transcript.addUserTurn(step.text, step.attachments);
  else if (step.kind === 'compact') transcript.addUserTurn(step.summary);
  else transcript.endResponse();
}

/** The requests that a correct agent would send for `target`, one at a time. */
export function* replay(scenario: Scenario, target: Target): Generator<PlannedRequest> {
  const { steps } = scenario;
  let transcript = new Transcript(scenario, resolve(scenario, target));
  let needs = needsOf(scenario, transcript.resolution);
  let played: [step: Step, provider: string][] = [];
  let system = systemText(scenario, scenario.instructions);
  /** Updates and loaded capabilities, in the order in which their settings took effect. */
  let configured = new Set<Capability | { settings: JsonObject }>();
  let sentTo = transcript.resolution;
  let compacted = false;
  let lastLength = 0;
  let layered: JsonObject[] = [];
  let settings: JsonObject = {};

  function plan(step: number): PlannedRequest {
    const { resolution, toolList, history } = transcript;
    const blocks = [resolution.target, ...configured]
      .map((source) => source.settings)
      .filter((block) => Object.keys(block).length);
    if (resolution !== sentTo || blocks.length !== layered.length || blocks.some((block, i) => block !== layered[i])) {
      layered = blocks;
      settings = settingsFor(resolution.target.provider, blocks);
    }
    // A switch to the model that is already running excuses no break.
    const switched = resolution !== sentTo && identityOf(resolution) !== identityOf(sentTo);
    const restart = compacted ? 'compact' : switched ? 'switch' : undefined;
    const turnsSent = restart ? undefined : lastLength;
    sentTo = resolution;
    compacted = false;
    lastLength = history.length;
    const tools = toolList.entries;
    return { step, restart, resolution, system, tools, history: history.slice(), turnsSent, settings, needs };
  }

  for (const step of steps) {
    if (step.kind === 'model' && transcript.requestIsDue) yield plan(step.position - 1);
    if (step.kind === 'update') {
      if (step.instructions !== undefined) system = systemText(scenario, step.instructions);
      configured.add(step);
    } else if (step.kind === 'compact') {
      configured = new Set([...configured].filter((source) => !('id' in source)));
      transcript = new Transcript(scenario, transcript.resolution);
      played = [];
      compacted = true;
    } else if (step.kind === 'switch') {
      transcript = new Transcript(scenario, resolve(scenario, step.target));
      needs = needsOf(scenario, transcript.resolution);
      for (const [earlier, provider] of played) record(transcript, earlier, provider);
    }
    const { provider } = transcript.resolution.target;
    played.push([step, provider]);
    record(transcript, step, provider);
    if (step.kind === 'model' && step.actions.some(({ kind }) => kind === 'load'))
      for (const capability of transcript.loaded) configured.add(capability);
  }
  if (transcript.requestIsDue) yield plan(steps.length);
}
