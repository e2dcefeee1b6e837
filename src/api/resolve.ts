import type { FormatName } from '../providers/format-names';
import type { Placement, Profile } from '../resolver/plan';
import { resolve as resolveTarget } from '../resolver/resolve';
import { loadScenario, type ScenarioInput } from '../sources/load-scenario';
import { simulatedRequests, simulatedTargets } from '../sources/simulated-requests';
import type { SearchMode } from '../wire/search-mode';
import { checkArguments } from './arguments';

export interface ResolvedRequest {
  /** The last step played before it. */
  step: number;
  url: string;
  headers: Record<string, string>;
  /** The exact text. Parsing it may lose key order and number spelling. */
  body: string;
}

export interface ResolvedTarget {
  target: string;
  format: FormatName;
  profile: Profile;
  search: SearchMode;
  /** Where a hidden tool of each kind goes. */
  placement: { searchable: Placement; gated: Placement };
  /** What a correct agent would send, rendered one at a time. */
  requests(): Generator<ResolvedRequest>;
}

/** How each target hides and reveals the scenario's tools. Each of `targets` picks a listed one, or adds one. */
export function resolve(input: ScenarioInput, targets?: readonly string[]): ResolvedTarget[] {
  checkArguments({ targets });
  const scenario = loadScenario(input);
  return simulatedTargets(scenario, targets).map((target) => {
    const { format, profile, search, searchable, gated } = resolveTarget(scenario, target);
    return {
      target: target.label,
      format,
      profile,
      search,
      placement: { searchable, gated },
      *requests() {
        for (const { step, url, headers, body } of simulatedRequests(scenario, target))
          yield { step, url, headers: { ...headers }, body: body.toString() } as ResolvedRequest;
      },
    };
  });
}
