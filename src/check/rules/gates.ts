// What the three gating rules share: which tools a request offers for each capability.

import type { Capability, Scenario } from '../../scenario/scenario';
import { matchesGlob } from '../../support/text';
import type { Access, ToolAccess } from '../tools/tool-access';
import type { RequestContext } from './rule';

export type Offered = [name: string, access: Access];

export function gatedNames({ tools }: Capability): string[] {
  return tools.filter(({ native }) => !native).map(({ name }) => name);
}

/** A tool that the scenario lists as its own is not gated, whatever a capability's glob matches. */
export function isUngated({ tools, loader, searchTool }: Scenario, name: string): boolean {
  return name === loader.name || name === searchTool.name || tools.some((tool) => tool.name === name);
}

export function offeredAs(pattern: string, access: ToolAccess, scenario: Scenario): Offered[] {
  const exact = access.get(pattern);
  if (!pattern.includes('*')) return exact ? [[pattern, exact]] : [];
  return [...access].filter(([name]) => matchesGlob(name, pattern) && !isUngated(scenario, name));
}

/** The capabilities that have not loaded yet, each with those of its tools that the request holds. */
export function lockedCapabilities({ scenario, view }: RequestContext): [Capability, Offered[]][] {
  const locked = scenario?.capabilities.filter(({ id }) => !view.everLoaded.has(id)) ?? [];
  return locked.map((capability) => [
    capability,
    gatedNames(capability).flatMap((name) => offeredAs(name, view.access, scenario as Scenario)),
  ]);
}

export function hasServerSearch({ request }: RequestContext): boolean {
  return request.tools.blocks.some(({ search }) => search === 'server');
}

export const OBSCURED = 'The server holds history that was not recorded, so the load may be out of sight.';
