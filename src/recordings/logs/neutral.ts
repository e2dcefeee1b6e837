// Tracers log a prompt in forms that no provider takes. Each is written as a Chat Completions body, in which a change
// to the prompt is still a change. Sources: OpenTelemetry's GenAI conventions, the AI SDK's telemetry, OpenLLMetry.
import { tryParseJson } from '../../json/parse';
import {
  asArray,
  asObject,
  isObject,
  type Json,
  type JsonObject,
  type MaybeJson,
  textOf,
  valueAt,
} from '../../json/value';
import type { Loss } from '../../wire/capture';

/** An attribute cannot hold an object, so most exporters write JSON in a string. */
function decoded(attribute: MaybeJson): MaybeJson {
  return typeof attribute === 'string' ? tryParseJson(attribute) : attribute;
}

function markerOf({ providerOptions }: JsonObject): MaybeJson {
  return Object.values(asObject(providerOptions))
    .map((options) => valueAt(options, 'cacheControl') ?? valueAt(options, 'cache_control'))
    .find(Boolean);
}

function toolOf(written: MaybeJson): Json {
  const tool = asObject(decoded(written));
  const { type, name, description, inputSchema, parameters, input_schema, providerOptions, ...rest } = {
    ...tool,
    ...asObject(tool.function),
    function: undefined,
  } as JsonObject;
  const schema = decoded(inputSchema ?? parameters ?? input_schema);
  return {
    type: 'function',
    function: { name, description, parameters: schema, ...rest },
    cache_control: markerOf(tool),
  };
}

function contentPart(part: JsonObject): Json {
  const { providerOptions, ...rest } = part;
  const cache_control = markerOf(part);
  return part.type === 'text'
    ? { type: 'text', text: part.text ?? part.content, cache_control }
    : { ...rest, cache_control };
}

/** Each result is a message of its own, and calls stand beside the content. */
function messagesOf(written: Json): JsonObject[] {
  const message = asObject(written);
  const inner = message.parts ?? message.content;
  const parts = typeof inner === 'string' ? [{ type: 'text', text: inner }] : asArray(inner);
  const results: JsonObject[] = [];
  const calls: Json[] = [];
  const content: Json[] = [];
  for (const part of parts.map(asObject)) {
    const id = part.id ?? part.toolCallId;
    if (part.type === 'tool_call' || part.type === 'tool-call') {
      const call = { name: part.name ?? part.toolName, arguments: textOf(part.arguments ?? part.input ?? part.args) };
      calls.push({ id, type: 'function', function: call });
    } else if (part.type === 'tool_call_response' || part.type === 'tool-result') {
      const result = part.response ?? part.result ?? valueAt(part.output, 'value') ?? part.output;
      results.push({ role: 'tool', tool_call_id: id, content: textOf(result), cache_control: markerOf(part) });
    } else content.push(contentPart(part));
  }
  const own: JsonObject = { role: message.role, content, tool_calls: calls.length ? calls : undefined };
  const messages = content.length || calls.length ? [...results, own] : results;
  const last = messages.at(-1);
  if (last) last.cache_control ??= markerOf(message);
  return messages;
}

/** OpenLLMetry's `PREFIX.0.role`, `PREFIX.0.content`, `PREFIX.1.role` and so on, as a list of objects. */
function numbered(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, JsonObject>();
  for (const [key, value] of Object.entries(attributes)) {
    const [, index, field] = (key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length))) || [];
    if (field) items.set(Number(index), { ...items.get(Number(index)), [field]: value });
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}

function numberedMessage(message: JsonObject): JsonObject {
  const { role, content, tool_call_id } = message;
  const calls = numbered(message, 'tool_calls').map(({ id, ...call }) => ({ id, type: 'function', function: call }));
  return { role, content, tool_call_id, tool_calls: calls.length ? calls : undefined };
}

function systemOf(written: MaybeJson): JsonObject[] {
  const parts = decoded(written);
  return written == null ? [] : messagesOf({ role: 'system', parts: Array.isArray(parts) ? parts : textOf(written) });
}

/** Nothing if the span has no messages. No `body` if they cannot be read, as when an exporter cut them. */
export function neutralRequest(span: JsonObject): { body?: JsonObject; losses: Loss[] } | undefined {
  const written = span['ai.prompt.messages'] ?? span['gen_ai.input.messages'];
  const messages =
    written == null
      ? numbered(span, 'gen_ai.prompt').map(numberedMessage)
      : asArray(decoded(written)).flatMap(messagesOf);
  if (!messages.length) return written == null ? undefined : { losses: [] };
  const definitions = span['ai.prompt.tools'] ?? span['gen_ai.tool.definitions'];
  const listed = definitions == null ? numbered(span, 'llm.request.functions') : asArray(decoded(definitions));
  const losses: Loss[] = 'ai.prompt.messages' in span ? [] : ['markers'];
  const areMissing =
    definitions == null
      ? !listed.length && messages.some(({ tool_calls }) => tool_calls)
      : !Array.isArray(decoded(definitions)) || !listed.map(decoded).every(isObject);
  if (areMissing) losses.push('tools-missing');
  const body = {
    model: span['gen_ai.request.model'] ?? span['ai.model.id'] ?? span['gen_ai.response.model'] ?? '',
    tools: listed.length ? listed.map(toolOf) : undefined,
    messages: [...systemOf(span['gen_ai.system_instructions']), ...messages],
  };
  return { body, losses };
}
