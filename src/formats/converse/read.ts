import { asObject, asString, type Json, type JsonObject, valueAt } from '../../json/value';
import { ensure } from '../../support/collections';
import { itemReader, type Marker, type Part, type Reading, type Role } from '../../wire/block';
import type { Body } from '../../wire/body';
import { historySection, sharedSection } from '../../wire/known-sections';
import type { Piece } from '../../wire/pieces';
import type { Destination, Prompt, Setting } from '../../wire/prompt';
import type { Endpoint } from '../format';
import { blockList } from '../shared/block-limit';
import { readSetting, settingsReader } from '../shared/fields';
import { cacheRulesOf, destinationOf, promptOf, TOOLS_FIRST } from '../shared/prompt';
import { defineEvent, type ToolShape, toolPart } from '../shared/read-definition';
import { orWhole, stretchOf, textPart, withRoleName } from '../shared/reading';
import { plainContent, tidy, unless } from '../shared/tidy';
import { FIELDS, TOOL_CHOICE_KEY } from './fields';

/** A `cachePoint` marks what comes before it. It is an element of its own, but Nova also takes it inside a block. */
function readList(
  elements: Json[],
  pathOf: (index: number) => string,
  readOne: (element: JsonObject, path: string) => Part,
): Reading {
  const parts: Part[] = [];
  const markers: Marker[] = [];
  elements.map(asObject).forEach(({ cachePoint, ...element }, index) => {
    const path = pathOf(index);
    if (!cachePoint || Object.values(element).some((member) => member != null)) parts.push(readOne(element, path));
    if (cachePoint) markers.push({ covers: parts.length, ttl: asString(valueAt(cachePoint, 'ttl')), path });
  });
  return { parts, markers };
}

function readTool(entry: JsonObject, path: string): Part {
  const fields = asObject(entry.toolSpec ?? entry.systemTool);
  const shape: ToolShape = {
    name: asString(fields.name) ?? '',
    kind: entry.toolSpec ? 'function' : 'hosted',
    entry,
    fields,
    schema: valueAt(fields, 'inputSchema', 'json'),
    schemaPath: '/toolSpec/inputSchema/json',
  };
  const toolSpec = entry.toolSpec && { ...fields, strict: unless(fields.strict, false) };
  return toolPart(defineEvent(shape, 'tools', path), tidy({ ...entry, toolSpec }));
}

function readBlock(block: JsonObject, role: Role, path: string): Part {
  if (typeof block.text === 'string') return textPart(block.text, role, path);
  const [type] = Object.keys(block);
  const { toolUse, toolResult, toolAddition, toolRemoval } = block;
  const inner = asObject(toolUse ?? toolResult ?? toolAddition ?? toolRemoval);
  const base = { role, path, type, callId: asString(inner.toolUseId), value: tidy(block) };
  if (toolUse)
    return {
      ...base,
      kind: 'call',
      name: asString(inner.name),
      serverSide: inner.type === 'server_tool_use',
      content: inner.input,
    };
  if (toolResult) {
    const value = tidy({ toolResult: { ...inner, status: unless(inner.status, 'success') } });
    return {
      ...base,
      value,
      kind: 'result',
      serverSide: role === 'model',
      failed: inner.status === 'error',
      content: plainContent(inner.content),
    };
  }
  if (toolAddition ?? toolRemoval) {
    const name = asString(valueAt(inner, 'tool', 'name')) ?? '';
    return {
      ...base,
      kind: 'tool-change',
      events: [{ action: toolAddition ? 'enable' : 'remove', name, channel: 'tool_addition', path }],
    };
  }
  const isMedia = Boolean(block.image ?? block.document ?? block.video);
  return {
    ...base,
    kind: block.reasoningContent ? 'thinking' : isMedia ? 'media' : 'other',
    hasImage: Boolean(block.image),
  };
}

const toolConfigItem = itemReader((value) =>
  readList(blockList(valueAt(value, 'tools')), (index) => `/tools/${index}`, readTool),
);
const systemItem = itemReader((value) =>
  readList(
    [value],
    () => '',
    (block, path) => readBlock(block, 'system', path),
  ),
);
const messageItem = itemReader((value) => {
  const { role, content } = asObject(value);
  const speaker = role === 'assistant' ? 'model' : role === 'system' ? 'system' : 'user';
  const reading = readList(
    blockList(content),
    (index) => `/content/${index}`,
    (block, path) => readBlock(block, speaker, path),
  );
  // A message that holds only a marker is a marker.
  return withRoleName(reading.markers?.length ? reading : orWhole(reading, value, speaker), role, [
    'user',
    'assistant',
    'system',
  ]);
});

const readSettings = settingsReader(FIELDS);
const toolChoices = new WeakMap<Piece, Setting[]>();

/** Parsing the tools again for each request would cost more than all the rest. */
function toolChoiceOf(config: Piece, destination: Destination): Setting[] {
  return ensure(toolChoices, config, () => {
    const choice = valueAt(config.value, 'toolChoice') ?? null;
    const setting = readSetting(TOOL_CHOICE_KEY, '/toolConfig/toolChoice', choice, destination);
    return setting ? [setting] : [];
  });
}

export function read(body: Body, endpoint: Endpoint): Prompt {
  const destination = destinationOf(body, endpoint);
  const config = stretchOf(body, 'toolConfig', toolConfigItem);
  return promptOf(destination, {
    body,
    tools: sharedSection([config]),
    system: sharedSection([stretchOf(body, 'system', systemItem)]),
    history: historySection(stretchOf(body, 'messages', messageItem)),
    settings: readSettings(body, destination).concat(...config.pieces.map((piece) => toolChoiceOf(piece, destination))),
    cache: cacheRulesOf(destination, { order: TOOLS_FIRST }),
  });
}
