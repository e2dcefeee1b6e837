// A block of settings is for every provider, except for what stands under a provider's name.
import { asObject, isObject, type JsonObject, objectOf } from '../json/value';
import { providerNamed } from '../providers/service-name';
import { scenarioError } from './references';
import type { Path, Scenario } from './scenario';

/** Keys of the body that a scenario fills itself. A setting would replace them, and the checks would prove nothing. */
const MADE_FROM = new Map([
  ['tools', '"tools" and "capabilities"; list a tool that the provider runs as {"native": …}'],
  ['input', '"steps"'],
  ['messages', '"steps"'],
  ['contents', '"steps"'],
]);

/** Like a merge into the body, but a `null` stays, to remove its key from the body later. */
function layer(base: JsonObject, patch: JsonObject): JsonObject {
  const layered = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(patch)) {
    const current = layered.get(key);
    layered.set(key, isObject(value) && isObject(current) ? layer(current, value) : value);
  }
  return objectOf([...layered]);
}

/** Later blocks win, and within a block the provider's own settings do. */
export function settingsFor(provider: string, blocks: JsonObject[]): JsonObject {
  const layers = blocks.flatMap((block) => {
    const entries = Object.entries(block);
    const own = entries.filter(([key]) => providerNamed(key) === provider).map(([, value]) => asObject(value));
    return [objectOf(entries.filter(([key]) => !providerNamed(key))), ...own];
  });
  return layers.reduce(layer, {});
}

function checkBlock(scenario: Scenario, block: JsonObject, path: Path): void {
  for (const [key, value] of Object.entries(block)) {
    const fail = (reason: string): Error => scenarioError(scenario, [...path, key], reason);
    if (MADE_FROM.has(key)) throw fail(`"${key}" is not a setting. It is made from ${MADE_FROM.get(key)}.`);
    if (!providerNamed(key)) continue;
    if (!isObject(value)) throw fail(`"${key}" must be an object: the settings for that provider.`);
    checkBlock(scenario, value, [...path, key]);
  }
}

/** Every block of settings, with its place. */
export function settingsBlocks({ targets, capabilities, steps }: Scenario): [JsonObject, Path][] {
  const at = (block: JsonObject, ...path: Path): [JsonObject, Path][] => [[block, [...path, 'settings']]];
  return [
    ...targets.flatMap(({ settings }, i) => at(settings, 'targets', i)),
    ...capabilities.flatMap(({ settings }, i) => at(settings, 'capabilities', i)),
    ...steps.flatMap((step, i) => {
      if (step.kind === 'switch') return at(step.target.settings, 'steps', i, 'switch');
      return step.kind === 'update' ? at(step.settings, 'steps', i, 'update') : [];
    }),
  ];
}

export function checkSettings(scenario: Scenario): void {
  for (const [block, path] of settingsBlocks(scenario)) checkBlock(scenario, block, path);
}
