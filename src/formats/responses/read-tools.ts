import { asArray, asObject, asString, type Json, type JsonObject, type MaybeJson, valueAt } from '../../json/value';
import type { Channel, Reading, ToolEvent } from '../../wire/block';
import { toolContent, typeOf } from '../shared/reading';
import { tidyWith, unless } from '../shared/tidy';

function nameOf(tool: JsonObject): string {
  return asString(tool.name ?? tool.server_label ?? tool.type) ?? '';
}

/** One event for a tool, or one for each that a namespace or MCP entry names. Only in `tools` can it be deferred. */
export function definitions(entry: MaybeJson, path: string, channel: Channel, group?: string): ToolEvent[] {
  const tool = asObject(entry);
  if (tool.type === 'namespace') {
    return asArray(tool.tools).flatMap((member, i) => definitions(member, `${path}/tools/${i}`, channel, nameOf(tool)));
  }
  const deferred = channel === 'tools' && tool.defer_loading === true;
  const event = { action: 'define', channel: deferred ? 'tools_deferred' : channel, path, deferred } as const;
  const served = asArray(valueAt(tool.allowed_tools, 'tool_names') ?? tool.allowed_tools).flatMap(
    (name) => asString(name) ?? [],
  );
  return served.length
    ? served.map((name) => ({ ...event, name, group: nameOf(tool) }))
    : [{ ...event, name: nameOf(tool), group }];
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
    asArray(changes[key]).flatMap((entry, i) => {
      const { definition, reference: named } = asObject(entry);
      const path = `/tools/${key}/${i}`;
      return definition
        ? definitions(definition, `${path}/definition`, 'configuration_update')
        : reference('enable', named, path);
    });
  const cleared: ToolEvent[] = changes.replace
    ? [{ action: 'clear', name: '', channel: 'configuration_update', path: '/tools/replace' }]
    : [];
  const removed = asArray(changes.remove).map((entry, i) => reference('remove', entry, `/tools/remove/${i}`));
  return [...cleared, ...added('replace'), ...removed, ...added('add')];
}

export function readTool(value: Json): Reading {
  const tool = asObject(value);
  const type = typeOf(tool);
  const events = definitions(tool, '', 'tools');
  const own = type === 'function' || type === 'custom' || type === 'namespace';
  return {
    parts: [
      {
        kind: 'tool',
        role: 'system',
        path: '',
        type: own ? type : 'hosted',
        name: nameOf(tool),
        deferred: events.some((event) => event.deferred),
        search: type === 'tool_search' ? (tool.execution === 'client' ? 'client' : 'server') : undefined,
        events,
        // The model never reads a server's address, which may hold a token that rotates.
        value: tidyWith(tool, { server_url: null, defer_loading: unless(tool.defer_loading, false) }),
        content: type === 'function' ? toolContent(tool.name, tool.description, tool.parameters) : undefined,
      },
    ],
  };
}
