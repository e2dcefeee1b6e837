import type { JsonObject } from '../json/value';
import { findService } from '../providers/service-name';
import { InputError, type Place } from '../support/input-error';
import { matchesGlob, suggest } from '../support/text';
import { safeUrl } from '../wire/credentials';
import type { Path, Target } from './scenario';
import type { TargetEntry, WrittenTarget } from './schema';

export function parseTarget(written: WrittenTarget, path?: Path, locate?: (path: Path) => Place): Target {
  const entry: TargetEntry = typeof written === 'string' ? { model: written } : written;
  const service = findService(entry, (reason) => new InputError(reason, path && locate?.(path)));
  return {
    ...service,
    label: entry.name ?? `${service.provider}:${service.model}`,
    baseUrl: entry.base_url ? safeUrl(entry.base_url).replace(/\/*(\?.*)?$/, '') : service.route.baseUrl,
    overrides: entry.profile ?? {},
    toolSearch: entry.tool_search,
    placement: entry.placement,
    settings: (entry.settings ?? {}) as JsonObject,
    path,
  };
}

/** No globs means every target. */
export function coversTarget(globs: string[] | undefined, label: string): boolean {
  return !globs || globs.some((glob) => matchesGlob(label.toLowerCase(), glob.toLowerCase()));
}

/** The listed targets that `name` picks, or else the new one that it spells out. */
function findTargets(targets: Target[], name: string, path?: Path, locate?: (path: Path) => Place): Target[] {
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
