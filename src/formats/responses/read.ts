import { asObject, asString, type Json, type JsonObject } from '../../json/value';
import { itemReader, type Part, type Reading, type ToolEvent } from '../../wire/block';
import type { Body } from '../../wire/body';
import { historySection, sharedSection } from '../../wire/known-sections';
import type { Prompt } from '../../wire/prompt';
import { itemAt, type Stretch, sliceOf } from '../../wire/section';
import type { Endpoint } from '../format';
import { blockList } from '../shared/block-limit';
import { settingsReader } from '../shared/fields';
import { allowedTools, openAiCache, readContent, resultContent, roleOf, USUAL_ROLES } from '../shared/openai';
import { destinationOf, promptOf } from '../shared/prompt';
import {
  heldHead,
  openingLength,
  orWhole,
  stretchOf,
  textPart,
  typeOf,
  withMessageFields,
  withRoleName,
} from '../shared/reading';
import { markersOn, plainContent, tidyWith, unless } from '../shared/tidy';
import { FIELDS } from './fields';
import { configurationEvents, definitions, readToolEntry } from './read-tools';

/** Calls that the client answers, and their results. */
const CLIENT_CALLS = new Set(['function_call', 'custom_tool_call']);
const CLIENT_RESULTS = new Set(['function_call_output', 'custom_tool_call_output']);

function carried(item: JsonObject, channel: 'search_result' | 'additional_tools'): ToolEvent[] {
  return blockList(item.tools).flatMap((tool, index) => definitions(tool, `/tools/${index}`, channel));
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

/** A message and a reference may leave their type out. */
function impliedType({ id, ...rest }: JsonObject): string {
  if (rest.role) return 'message';
  return Object.values(rest).every((member) => member == null) ? 'item_reference' : 'unknown';
}

export function readInputItem(value: Json): Reading {
  if (typeof value === 'string') return { parts: [textPart(value, 'user', '')], shorthand: true };
  const item = asObject(value);
  const type = typeOf(item) ?? impliedType(item);
  const itemId = asString(item.id);
  if (type === 'message') {
    const role = roleOf(item.role);
    const content = readContent(item.content, role);
    const reading = content.parts.length ? content : orWhole(content, tidyWith(item, { id: null, status: null }), role);
    if (itemId) for (const part of reading.parts) part.itemId = itemId;
    // The model is told whether its message was commentary or the answer.
    return withRoleName(
      item.phase ? withMessageFields(reading, { phase: item.phase }) : reading,
      item.role,
      USUAL_ROLES,
    );
  }
  // Only these two need their id to say what they are; elsewhere clients keep or drop it as they please.
  const isReference = type === 'item_reference';
  const id = isReference || (type === 'reasoning' && !item.encrypted_content) ? itemId : null;
  const tidied = isReference
    ? { id, type }
    : tidyWith(item, {
        id,
        status: null,
        output: resultContent(item.output),
        async: unless(item.async, false),
        caller: typeOf(item.caller) === 'direct' ? null : item.caller,
      });
  return {
    parts: [Object.assign(factsOf(item, type), { path: '', type, itemId, value: tidied })],
    markers: markersOn(item, '', 1),
    shorthand: typeof item.output === 'string',
  };
}

function readOpeningTools(value: Json): Reading {
  const { type, tools } = asObject(value);
  const readEntry = (tool: Json, index: number): Part =>
    readToolEntry(asObject(tool), `/tools/${index}`, 'additional_tools');
  return type === 'additional_tools' ? { parts: blockList(tools).map(readEntry) } : readInputItem(value);
}

const inputItem = itemReader(readInputItem);
const toolItem = itemReader((value) => ({ parts: [readToolEntry(asObject(value), '', 'tools')] }));
const openingToolsItem = itemReader(readOpeningTools);
const instructionsItem = itemReader((value) =>
  withMessageFields({ parts: value ? [textPart(value, 'system', '')] : [] }, { role: 'system' }),
);
const readSettings = settingsReader(FIELDS);

/** Codex sends no `tools`, and opens `input` with an `additional_tools` item instead. That is its tool list. */
function openingToolsIn(body: Body): Stretch | undefined {
  const input = stretchOf(body, 'input', openingToolsItem);
  // Looking at the bytes spares every other request a second reading of its first message.
  if (input.first === undefined || !input.pieces[0]?.bytes.includes('"additional_tools"')) return undefined;
  return itemAt(input, 0).blocks[0]?.kind === 'tool' ? sliceOf(input, 0, 1) : undefined;
}

export function read(body: Body, endpoint: Endpoint): Prompt {
  const { fields } = body;
  const destination = destinationOf(body, endpoint);
  const previousResponse = asString(fields.previous_response_id) || undefined;
  const conversation = asString(asObject(fields.conversation).id ?? fields.conversation) || undefined;
  const held = previousResponse || conversation ? { previousResponse, conversation, head: heldHead } : undefined;
  const tools = stretchOf(body, 'tools', toolItem);
  const openingTools = held || tools.pieces.length ? undefined : openingToolsIn(body);
  const input = sliceOf(stretchOf(body, 'input', inputItem), openingTools ? 1 : 0);
  const opening = held ? 0 : openingLength(input);
  return promptOf(destination, {
    body,
    tools: sharedSection(openingTools ? [tools, openingTools] : [tools]),
    system: sharedSection([stretchOf(body, 'instructions', instructionsItem), sliceOf(input, 0, opening)]),
    history: historySection(sliceOf(input, opening)),
    settings: readSettings(body, destination),
    cache: openAiCache(body, destination),
    held,
    storesAnswer: fields.store !== false,
    allowedTools: allowedTools(body),
    showsDeferredNames: true,
  });
}
