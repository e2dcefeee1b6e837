// The causes of `unmatched-name` that a scenario shows by itself, whatever was sent.
import { isObject, type JsonObject } from '../../json/value';
import { intendedProvider } from '../../providers/service-name';
import { type Path, type Scenario, scenarioFor } from '../../scenario/scenario';
import { settingsBlocks, settingsFor } from '../../scenario/settings';
import type { Draft, Finding } from './finding';

const SEVERITIES = {
  tool: 'error',
  target: 'error',
  provider: 'error',
  model: 'warning',
  scenario: 'warning',
  capability: 'warning',
  price: 'warning',
  file: 'warning',
} as const;

export type UnmatchedCause = keyof typeof SEVERITIES;
type Details = Pick<Draft, 'message' | 'fix' | 'location' | 'request'> & { subject: string };

export function unmatched(cause: UnmatchedCause, details: Details): Finding {
  return {
    rule: 'unmatched-name',
    cause,
    severity: SEVERITIES[cause],
    count: 1,
    request: null,
    pointer: '',
    ...details,
  };
}

function emptyCapabilities({ capabilities, locate }: Scenario): Finding[] {
  return capabilities.flatMap(({ id, omitsTools, instructions, settings }, index) =>
    omitsTools && !instructions && !Object.keys(settings).length
      ? unmatched('capability', {
          subject: id,
          message: `The capability ${id} names no tools, so no gate was checked for it.`,
          fix: 'List its tools under "tools", or write "tools": [] if it has none.',
          location: locate(['capabilities', index]),
        })
      : [],
  );
}

const ONLY_A_PATH = /^\.\.?[/\\]\S+$|^[\w./\\-]+\.(md|txt)$/;

function unreadFiles({ instructions, capabilities, steps, locate }: Scenario): Finding[] {
  const texts = [
    { text: instructions, path: [] },
    ...capabilities.map((it, index) => ({ text: it.instructions, path: ['capabilities', index] })),
    ...steps.flatMap((it, index) =>
      it.kind === 'update' ? { text: it.instructions, path: ['steps', index, 'update'] } : [],
    ),
  ];
  return texts.flatMap(({ text = '', path }) =>
    ONLY_A_PATH.test(text)
      ? unmatched('file', {
          subject: 'instructions',
          message: "These instructions are only a file's name, which is sent in place of its text.",
          fix: 'Write {"from": …} around it.',
          location: locate([...path, 'instructions']),
        })
      : [],
  );
}

/** A later change of model shows as a break, but a target's own shows nowhere. */
function replacedModels({ targets, steps, locate }: Scenario): Finding[] {
  const all = new Set([...targets, ...steps.flatMap((step) => (step.kind === 'switch' ? step.target : []))]);
  return [...all].flatMap(({ provider, model, settings, path = [] }) => {
    const { model: sent } = settingsFor(provider, [settings]);
    if (typeof sent !== 'string' || sent === model) return [];
    return unmatched('model', {
      subject: model,
      message: `The settings replace the model ${model} with ${sent}, whose rules and prices then apply.`,
      fix: 'Name the model in the target, and take it out of "settings".',
      location: locate([...path, 'settings']),
    });
  });
}

function misspeltProviders(scenario: Scenario, settings: JsonObject, path: Path): Finding[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    const meant = isObject(value) && intendedProvider(key);
    if (!meant) return [];
    return unmatched('provider', {
      subject: key,
      message: `"${key}" seems to mean the provider ${meant}. As it stands, it is sent to every provider as a setting.`,
      fix: `Write "${meant}".`,
      location: scenario.locate([...path, key]),
    });
  });
}

export function slipsIn(scenario: Scenario): Finding[] {
  return [
    ...replacedModels(scenario),
    ...unreadFiles(scenario),
    ...[undefined, ...scenario.scripts].flatMap((script) => emptyCapabilities(scenarioFor(scenario, script?.name))),
    ...settingsBlocks(scenario).flatMap(([settings, path]) => misspeltProviders(scenario, settings, path)),
  ];
}
