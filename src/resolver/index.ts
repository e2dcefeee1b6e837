// `wirecheck/resolver`: the decision alone, for a framework to embed. It runs wherever JavaScript does.
import { findService, type ServiceName } from '../providers/service-name';
import type { Profile } from './plan';
import { profileOf as profileOfService } from './profile';

export type { SearchMode } from '../wire/search-mode';
export { type Placement, type Plan, type PlannedTool, type PlanOptions, type Profile, plan } from './plan';

/** As in a scenario: `provider:model`, or an object. */
export type ResolverTarget = string | (ServiceName & { profile?: Partial<Profile> });

/** Throws a `RangeError` for a target that names no known provider or format. */
export function profileOf(target: ResolverTarget): Profile {
  const entry = typeof target === 'string' ? { model: target } : target;
  const service = findService(entry, (reason) => new RangeError(reason));
  return profileOfService({ ...service, overrides: entry.profile });
}
