import type { JsonObject } from '../json/value';
import { InputError, type Place } from '../support/input-error';
import { matchesGlob, suggest } from '../support/text';
import { type Path, PROVIDERS, type Provider, type Target } from './scenario';
import type { WrittenTarget } from './schema';

function isProvider(name: string): name is Provider {
  return (PROVIDERS as readonly string[]).includes(name);
}

/** A provider's name, however it was capitalised. */
export function providerNamed(written: string): Provider | undefined {
  const name = written.trim().toLowerCase();
  return isProvider(name) ? name : undefined;
}

export function unknownProvider(written: string): string {
  return `Unknown provider "${written}". ${suggest(written, PROVIDERS)}`;
}

export function parseTarget(written: WrittenTarget, path?: Path, locate?: (path: Path) => Place): Target {
  const entry = typeof written === 'string' ? { model: written } : written;
  const [prefix = '', ...rest] = entry.model.split(':');
  const provider = providerNamed(prefix);
  const model = rest.join(':').trim();
  const fail = (reason: string): Error => new InputError(reason, path && locate?.(path));
  if (!model) throw fail(`"${entry.model}" is not a target. Write provider:model, such as openai:gpt-5.6.`);
  if (!provider) throw fail(unknownProvider(prefix));
  // The first test spares an ASCII name the time that a Unicode property takes to compile.
  if (/[^!-~]/.test(model) && /[\s\p{C}]/u.test(model))
    throw fail(`The model ${JSON.stringify(model)} holds a space or an unprintable character.`);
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

/** The listed targets that `name` picks, or else the new one that it spells out. */
export function findTargets(targets: Target[], name: string, path?: Path, locate?: (path: Path) => Place): Target[] {
  const exact = targets.filter(({ label }) => label === name);
  const matching = exact.length ? exact : targets.filter(({ label }) => coversTarget([name], label));
  if (matching.length) return matching;
  if (name.includes(':') && !name.includes('*')) return [parseTarget(name, path, locate)];
  const labels = targets.map(({ label }) => label);
  const hint = labels.length ? suggest(name, labels) : 'Write provider:model.';
  throw new InputError(`No target "${name}". ${hint}`, path && locate?.(path));
}

/** Each name picks a listed target or adds one. With no names, all that are listed. */
export function pickTargets(targets: Target[], names: readonly string[] = []): Target[] {
  if (!names.length) return targets;
  const picked = names.flatMap((name) => findTargets(targets, name));
  return [...new Map(picked.map((target) => [target.label, target])).values()];
}
