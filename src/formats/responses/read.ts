import { asArray, asObject, asString, type Json, type JsonObject } from '../../json/value';
import { itemReader, type Part, type Reading, type ToolEvent } from '../../wire/block';
import type { Body } from '../../wire/body';
import type { Head, Prompt } from '../../wire/prompt';
import { historySection, type Section, type Stretch, sharedSection } from '../../wire/section';
import type { Endpoint } from '../format';
import { allowedTools, openAiCache, openAiSettings, readContent, resultContent, roleOf } from '../shared/openai';
import { destinationOf, orWhole, splitOpening, stretchOf, textPart, typeOf } from '../shared/reading';
import { markersOn, plainContent, tidyWith } from '../shared/tidy';
import { configurationEvents, definitions, readToolEntry } from './read-tools';

/** Calls that the client answers, and their results. */
const CLIENT_CALLS = new Set(['function_call', 'custom_tool_call']);
const CLIENT_RESULTS = new Set(['function_call_output', 'custom_tool_call_output']);

function carried(item: JsonObject, channel: 'search_result' | 'additional_tools'): ToolEvent[] {
  return asArray(item.tools).flatMap((tool, index) => definitions(tool, `/tools/${index}`, channel));
}

function factsOf(item: JsonObject, type: string): Pick<Part, 'kind' | 'role'> & Partial<Part> {
  const callId = asString(item.call_id);
  if (CLIENT_RESULTS.has(type)) return { kind: 'result', role: 'user', callId, content: plainContent(item.output) };
  if (CLIENT_CALLS.has(type)) {
    const content = item.arguments ?? item.input;
    return {
      kind: 'call',
      role: 'model',
      name: asString(item.name),
      callId,
      async: item.async === true,
      attributed: Boolean(item.namespace),
      content,
    };
  }
  // A search that the server runs has no call id.
  const serverSide = item.execution ? item.execution !== 'client' : !callId;
  switch (type) {
    case 'item_reference':
      return { kind: 'stored', role: 'model' };
    case 'reasoning':
      return { kind: 'thinking', role: 'model' };
    case 'tool_search_call':
      return { kind: 'call', role: 'model', name: 'tool_search', callId, serverSide, content: item.arguments };
    case 'tool_search_output':
      return {
        kind: 'result',
        role: serverSide ? 'model' : 'user',
        callId,
        serverSide,
        events: carried(item, 'search_result'),
      };
    case 'additional_tools':
      return { kind: 'tool-change', role: 'system', events: carried(item, 'additional_tools') };
    case 'configuration_update':
      return { kind: 'tool-change', role: 'system', events: configurationEvents(item) };
    default:
      return { kind: 'other', role: /_(output|response|trigger)$|^compaction$/.test(type) ? 'user' : 'model', callId };
  }
}

export function readInputItem(value: Json): Reading {
  if (typeof value === 'string') return { parts: [textPart(value, 'user', '')], shorthand: true };
  const item = asObject(value);
  const type = typeOf(item) ?? (item.role ? 'message' : 'item_reference');
  const itemId = asString(item.id);
  if (type === 'message') {
    const role = roleOf(item.role);
    const content = readContent(item.content, role);
    const reading = content.parts.length ? content : orWhole(content, tidyWith(item, { id: null, status: null }), role);
    if (itemId) for (const part of reading.parts) part.itemId = itemId;
    // The model is told whether its message was commentary or the answer.
    if (item.phase) for (const part of reading.parts) part.value = { ...asObject(part.value), phase: item.phase };
    return reading;
  }
  // Only these two need their id to say what they are; elsewhere clients keep or drop it as they please.
  const isReference = type === 'item_reference';
  const id = isReference || (type === 'reasoning' && !item.encrypted_content) ? itemId : null;
  const tidied = isReference ? { id, type } : tidyWith(item, { id, status: null, output: resultContent(item.output) });
  return {
    parts: [Object.assign(factsOf(item, type), { path: '', type, itemId, value: tidied })],
    markers: markersOn(item, '', 1),
    shorthand: typeof item.output === 'string',
  };
}

const inputItem = itemReader(readInputItem);
const toolItem = itemReader((value) => ({ parts: [readToolEntry(asObject(value), '', 'tools')] }));
const openingToolsItem = itemReader((value) => ({
  parts: asArray(asObject(value).tools).map((tool, index) =>
    readToolEntry(asObject(tool), `/tools/${index}`, 'additional_tools'),
  ),
}));
const instructionsItem = itemReader((value) => ({ parts: value ? [textPart(value, 'system', '')] : [] }));
const readSettings = openAiSettings(
  { format: '/text/format', verbosity: '/text/verbosity', effort: '/reasoning/effort' },
  [
    { pointer: '/reasoning/context', loses: 'history', certain: false },
    { pointer: '/prompt', loses: 'tools', certain: false },
  ],
);

/** The server keeps the tools and system messages that opened `input`, but neither `instructions` nor `tools`. */
function heldHead(own: Head, earlier: Head): Head {
  const kept = (name: keyof Head): Section =>
    sharedSection([...own[name].stretches.slice(0, 1), ...earlier[name].stretches.slice(1)]);
  return { tools: kept('tools'), system: kept('system') };
}

/** Codex sends no `tools`, and opens `input` with an `additional_tools` item instead. That is its tool list. */
function splitOpeningTools(input: Stretch): [tools: Stretch, rest: Stretch] {
  const [head] = input.items;
  if (head?.blocks[0]?.type !== 'additional_tools' || input.first === undefined)
    return [{ ...input, items: [] }, input];
  return [
    { ...input, items: [head.piece.readBy(openingToolsItem)] },
    { ...input, first: 1, items: input.items.slice(1) },
  ];
}

export function read(body: Body, endpoint: Endpoint): Prompt {
  const { fields } = body;
  const destination = destinationOf(body, endpoint);
  const previousResponse = asString(fields.previous_response_id) || undefined;
  const conversation = asString(asObject(fields.conversation).id ?? fields.conversation) || undefined;
  const held = previousResponse || conversation ? { previousResponse, conversation, head: heldHead } : undefined;
  const input = stretchOf(body, 'input', inputItem);
  const tools = stretchOf(body, 'tools', toolItem);
  const nothing = { ...input, items: [] };
  const [openingTools, messages] = held || tools.items.length ? [nothing, input] : splitOpeningTools(input);
  const [opening, rest] = held ? [nothing, input] : splitOpening(messages);
  return {
    ...destination,
    body,
    tools: sharedSection(openingTools.items.length ? [tools, openingTools] : [tools]),
    system: sharedSection([stretchOf(body, 'instructions', instructionsItem), opening]),
    history: historySection(rest),
    settings: readSettings(body, destination),
    cache: openAiCache(body, destination),
    held,
    storesAnswer: fields.store !== false,
    allowedTools: allowedTools(body),
    showsDeferredNames: true,
  };
}
