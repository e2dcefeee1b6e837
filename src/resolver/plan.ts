// Decides how search works and where each hidden tool goes. docs/resolver.md has the tables.
// `wirecheck/resolver` ships this file, so it knows nothing of scenarios or of Node.
import type { SearchMode } from '../wire/search-mode';

/** What a model can do to reveal a tool. */
export interface Profile {
  tool_availability_delta: 'with_definitions' | 'by_reference' | null;
  native_tool_search: boolean;
  lazy_advertisement: boolean;
  /** The API refuses `defer_loading` in a request that has no search tool. */
  deferral_needs_search?: boolean;
}

/**
 * - `deferred`: a deferred entry from the first request.
 * - `lazy`: absent, then a deferred entry appended last.
 * - `history`: absent, then a definition in the history.
 * - `plain`: absent, then a plain entry, which breaks the prefix.
 */
export type Placement = 'deferred' | 'lazy' | 'history' | 'plain';

const KINDS = ['always', 'searchable', 'gated'] as const;

export interface PlannedTool {
  name: string;
  kind: (typeof KINDS)[number];
}

export interface PlanOptions {
  /** `client` is taken where the model has native search. `server` is forced, even if it exposes gated tools. */
  tool_search?: 'auto' | 'client' | 'server';
  /** Replaces the choice for a kind of tool, even if that breaks the prefix. */
  placement?: { searchable?: Exclude<Placement, 'lazy'>; gated?: Placement };
}

export interface Plan {
  search: SearchMode;
  /** Where a hidden tool of each kind goes. */
  placement: { searchable: Placement; gated: Placement };
}

/** The option that the model cannot follow, and why. */
export function impossibleOption(
  profile: Profile,
  options: PlanOptions,
): { path: string[]; reason: string } | undefined {
  const { tool_search, placement = {} } = options;
  if (tool_search === 'server' && !profile.native_tool_search)
    return { path: ['tool_search'], reason: '"server" needs a profile with native_tool_search.' };
  for (const [kind, place] of Object.entries(placement)) {
    const path = ['placement', kind];
    if (place === 'history' && profile.tool_availability_delta !== 'with_definitions')
      return { path, reason: '"history" needs a profile whose tool_availability_delta is "with_definitions".' };
    if ((place === 'deferred' || place === 'lazy') && !profile.native_tool_search)
      return { path, reason: `"${place}" needs a profile with native_tool_search.` };
  }
  if (tool_search === 'server' && (placement.searchable ?? 'deferred') !== 'deferred')
    return { path: ['placement', 'searchable'], reason: 'A search on the server finds only "deferred" tools.' };
  return undefined;
}

/** Unless `options` say otherwise, the plan never lets a search find a gated tool, and keeps the prefix if it can. */
export function plan(profile: Profile, tools: readonly PlannedTool[], options: PlanOptions = {}): Plan {
  const impossible = impossibleOption(profile, options);
  if (impossible) throw new RangeError(impossible.reason);
  // A misspelt "gated" would give a plan whose search finds the tool.
  const stray = tools.find(({ kind }) => !KINDS.includes(kind));
  if (stray) throw new RangeError(`The kind of ${stray.name} must be one of ${KINDS.join(', ')}.`);
  const has = (kind: PlannedTool['kind']): boolean => tools.some((tool) => tool.kind === kind);
  const searches = has('searchable') || options.tool_search === 'server';
  const canDefer = profile.native_tool_search && (searches || !profile.deferral_needs_search);
  const inHistory = profile.tool_availability_delta === 'with_definitions';
  const deferredGate = profile.lazy_advertisement && searches ? 'lazy' : 'deferred';
  const {
    searchable = canDefer ? 'deferred' : inHistory ? 'history' : 'plain',
    gated = inHistory ? 'history' : canDefer ? deferredGate : 'plain',
  } = options.placement ?? {};

  function searchMode(): SearchMode {
    if (!searches) return 'none';
    if (searchable !== 'deferred') return 'local';
    if (options.tool_search === 'server') return 'server';
    const serverWouldFindGated = has('gated') && gated === 'deferred';
    return options.tool_search === 'client' || serverWouldFindGated ? 'client' : 'server';
  }
  return { search: searchMode(), placement: { searchable, gated } };
}
