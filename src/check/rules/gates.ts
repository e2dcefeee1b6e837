// What the three gating rules share: which tools a request offers for each capability.

import type { Capability, Scenario, Tool } from '../../scenario/scenario';
import { ensure } from '../../support/collections';
import { matchesGlob } from '../../support/text';
import type { Access, ToolAccess } from '../tools/tool-access';
import { nativeNames, nativeStem } from './native-names';
import type { RequestContext } from './rule';

export type Offered = [name: string, access: Access];

/** The names and globs of its functions. A tool that the provider runs has another name on each provider. */
export function gatedNames({ tools }: Capability): string[] {
  return tools.filter(({ native }) => !native).map(({ name }) => name);
}

/** A tool that the scenario lists as its own is not gated, whatever a capability's glob matches. */
export function isUngated({ tools, loader, searchTool }: Scenario, name: string): boolean {
  return name === loader.name || name === searchTool.name || tools.some((tool) => tool.name === name);
}

/** Conversations share their offers, and every gating rule asks. */
const globMatches = new WeakMap<ToolAccess, Map<Tool, Offered[]>>();

/** What the request holds of a gated tool. Nothing at all if the scenario leaves the tool out on this provider. */
export function offeredAs(tool: Tool, { view: { access }, request, scenario }: RequestContext): Offered[] | undefined {
  if (tool.native) {
    const stems = nativeNames(tool, request.prompt).map(nativeStem);
    const isIt = ([name, { declared }]: Offered): boolean =>
      [name, declared.event.group ?? name].some((it) => stems.includes(nativeStem(it)));
    return stems.length ? [...access].filter(isIt) : undefined;
  }
  const exact = access.get(tool.name);
  if (!tool.name.includes('*')) return exact ? [[tool.name, exact]] : [];
  const isIt = (name: string): boolean => matchesGlob(name, tool.name) && !isUngated(scenario as Scenario, name);
  const byGlob = ensure(globMatches, access, () => new Map());
  return ensure(byGlob, tool, () =>
    [...access.keys()].filter(isIt).map((name): Offered => [name, access.get(name) as Access]),
  );
}

/** Gates bind the agent that a conversation starts with, and not one that takes it over. */
export function capabilitiesOf({ scenario, view }: RequestContext): Capability[] {
  return scenario && !view.handedOff ? scenario.capabilities : [];
}

/** The capabilities that have not loaded yet, each with those of its tools that the request holds. */
export function lockedCapabilities(context: RequestContext): [Capability, Offered[]][] {
  return capabilitiesOf(context)
    .filter(({ id }) => !context.view.everLoaded.has(id))
    .map((capability) => [capability, capability.tools.flatMap((tool) => offeredAs(tool, context) ?? [])]);
}

export function hasServerSearch({ request }: RequestContext): boolean {
  return request.tools.blocks.some(({ search }) => search === 'server');
}
