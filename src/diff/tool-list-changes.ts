// Changes to what lies around the tools: their order, their repeats, and the namespaces and toolsets that hold them.
import { pointerOf, type Spot } from '../check/tools/tool-access';
import { tidy } from '../formats/shared/tidy';
import { asObject, type Json, pointerKeys, stringify, valueAt } from '../json/value';
import { listed } from '../support/text';
import type { Block } from '../wire/block';
import { hideCredentials } from '../wire/credentials';
import { describeEdit } from './edit';
import { masked } from './mask';
import type { Aligned, Difference, TracedRequest } from './trace';

/** What a namespace or toolset says of itself, without its members. */
function groupOf({ carrier, event }: Spot): Json {
  const path = pointerKeys(event.path);
  if (event.group === undefined || path.length < 2) return null;
  const { tools, configs, ...group } = asObject(valueAt(carrier.block.item.piece.value, ...path.slice(0, -2)));
  // An MCP server's entry stands for its members by itself, and what holds it is no group.
  return (group.name ?? group.mcp_server_name ?? '') === event.group ? tidy(hideCredentials(group)) : null;
}

export function groupChange(before: Spot, after: Spot, masks: RegExp[]): Difference[] {
  if (before.carrier.block.key === after.carrier.block.key) return [];
  const [old, fresh] = [masked(groupOf(before), masks), masked(groupOf(after), masks)];
  if (stringify(old) === stringify(fresh)) return [];
  const name = after.event.group ?? before.event.group;
  const message = `The group of tools ${name} changed.`;
  return [
    { kind: 'tool-changed', identity: message, pointer: pointerOf(after), message, ...describeEdit(old, fresh).sides },
  ];
}

interface Listed {
  name: string;
  index: number;
  path: string;
}

function toolsListedIn({ request }: TracedRequest, isExplained: (block: Block) => boolean): Listed[] {
  return request.tools.blocks.flatMap((block, index) =>
    isExplained(block) ? [] : (block.events ?? []).map(({ name, path }) => ({ name, index, path })),
  );
}

function alsoIn(tools: Listed[], others: Listed[]): Listed[] {
  const names = new Set(others.map(({ name }) => name));
  return tools.filter(({ name }) => names.has(name));
}

/** The order and repeats of the tools that both lists hold. */
export function listChange([before, after]: Aligned, isExplained: (block: Block) => boolean): Difference[] {
  const [inBefore, inAfter] = [toolsListedIn(before, isExplained), toolsListedIn(after, isExplained)];
  const [old, fresh] = [alsoIn(inBefore, inAfter), alsoIn(inAfter, inBefore)];
  const at = (fresh.length < old.length ? old : fresh).findIndex((_, i) => old[i]?.name !== fresh[i]?.name);
  if (at < 0) return [];
  const place = fresh.findLast(({ name }) => name === fresh[at]?.name);
  const namesFrom = (tools: Listed[]): string =>
    listed(
      tools.slice(at).map(({ name }) => name),
      8,
    );
  const change = {
    pointer: after.request.tools.pointer(place?.index ?? -1, place?.path),
    before: namesFrom(old),
    after: namesFrom(fresh),
  };
  if (old.length === fresh.length)
    return [
      { ...change, kind: 'tools-reordered', identity: 'order', message: 'The same tools come in another order.' },
    ];
  return fresh.length > old.length
    ? [{ ...change, kind: 'tool-added', identity: 'repeat', message: 'A tool is now listed twice.' }]
    : [{ ...change, kind: 'tool-removed', identity: 'repeat', message: 'A tool is no longer listed twice.' }];
}
