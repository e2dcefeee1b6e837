import { asArray, asObject, asString, type Json, type JsonObject } from '../../json/value';
import { itemReader, type Part, type Reading, type Role } from '../../wire/block';
import type { Body } from '../../wire/body';
import { historySection, sharedSection } from '../../wire/known-sections';
import type { Prompt } from '../../wire/prompt';
import { sliceOf } from '../../wire/section';
import type { Endpoint } from '../format';
import { blockList } from '../shared/block-limit';
import { settingsReader } from '../shared/fields';
import { allowedTools, openAiCache, readContent, resultContent, roleOf, USUAL_ROLES } from '../shared/openai';
import { destinationOf, promptOf } from '../shared/prompt';
import { defineEvent, type ToolShape, toolPart } from '../shared/read-definition';
import { openingLength, orWhole, stretchOf, withRoleName } from '../shared/reading';
import { markersOn, plainContent, tidy, unless } from '../shared/tidy';
import { FIELDS } from './fields';

const REASONING_KEYS = ['reasoning_content', 'reasoning', 'reasoning_details', 'thinking_blocks'];

/** The part of a tool or call that has its name. The older `functions` list has no wrapper. */
function innerOf(entry: JsonObject): JsonObject {
  return asObject(entry.function ?? entry.custom ?? entry);
}

function nameOf(entry: JsonObject): string {
  return asString(innerOf(entry).name ?? entry.type) ?? '';
}

function shapeOf(entry: JsonObject): ToolShape {
  const fields = innerOf(entry);
  const type = entry.type ?? 'function';
  const kind = type === 'function' ? type : type === 'custom' ? 'freeform' : 'hosted';
  const schemaPath = entry.function ? '/function/parameters' : '/parameters';
  return { name: nameOf(entry), kind, entry, fields, schema: fields.parameters, schemaPath };
}

function tidyTool(entry: JsonObject): Json {
  const inner = innerOf(entry);
  return tidy(entry.function ? { ...entry, function: { ...inner, strict: unless(inner.strict, false) } } : entry);
}

function readTool(value: Json): Reading {
  const entry = asObject(value);
  return {
    parts: [toolPart(defineEvent(shapeOf(entry), 'tools', ''), tidyTool(entry))],
    markers: markersOn(entry, '', 1),
  };
}

function readCall(call: JsonObject, role: Role, path: string): Part {
  const content = innerOf(call).arguments ?? innerOf(call).input;
  const value = tidy({ ...call, index: null, type: unless(call.type, 'function') });
  return { kind: 'call', role, path, name: nameOf(call), callId: asString(call.id), value, content };
}

function readResult(message: JsonObject): Reading {
  const { content, tool_call_id, name } = message;
  // Beside a call id, `name` is optional, and clients keep or drop it as they please. A function message has no id.
  const answers =
    message.role === 'tool' && tool_call_id ? { tool_call_id } : { role: message.role, name, tool_call_id };
  const value = tidy({ ...answers, content: resultContent(content) });
  return {
    parts: [
      {
        kind: 'result',
        role: 'user',
        path: '',
        name: asString(name),
        callId: asString(tool_call_id),
        value,
        content: plainContent(content),
      },
    ],
    markers: markersOn(message, '', 1),
    shorthand: typeof content === 'string',
  };
}

function readMessage(value: Json): Reading {
  const message = asObject(value);
  if (message.role === 'tool' || message.role === 'function') return readResult(message);
  const role = roleOf(message.role);
  const field = (kind: Part['kind'], key: string): Part => ({
    kind,
    role,
    path: `/${key}`,
    value: tidy({ [key]: message[key] }),
  });
  const isSet = (key: string): boolean =>
    Boolean(message[key]) && (!Array.isArray(message[key]) || asArray(message[key]).length > 0);

  const before = [
    ...REASONING_KEYS.filter(isSet).map((key) => field('thinking', key)),
    ...['name', 'refusal', 'audio'].filter(isSet).map((key) => field('other', key)),
  ];
  const content = readContent(message.content === '' && message.tool_calls ? null : message.content, role);
  const parts = [
    ...before,
    ...content.parts,
    ...blockList(message.tool_calls).map((call, i) => ({
      ...readCall(asObject(call), role, `/tool_calls/${i}`),
      // An empty field is enough for DeepSeek, and it makes no block.
      attributed: message.reasoning_content != null,
    })),
  ];
  if (message.function_call) parts.push(readCall(asObject(message.function_call), role, '/function_call'));
  if (message.tools) {
    const events = blockList(message.tools).map((tool, index) =>
      defineEvent(shapeOf(asObject(tool)), 'message_tools', `/tools/${index}`),
    );
    parts.push({ ...field('tool-change', 'tools'), events });
  }
  const markers = [
    ...content.markers.map((marker) => ({ ...marker, covers: marker.covers + before.length })),
    ...markersOn({ cache_control: message.cache_control }, '', parts.length),
  ];
  return withRoleName(
    orWhole({ parts, markers, shorthand: content.shorthand }, message, role),
    message.role,
    USUAL_ROLES,
  );
}

const toolItem = itemReader(readTool);
const messageItem = itemReader(readMessage);
const readSettings = settingsReader(FIELDS);

export function read(body: Body, endpoint: Endpoint): Prompt {
  const destination = destinationOf(body, endpoint);
  const messages = stretchOf(body, 'messages', messageItem);
  const opening = openingLength(messages);
  return promptOf(destination, {
    body,
    tools: sharedSection([stretchOf(body, 'functions', toolItem), stretchOf(body, 'tools', toolItem)]),
    system: sharedSection([sliceOf(messages, 0, opening)]),
    history: historySection(sliceOf(messages, opening)),
    settings: readSettings(body, destination),
    cache: openAiCache(body, destination),
    allowedTools: allowedTools(body),
  });
}
