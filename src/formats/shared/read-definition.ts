import { asString, type Json, type JsonObject, type MaybeJson } from '../../json/value';
import type { Channel, Part, ReadEvent, ToolDefinition } from '../../wire/block';

/** Where a format keeps the parts of a tool. */
export interface ToolShape {
  name: string;
  kind: ToolDefinition['kind'];
  entry: JsonObject;
  /** The object with `description` and `strict`, if it is not the entry itself. */
  fields?: JsonObject;
  schema: MaybeJson;
  /** From the entry. */
  schemaPath: string;
}

/** `path` leads from the piece to the entry. */
export function defineEvent(shape: ToolShape, channel: Channel, path: string, deferred?: boolean): ReadEvent {
  const { name, kind, entry, fields = entry, schema, schemaPath } = shape;
  return {
    action: 'define',
    name,
    channel: deferred && channel === 'tools' ? 'tools_deferred' : channel,
    path,
    deferred,
    definition: {
      name,
      kind,
      description: asString(fields.description),
      schema: schema ?? undefined,
      schemaPath: path + schemaPath,
      strict: fields.strict === true,
      entry,
    },
  };
}

function contentOf({ kind, name, description, schema }: ToolDefinition): MaybeJson {
  return kind === 'hosted' && !description ? undefined : { name, description, parameters: schema };
}

/** The block for an entry that defines one tool. `value` is the entry, tidied. */
export function toolPart(event: ReadEvent, value: Json): Part {
  const definition = event.definition as ToolDefinition;
  return {
    kind: 'tool',
    role: 'system',
    path: event.path,
    type: definition.kind === 'freeform' ? 'custom' : definition.kind,
    name: event.name,
    deferred: event.deferred,
    strict: definition.strict,
    events: [event],
    value,
    content: contentOf(definition),
  };
}
