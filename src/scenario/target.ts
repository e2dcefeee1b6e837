import { InputError, type Place } from '../wire/input-error';
import type { JsonObject } from '../wire/json';
import { matchesGlob, suggest } from '../wire/words';
import { type Path, PROVIDERS, type Provider, type Target } from './scenario';
import type { WrittenTarget } from './schema';

export function isProvider(name: string): name is Provider {
  return (PROVIDERS as readonly string[]).includes(name);
}

export function parseTarget(written: WrittenTarget, path?: Path, locate?: (path: Path) => Place): Target {
  const entry = typeof written === 'string' ? { model: written } : written;
  const [prefix = '', ...rest] = entry.model.split(':');
  const provider = prefix.trim().toLowerCase();
  const model = rest.join(':').trim();
  if (!model || !isProvider(provider)) {
    const reason = model
      ? `Unknown provider "${prefix}". ${suggest(provider, PROVIDERS)}`
      : `"${entry.model}" is not a target. Write provider:model, such as openai:gpt-5.6.`;
    throw new InputError(reason, path && locate?.(path));
  }
  return {
    label: entry.name ?? `${provider}:${model}`,
    provider,
    model,
    overrides: entry.profile ?? {},
    settings: (entry.settings ?? {}) as JsonObject,
    path,
  };
}

/** No globs means every target. */
export function coversTarget(globs: string[] | undefined, label: string): boolean {
  return !globs || globs.some((glob) => matchesGlob(label.toLowerCase(), glob.toLowerCase()));
}

/** Each name picks a listed target or adds one. With no names, all that are listed. */
export function pickTargets(targets: Target[], names: readonly string[] = []): Target[] {
  if (!names.length) return targets;
  const picked = names.flatMap((name) => {
    const exact = targets.filter(({ label }) => label === name);
    const matching = exact.length ? exact : targets.filter(({ label }) => coversTarget([name], label));
    if (matching.length) return matching;
    if (name.includes(':') && !name.includes('*')) return parseTarget(name);
    const labels = targets.map(({ label }) => label);
    throw new InputError(`No target "${name}". ${labels.length ? suggest(name, labels) : 'Write provider:model.'}`);
  });
  return [...new Map(picked.map((target) => [target.label, target])).values()];
}
