// Decides, for one target, how search works and where each hidden tool goes. docs/resolver.md has the tables.
import type { FormatName } from '../providers/format-names';
import { allTools, scenarioError } from '../scenario/references';
import type { Scenario, Target } from '../scenario/scenario';
import type { SearchMode } from '../wire/search-mode';
import { inexpressibleOverride, type Profile, profileOf } from './profile';

/**
 * - `deferred`: a deferred entry from the first request.
 * - `lazy`: absent, then a deferred entry appended last.
 * - `history`: absent, then a definition in the history.
 * - `plain`: absent, then a plain entry, which breaks the prefix.
 */
export type Placement = 'deferred' | 'lazy' | 'history' | 'plain';

export interface Resolution {
  target: Target;
  format: FormatName;
  profile: Profile;
  search: SearchMode;
  /** Which server-side search to send, where the provider has several. */
  algorithm: 'bm25' | 'regex';
  searchable: Placement;
  gated: Placement;
}

export function resolve(scenario: Scenario, target: Target): Resolution {
  const { format } = target;
  const profile = profileOf(target);
  const hasSearchable = scenario.tools.some((tool) => tool.searchable);
  const hasGated = scenario.capabilities.some(({ tools }) => tools.some((tool) => !tool.native));
  const withDefinitions = profile.tool_availability_delta === 'with_definitions';
  // A gated tool would sit deferred in `tools`, where a server-side search would find it.
  const forcedClient = hasGated && !withDefinitions && !profile.lazy_advertisement;

  let search: SearchMode = 'server';
  if (!hasSearchable) search = 'none';
  else if (!profile.native_tool_search) search = 'local';
  else if (scenario.toolSearch === 'client' || forcedClient) search = 'client';

  // Responses refuses `defer_loading` without a search tool.
  const canDefer = profile.native_tool_search && (format !== 'responses' || hasSearchable);
  const deferredGate = profile.lazy_advertisement && hasSearchable ? 'lazy' : 'deferred';
  const resolution: Resolution = {
    target,
    format,
    profile,
    search,
    algorithm: scenario.toolSearch === 'regex' ? 'regex' : 'bm25',
    searchable: canDefer ? 'deferred' : withDefinitions ? 'history' : 'plain',
    gated: withDefinitions ? 'history' : canDefer ? deferredGate : 'plain',
  };
  checkPlayable(scenario, resolution);
  return resolution;
}

function checkPlayable(scenario: Scenario, { target, format, search }: Resolution): void {
  const { toolSearch } = scenario;
  const override = inexpressibleOverride(target);
  if (override) {
    const reason = `${target.provider} has no way to send ${override[0]}: ${JSON.stringify(override[1])}.`;
    throw scenarioError(scenario, target.path && [...target.path, 'profile', override[0]], reason);
  }
  if (toolSearch === 'bm25' || toolSearch === 'regex') {
    const fail = (reason: string): Error => scenarioError(scenario, ['tool_search'], `"${toolSearch}" ${reason}`);
    if (format !== 'anthropic') throw fail(`is a search of Anthropic's, which ${target.label} lacks. Use "auto".`);
    if (search === 'client') {
      throw fail(
        `runs on the server, where it would find the gated tools of ${target.label}. Use "auto", or set "lazy_advertisement".`,
      );
    }
  }
  const hasTools = allTools(scenario).length + scenario.capabilities.length > 0;
  if (format === 'chat' && target.firstParty && hasTools && target.facts.chatTools === 'unsupported') {
    const reason = `${target.model} takes no function tools on Chat Completions. Use openai:${target.model}.`;
    throw scenarioError(scenario, target.path, reason);
  }
}
