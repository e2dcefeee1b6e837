// Plans one target of a scenario, and refuses what that target could not be sent.
import type { FormatName } from '../providers/format-names';
import { allTools, scenarioError } from '../scenario/references';
import type { Path, Scenario, Target } from '../scenario/scenario';
import type { SearchMode } from '../wire/search-mode';
import { impossibleOption, type Placement, type PlannedTool, type PlanOptions, type Profile, plan } from './plan';
import { inexpressibleOverride, profileOf } from './profile';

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

function plannedTools({ tools, capabilities }: Scenario): PlannedTool[] {
  const gated = capabilities.flatMap((capability) => capability.tools).filter(({ native }) => !native);
  return [
    ...tools.map(({ name, searchable }): PlannedTool => ({ name, kind: searchable ? 'searchable' : 'always' })),
    ...gated.map(({ name }): PlannedTool => ({ name, kind: 'gated' })),
  ];
}

export function resolve(scenario: Scenario, target: Target): Resolution {
  const { format, provider, label, model, overrides } = target;
  const fail = (path: Path, reason: string): Error =>
    scenarioError(scenario, target.path && [...target.path, ...path], reason);
  const override = inexpressibleOverride(format, overrides);
  if (override)
    throw fail(
      ['profile', override[0]],
      `${provider} has no way to send ${override[0]}: ${JSON.stringify(override[1])}.`,
    );
  const hasTools = allTools(scenario).length + scenario.capabilities.length > 0;
  if (format === 'chat' && target.firstParty && hasTools && target.facts.chatTools === 'unsupported')
    throw fail([], `${model} takes no function tools on Chat Completions. Use openai:${model}.`);

  const profile = profileOf(target);
  const toolSearch = target.toolSearch ?? scenario.toolSearch;
  const namesAlgorithm = toolSearch === 'bm25' || toolSearch === 'regex';
  const options: PlanOptions = { tool_search: namesAlgorithm ? 'auto' : toolSearch, placement: target.placement };
  const impossible = impossibleOption(profile, options);
  if (impossible) throw fail(impossible.path, `${label}: ${impossible.reason}`);
  const { search, placement } = plan(profile, plannedTools(scenario), options);

  if (namesAlgorithm && (format !== 'anthropic' || search === 'client')) {
    const reason =
      format === 'anthropic'
        ? `"${toolSearch}" runs on the server, where it would find the gated tools of ${label}. Use "auto", or set "lazy_advertisement".`
        : `"${toolSearch}" is a search of Anthropic's, which ${label} lacks. Use "auto".`;
    throw target.toolSearch ? fail(['tool_search'], reason) : scenarioError(scenario, ['tool_search'], reason);
  }
  const algorithm = (namesAlgorithm ? toolSearch : scenario.toolSearch) === 'regex' ? 'regex' : 'bm25';
  return { target, format, profile, search, algorithm, ...placement };
}
