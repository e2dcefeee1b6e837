import {
  asArray,
  asObject,
  asString,
  type Json,
  type JsonObject,
  type MaybeJson,
  pointerSegment,
  valueAt,
} from '../../json/value';
import type { Channel, Marker, Part, ReadEvent, Reading, Role, ToolEvent } from '../../wire/block';
import { defineEvent, type ToolShape, toolPart } from '../shared/read-definition';
import { orWhole, textPart, typeOf, withRoleName } from '../shared/reading';
import { blocksOf, markersOn, plainContent, tidy, tidyWith, unless } from '../shared/tidy';

const ROLES = ['user', 'assistant', 'system'];

function nameOf(tool: JsonObject): string {
  return asString(tool.name ?? tool.mcp_server_name ?? tool.server_name ?? tool.type) ?? '';
}

function shapeOf(entry: JsonObject): ToolShape {
  const kind = (entry.type ?? 'custom') === 'custom' ? 'function' : 'hosted';
  return { name: nameOf(entry), kind, entry, schema: entry.input_schema, schemaPath: '/input_schema' };
}

const defersByDefault = (tool: JsonObject): boolean =>
  (tool.defer_loading ?? asObject(tool.default_config).defer_loading) === true;

/** One event for a tool, or one for each tool that an MCP toolset names. */
function definitionEvents(tool: JsonObject, path: string, channel: Channel): ReadEvent[] {
  const shape = shapeOf(tool);
  const deferred = defersByDefault(tool);
  if (!tool.configs) return [defineEvent(shape, channel, path, deferred)];
  const members = Object.entries(asObject(tool.configs)).flatMap(([name, config]): ReadEvent | [] => {
    const entry = asObject(config);
    const { enabled = valueAt(tool, 'default_config', 'enabled'), defer_loading } = entry;
    const at = `${path}/configs${pointerSegment(name)}`;
    const event = defineEvent({ ...shape, name, entry }, channel, at, (defer_loading ?? deferred) === true);
    return enabled === false ? [] : { ...event, group: shape.name };
  });
  return members.length ? members : [defineEvent(shape, channel, path, deferred)];
}

export function readTool(value: Json): Reading {
  const tool = asObject(value);
  const type = asString(unless(tool.type, 'custom'));
  const events = definitionEvents(tool, '', 'tools');
  const deferred = defersByDefault(tool) && events.every((event) => event.deferred);
  const tidied = tidyWith(tool, {
    type,
    strict: unless(tool.strict, false),
    defer_loading: unless(tool.defer_loading, false),
  });
  const part = Object.assign(toolPart(defineEvent(shapeOf(tool), 'tools', '', deferred), tidied), {
    type: type ?? 'function',
    unread: deferred,
    search: type?.startsWith('tool_search_tool') ? 'server' : undefined,
    events,
  } satisfies Partial<Part>);
  return { parts: [part], markers: markersOn(tool, '', 1) };
}

function changeEvents(change: JsonObject, path: string): ReadEvent[] {
  const tool = asObject(change.tool);
  if (tool.type === 'tool_definition') {
    const events = definitionEvents(asObject(tool.definition), `${path}/tool/definition`, 'tool_addition');
    return events.map((event) => ({ ...event, path }));
  }
  // An MCP server's tool need not be named anywhere before this.
  const adds = tool.type === 'mcp_tool_reference' ? 'define' : 'enable';
  const action = change.type === 'tool_removal' ? 'remove' : adds;
  return [{ action, name: nameOf(tool), channel: 'tool_addition', path, group: asString(tool.server_name) }];
}

function referenceEvents(content: MaybeJson, path: string): ToolEvent[] | undefined {
  if (!Array.isArray(content) || !content.some((block) => asObject(block).tool_name)) return undefined;
  const events = content.flatMap((block, index): ToolEvent | [] => {
    const name = asString(valueAt(block, 'tool_name'));
    return name ? { action: 'enable', name, channel: 'search_result', path: `${path}/${index}` } : [];
  });
  return events.length ? events : undefined;
}

function isCitable(block: JsonObject): boolean {
  return valueAt(block, 'citations', 'enabled') === true;
}

function readResult(block: JsonObject, role: Role, path: string): Part {
  const content = blocksOf(block.content);
  return {
    kind: 'result',
    role,
    path,
    type: 'tool_result',
    callId: asString(block.tool_use_id),
    serverSide: asString(block.tool_use_id)?.startsWith('srvtoolu_'),
    async: block.status === 'running',
    failed: block.is_error === true,
    hasImage: content.some(({ type }) => type === 'image'),
    citable: content.some(isCitable),
    events: referenceEvents(block.content, `${path}/content`),
    value: tidyWith(block, { content: content.length ? content : null, is_error: unless(block.is_error, false) }),
    content: plainContent(block.content),
  };
}

function readBlock(block: JsonObject, role: Role, path: string): Part {
  const type = typeOf(block) ?? '';
  if (type === 'text' && !asArray(block.citations).length) return textPart(block.text, role, path);
  if (type === 'tool_result') return readResult(block, role, path);
  const caller = typeOf(block.caller) === 'direct' ? null : block.caller;
  // The server takes a fallback's `trigger` back, and ignores it.
  const value = tidyWith(block, { caller, trigger: type === 'fallback' ? null : block.trigger });
  if (type.endsWith('tool_use')) {
    return {
      kind: 'call',
      role,
      path,
      type,
      value,
      name: asString(block.name),
      callId: asString(block.id),
      serverSide: type !== 'tool_use',
      content: block.input,
    };
  }
  const base = { role, path, type, value };
  if (type.endsWith('tool_result')) {
    const events = referenceEvents(valueAt(block, 'content', 'tool_references'), `${path}/content/tool_references`);
    return { ...base, kind: 'result', callId: asString(block.tool_use_id), serverSide: true, events };
  }
  if (type === 'tool_addition' || type === 'tool_removal')
    return { kind: 'tool-change', role, path, type, value, events: changeEvents(block, path) };
  if (type === 'compaction' && block.tool_changes) {
    const events = asArray(block.tool_changes).flatMap((change, i) =>
      changeEvents(asObject(change), `${path}/tool_changes/${i}`),
    );
    return { ...base, kind: 'other', events };
  }
  if (type.endsWith('thinking'))
    return {
      ...base,
      kind: 'thinking',
      itemId: asString(block.signature),
      textOmitted: block.thinking === '',
      content: block.thinking,
    };
  const kind = type === 'text' ? 'text' : type === 'image' || type === 'document' ? 'media' : 'other';
  return { ...base, kind, hasImage: type === 'image', citable: isCitable(block), content: block.text };
}

export function readMessage(value: Json): Reading {
  const message = asObject(value);
  const { content, clear_at, output_config } = message;
  const role = message.role === 'assistant' ? 'model' : message.role === 'system' ? 'system' : 'user';
  const shorthand = typeof content === 'string';
  const parts: Part[] = [];
  const markers: Marker[] = [];
  blocksOf(content).forEach((block, index) => {
    const path = shorthand ? '/content' : `/content/${index}`;
    parts.push(readBlock(block, role, path));
    markersOn(block, path, index + 1, markers);
    if (block.tool) markersOn(asObject(asObject(block.tool).definition), `${path}/tool/definition`, index + 1, markers);
  });
  if (clear_at) parts.push({ kind: 'other', role, path: '/clear_at', type: 'clear_at', value: { clear_at } });
  if (output_config)
    parts.push({ kind: 'other', role, path: '/output_config', type: 'output_config', value: tidy({ output_config }) });
  return withRoleName(orWhole({ parts, markers, shorthand }, message, role), message.role, ROLES);
}

export function readSystemBlock(value: Json): Reading {
  const [block] = blocksOf(value);
  // An empty text is the same as none.
  if (!block || (block.type === 'text' && !block.text)) return { parts: [] };
  return {
    parts: [
      block.type === 'text'
        ? textPart(block.text, 'system', '')
        : { ...textPart(block.text, 'system', ''), value: tidy(block) },
    ],
    markers: markersOn(block, '', 1),
    shorthand: typeof value === 'string',
  };
}
