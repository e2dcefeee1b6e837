import { asArray, asObject, asString, type JsonObject, type MaybeJson, valueAt } from '../../json/value';
import type { Channel, Part, ReadEvent, ToolEvent } from '../../wire/block';
import { blockList } from '../shared/block-limit';
import { defineEvent, type ToolShape, toolPart } from '../shared/read-definition';
import { tidyWith, unless } from '../shared/tidy';

function nameOf(tool: JsonObject): string {
  return asString(tool.name ?? tool.server_label ?? tool.type) ?? '';
}

function shapeOf(entry: JsonObject): ToolShape {
  const kind = entry.type === 'function' ? 'function' : entry.type === 'custom' ? 'freeform' : 'hosted';
  return { name: nameOf(entry), kind, entry, schema: entry.parameters, schemaPath: '/parameters' };
}

/** One event for a tool, or one for each that a namespace or MCP entry names. Only in `tools` can it be deferred. */
export function definitions(entry: MaybeJson, path: string, channel: Channel, group?: string): ReadEvent[] {
  const tool = asObject(entry);
  const shape = shapeOf(tool);
  if (tool.type === 'namespace')
    return blockList(tool.tools).flatMap((member, i) => definitions(member, `${path}/tools/${i}`, channel, shape.name));
  const deferred = channel === 'tools' && tool.defer_loading === true;
  const served = asArray(valueAt(tool.allowed_tools, 'tool_names') ?? tool.allowed_tools).flatMap(
    (name) => asString(name) ?? [],
  );
  return served.length
    ? served.map((name) => ({ ...defineEvent({ ...shape, name }, channel, path, deferred), group: shape.name }))
    : [Object.assign(defineEvent(shape, channel, path, deferred), { group })];
}

function reference(action: 'enable' | 'remove', entry: MaybeJson, path: string): ToolEvent {
  const target = asObject(entry);
  const group = target.name ? asString(target.server_label) : undefined;
  // An MCP server's tool need not be named anywhere before this.
  return {
    action: group && action === 'enable' ? 'define' : action,
    name: nameOf(target),
    channel: 'configuration_update',
    path,
    group,
  };
}

export function configurationEvents(item: JsonObject): ToolEvent[] {
  const changes = asObject(item.tools);
  const added = (key: string): ToolEvent[] =>
    blockList(changes[key]).flatMap((entry, i) => {
      const { definition, reference: named } = asObject(entry);
      const path = `/tools/${key}/${i}`;
      return definition
        ? definitions(definition, `${path}/definition`, 'configuration_update')
        : reference('enable', named, path);
    });
  const cleared: ToolEvent[] = changes.replace
    ? [{ action: 'clear', name: '', channel: 'configuration_update', path: '/tools/replace' }]
    : [];
  const removed = blockList(changes.remove).map((entry, i) => reference('remove', entry, `/tools/remove/${i}`));
  return [...cleared, ...added('replace'), ...removed, ...added('add')];
}

/** One entry of `tools`, or of an `additional_tools` item that stands in for them. */
export function readToolEntry(tool: JsonObject, path: string, channel: Channel): Part {
  const events = definitions(tool, path, channel);
  // The model never reads a server's address, which may hold a token that rotates.
  const tidied = tidyWith(tool, { server_url: null, defer_loading: unless(tool.defer_loading, false) });
  const part = toolPart(defineEvent(shapeOf(tool), channel, path), tidied);
  return Object.assign(part, {
    type: tool.type === 'namespace' ? 'namespace' : part.type,
    deferred: events.some((event) => event.deferred),
    search: tool.type === 'tool_search' ? (tool.execution === 'client' ? 'client' : 'server') : undefined,
    events,
  } satisfies Partial<Part>);
}
