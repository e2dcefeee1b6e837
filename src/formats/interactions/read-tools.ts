import { asObject, asString, type JsonObject, type MaybeJson } from '../../json/value';
import type { Channel, Part, ReadEvent, ToolEvent } from '../../wire/block';
import { blockList } from '../shared/block-limit';
import { defineEvent, type ToolShape, toolPart } from '../shared/read-definition';
import { tidyWith, unless } from '../shared/tidy';

function shapeOf(entry: JsonObject): ToolShape {
  const name = asString(entry.type === 'function' ? entry.name : (entry.name ?? entry.type)) ?? '';
  const kind = entry.type === 'function' ? 'function' : 'hosted';
  return { name, kind, entry, schema: entry.parameters, schemaPath: '/parameters' };
}

/** The names in an `allowed_tools`, as `tool_choice` and an MCP server's entry have it. */
export function allowedNames(allowedTools: MaybeJson): string[] {
  const names = [allowedTools].flat().flatMap((allowed) => blockList(asObject(allowed).tools));
  return names.flatMap((name) => asString(name) ?? []);
}

/** One event for a tool, or one for each that an MCP server's entry names. What a search returns is loaded. */
export function definitions(entry: JsonObject, path: string, channel: Channel): ReadEvent[] {
  const shape = shapeOf(entry);
  const deferred = entry.defer_loading === true && channel !== 'search_result';
  const define = (name: string): ReadEvent => defineEvent({ ...shape, name }, channel, path, deferred);
  const served = allowedNames(entry.allowed_tools);
  if (served.length) return served.map((name) => ({ ...define(name), group: shape.name }));
  return [{ ...define(shape.name), summarised: deferred && Boolean(entry.short_description) }];
}

export function removals(entry: JsonObject, path: string): ToolEvent[] {
  const served = allowedNames(entry.allowed_tools);
  const names = served.length ? served : [shapeOf(entry).name];
  return names.map((name) => ({ action: 'remove', name, channel: 'added_tools', path }));
}

/** The model never reads a server's address, which may hold a token that rotates. */
export function tidyTool(entry: JsonObject): JsonObject {
  return tidyWith(entry, { url: null, defer_loading: unless(entry.defer_loading, false) });
}

export function readTool(entry: JsonObject): Part {
  const events = definitions(entry, '', 'tools');
  return {
    ...toolPart(defineEvent(shapeOf(entry), 'tools', ''), tidyTool(entry)),
    deferred: entry.defer_loading === true,
    search: entry.type === 'tool_search' ? (entry.execution === 'client' ? 'client' : 'server') : undefined,
    events,
  };
}
