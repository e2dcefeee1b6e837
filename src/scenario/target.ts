import type { JsonObject } from '../json/value';
import { hostAt, PROVIDERS, type Service, serviceNamed, serviceOf } from '../providers';
import { InputError, type Place } from '../support/input-error';
import { listed, matchesGlob, suggest } from '../support/text';
import { safeUrl } from '../wire/credentials';
import type { Path, Target } from './scenario';
import type { WrittenTarget } from './schema';

/** A provider's name, however it was capitalised. */
export function providerNamed(written: string): string | undefined {
  const name = written.trim().toLowerCase();
  return PROVIDERS.includes(name) ? name : undefined;
}

export function unknownProvider(written: string): string {
  return `Unknown provider "${written}". ${suggest(written, PROVIDERS)}`;
}

type TargetEntry = Exclude<WrittenTarget, string>;

function serviceFor({ model: written, format, base_url }: TargetEntry, fail: (reason: string) => Error): Service {
  const [prefix = '', ...rest] = written.split(':');
  const provider = rest.length ? providerNamed(prefix) : undefined;
  // A self-hosted model's own name may hold a colon, as `qwen3:32b` does.
  const model = (provider || !base_url ? rest.join(':') : written).trim();
  if (!model)
    throw fail(
      `"${written}" is not a target. Write provider:model, such as openai:gpt-5.6, or add "format" and "base_url".`,
    );
  // The first test spares an ASCII name the time that a Unicode property takes to compile.
  if (/[^!-~]/.test(model) && /[\s\p{C}]/u.test(model))
    throw fail(`The model ${JSON.stringify(model)} holds a space or an unprintable character.`);
  if (provider) {
    const service = serviceNamed(provider, model, format);
    if (service) return service;
    const formats = Object.keys(serviceNamed(provider, model)?.host.routes ?? {});
    throw fail(`${provider} is not known to take the format "${format}". It takes ${listed(formats)}.`);
  }
  if (!base_url) throw fail(unknownProvider(prefix));
  if (!format) throw fail(`Say which "format" ${model} takes at its "base_url", such as "chat".`);
  return serviceOf(hostAt(base_url), format, model);
}

export function parseTarget(written: WrittenTarget, path?: Path, locate?: (path: Path) => Place): Target {
  const entry: TargetEntry = typeof written === 'string' ? { model: written } : written;
  const service = serviceFor(entry, (reason) => new InputError(reason, path && locate?.(path)));
  return {
    ...service,
    label: entry.name ?? `${service.provider}:${service.model}`,
    baseUrl: entry.base_url ? safeUrl(entry.base_url).replace(/\/*(\?.*)?$/, '') : service.route.baseUrl,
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

/** The one target that a `switch` step names or spells out. */
export function switchTarget(
  targets: Target[],
  written: WrittenTarget,
  path: Path,
  locate: (path: Path) => Place,
): Target {
  if (typeof written !== 'string') return parseTarget(written, path, locate);
  const [target, another] = findTargets(targets, written, path, locate);
  if (another) throw new InputError(`"${written}" matches several targets. Name one.`, locate(path));
  return target as Target;
}
