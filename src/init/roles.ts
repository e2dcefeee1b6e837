// Guesses which of a conversation's tools load a capability, search, are gated or are searchable.

import { asString } from '../json/value';
import { ensure } from '../support/collections';
import type { Block } from '../wire/block';
import type { SeenTool } from './observed';
import type { SeenCall } from './turns';

const LOADER_NAME = /^(load|enable|unlock|activate)[_-]?(capabilit|skill|tool)/i;
const SEARCH_NAME = /^(search|find)[_-]?tools?$|^tool[_-]?search/i;

export interface Roles {
  loader?: { name: string; argument: string };
  /** The name of a search that is one of the agent's own functions. */
  searchFunction?: string;
  /** The gated tools of each capability that was loaded. */
  capabilities: Map<string, SeenTool[]>;
  /** The other tools, without the loader and the search function. The hidden ones are searchable. */
  tools: Map<string, SeenTool>;
  /** The names of the searchable tools that each call revealed. */
  revealed: Map<SeenCall, string[]>;
}

export const isSearch = ({ name }: { name: string }): boolean => SEARCH_NAME.test(name);

export function capabilityIn({ name, args }: SeenCall, { loader }: Pick<Roles, 'loader'>): string | undefined {
  return (name === loader?.name && asString([args[loader.argument]].flat()[0])) || undefined;
}

function loaderAmong(calls: SeenCall[]): Roles['loader'] {
  const call = calls.find(({ name }) => LOADER_NAME.test(name));
  const [argument] = Object.entries(call?.args ?? {}).find(([, value]) => asString([value].flat()[0])) ?? [];
  return call && argument ? { name: call.name, argument } : undefined;
}

function answers({ callId, name }: Block, { result }: SeenCall): boolean {
  return result !== undefined && (callId ? result.callId === callId : result.name === name);
}

export function rolesIn(seen: Map<string, SeenTool>, calls: SeenCall[]): Roles {
  const loader = loaderAmong(calls);
  const ids = calls.flatMap((call) => capabilityIn(call, { loader }) ?? []);
  const roles: Roles = {
    loader,
    capabilities: new Map(ids.map((id) => [id, []])),
    tools: new Map(),
    revealed: new Map(),
  };
  for (const tool of seen.values()) {
    if (tool.name === loader?.name) continue;
    const causes = calls.filter((call) => tool.after?.some((result) => answers(result, call)));
    const [id] = causes.flatMap((call) => capabilityIn(call, roles) ?? []);
    if (id !== undefined) roles.capabilities.get(id)?.push(tool);
    else roles.tools.set(tool.name, isSearch(tool) ? { ...tool, hidden: false } : tool);
    const finder = calls.find(({ result }) => result?.events?.some(({ name }) => name === tool.name));
    const cause = finder ?? causes.find(isSearch) ?? causes[0];
    if (id === undefined && tool.hidden && cause) ensure(roles.revealed, cause, () => []).push(tool.name);
  }
  // With nothing to find, a search function is a tool like any other.
  const others = [...roles.tools.values()];
  if (others.some(({ hidden }) => hidden)) roles.searchFunction = others.find(isSearch)?.name;
  roles.tools.delete(roles.searchFunction ?? '');
  return roles;
}
