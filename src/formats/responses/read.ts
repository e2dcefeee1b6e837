import { itemReader, type Part, type Reading } from '../../wire/block';
import type { Body } from '../../wire/body';
import { asArray, asObject, asString, type Json, type JsonObject, valueAt } from '../../wire/json';
import type { Head, Prompt } from '../../wire/prompt';
import { Section, sharedSection } from '../../wire/section';
import type { Endpoint } from '../format';
import {
  allowedTools,
  isAzure,
  isOpenAi,
  openAiCache,
  openAiSettings,
  readContent,
  resultContent,
  roleOf,
} from '../shared/openai';
import { modelOf, orWhole, settingsReader, splitOpening, stretchOf, textPart, typeOf } from '../shared/reading';
import { markersOn, plainContent, tidy } from '../shared/tidy';
import { configurationEvents, definitions, readTool } from './read-tools';

/** Calls that the client answers with an item of the same type plus `_output`. */
const CLIENT_CALLS = new Set(['function_call', 'custom_tool_call']);

function factsOf(item: JsonObject, type: string): Pick<Part, 'kind' | 'role'> & Partial<Part> {
  const callId = asString(item.call_id);
  const carried = (channel: 'search_result' | 'additional_tools'): Part['events'] =>
    asArray(item.tools).flatMap((tool, index) => definitions(tool, `/tools/${index}`, channel));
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
        events: carried('search_result'),
      };
    case 'additional_tools':
      return { kind: 'tool-change', role: 'system', events: carried('additional_tools') };
    case 'configuration_update':
      return { kind: 'tool-change', role: 'system', events: configurationEvents(item) };
  }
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
  if (CLIENT_CALLS.has(type.replace(/_output$/, '')))
    return { kind: 'result', role: 'user', callId, content: plainContent(item.output) };
  return { kind: 'other', role: /_(output|response|trigger)$|^compaction$/.test(type) ? 'user' : 'model', callId };
}

export function readInputItem(value: Json): Reading {
  if (typeof value === 'string') return { parts: [textPart(value, 'user', '')], shorthand: true };
  const item = asObject(value);
  const type = typeOf(item) ?? (item.role ? 'message' : 'item_reference');
  const itemId = asString(item.id);
  if (type === 'message') {
    const role = roleOf(item.role);
    const reading = orWhole(readContent(item.content, role), { ...item, id: null, status: null }, role);
    return { ...reading, parts: reading.parts.map((part) => ({ ...part, itemId })) };
  }
  // Only these two need their id to say what they are; elsewhere clients keep or drop it as they please.
  const id = type === 'item_reference' || (type === 'reasoning' && !item.encrypted_content) ? itemId : null;
  const tidied = tidy({ ...item, id, type, status: null, output: resultContent(item.output) });
  return {
    parts: [{ path: '', type, itemId, value: tidied, ...factsOf(item, type) }],
    markers: markersOn(item, '', 1),
    shorthand: typeof item.output === 'string',
  };
}

const inputItem = itemReader(readInputItem);
const toolItem = itemReader(readTool);
const instructionsItem = itemReader((value) => ({ parts: value ? [textPart(value, 'system', '')] : [] }));
const readSettings = settingsReader([
  ...openAiSettings({ format: '/text/format', verbosity: '/text/verbosity', effort: '/reasoning/effort' }),
  { pointer: '/reasoning/context', loses: 'history', certain: false },
  { pointer: '/prompt', loses: 'tools', certain: false },
]);

/** The server keeps the system messages that opened `input`, but neither `instructions` nor `tools`. */
function heldHead({ tools, system }: Head, earlier: Head): Head {
  return { tools, system: sharedSection([...system.stretches.slice(0, 1), ...earlier.system.stretches.slice(1)]) };
}

export function read(body: Body, { url, model: modelInUrl }: Endpoint): Prompt {
  const { fields } = body;
  const { model, modelPointer } = modelOf(body, modelInUrl);
  const firstParty = isOpenAi(url, model);
  const previousResponse = asString(fields.previous_response_id) || undefined;
  const conversation = asString(valueAt(fields.conversation, 'id') ?? fields.conversation) || undefined;
  const held = previousResponse || conversation ? { previousResponse, conversation, head: heldHead } : undefined;
  const input = stretchOf(body, 'input', inputItem);
  const [opening, rest] = held ? [{ ...input, items: [] }, input] : splitOpening(input);
  return {
    format: 'responses',
    provider: isAzure(url) ? 'azure' : firstParty ? 'openai' : 'openai-compatible',
    model,
    modelPointer,
    firstParty,
    url,
    body,
    tools: sharedSection([stretchOf(body, 'tools', toolItem)]),
    system: sharedSection([stretchOf(body, 'instructions', instructionsItem), opening]),
    history: new Section([rest]),
    settings: readSettings(body, firstParty),
    cache: openAiCache(body, model),
    held,
    storesAnswer: fields.store !== false,
    allowedTools: allowedTools(body),
    showsDeferredNames: true,
  };
}
