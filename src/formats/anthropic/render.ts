import { type JsonObject, textOf } from '../../json/value';
import type { Call, Definition, ModelPart, PlannedRequest, ResultsTurn, ToolEntry } from '../../resolver/conversation';
import type { Attachment } from '../../scenario/scenario';
import type { Renderer } from '../format';
import { MAX_TOKENS, thinkingSetting } from '../shared/claude';
import { contentMarker, markLastPart, topLevelMarker } from '../shared/markers';
import { isImage, nativeEntry, nonEmpty, signatureFor } from '../shared/rendering';
import { BETAS } from './betas';

const text = (value: string): JsonObject => ({ type: 'text', text: value });
const references = (tools: Definition[]): JsonObject[] =>
  tools.map(({ name }) => ({ type: 'tool_reference', tool_name: name }));
const searchName = ({ resolution }: PlannedRequest): string => `tool_search_tool_${resolution.algorithm}`;

function definition(tool: Definition, deferred: boolean, request: PlannedRequest): JsonObject {
  if (tool.native) return nativeEntry(tool, request);
  const { name, description, parameters, strict } = tool;
  return { name, description, input_schema: parameters, strict, defer_loading: deferred || undefined };
}

function toolEntry(entry: ToolEntry, request: PlannedRequest): JsonObject {
  if (entry.kind === 'search' && request.resolution.search === 'server') {
    return { type: `${searchName(request)}_20251119`, name: searchName(request) };
  }
  return definition(entry.tool, entry.kind === 'tool' && entry.deferred, request);
}

function modelBlocks(part: ModelPart, request: PlannedRequest): JsonObject[] {
  switch (part.kind) {
    case 'thinking':
      return [{ type: 'thinking', thinking: part.text, signature: signatureFor(part.id) }];
    case 'text':
      return [text(part.text)];
    case 'call':
      return [{ type: 'tool_use', id: `toolu_${part.id}`, name: part.name, input: part.args }];
    case 'server-search': {
      const id = `srvtoolu_${part.id}`;
      const input = { [request.resolution.algorithm === 'regex' ? 'pattern' : 'query']: part.query };
      const content = { type: 'tool_search_tool_search_result', tool_references: references(part.finds) };
      return [
        { type: 'server_tool_use', id, name: searchName(request), input },
        { type: 'tool_search_tool_result', tool_use_id: id, content },
      ];
    }
  }
}

function attached(file: Attachment): JsonObject {
  const source = { type: 'base64', media_type: file.mediaType, data: file.base64 };
  return { type: isImage(file) ? 'image' : 'document', source };
}

function resultBlock({ id, finds, result, attachments = [] }: Call): JsonObject {
  // An empty list and an empty text are both refused; no content at all is not.
  const said = result === '' ? [] : [text(textOf(result))];
  const content = finds?.length ? references(finds) : nonEmpty([...said, ...attachments.map(attached)]);
  return { type: 'tool_result', tool_use_id: `toolu_${id}`, content };
}

function addition({ tool, declared }: ResultsTurn['additions'][number], request: PlannedRequest): JsonObject {
  const added = declared
    ? { type: 'tool_reference', name: tool.name }
    : { type: 'tool_definition', definition: definition(tool, false, request) };
  return { type: 'tool_addition', tool: added };
}

export const render: Renderer = {
  historyKey: 'messages',

  envelope(request) {
    const { resolution, needs, system } = request;
    const { model, facts, baseUrl, route } = resolution.target;
    const { versionInBody } = route;
    const delta = resolution.profile.tool_availability_delta;
    // A model that binds thinking to its prefix would refuse the request after a deliberate change.
    const binds = needs.thinking && facts.thinkingBinding !== 'none';
    const block_binding = binds ? { prefix_mismatch_behavior: 'drop_block' } : undefined;
    const betas = [
      needs.additions && delta && (delta === 'with_definitions' ? BETAS.inlineTools : BETAS.toolChanges),
      binds && BETAS.thinkingBinding,
    ].filter(Boolean);
    return {
      url: versionInBody ? `${baseUrl}/models/${model}:rawPredict` : `${baseUrl}/messages`,
      headers: { 'anthropic-version': '2023-06-01', ...(betas.length ? { 'anthropic-beta': betas.join(',') } : {}) },
      body: {
        ...(versionInBody ? { anthropic_version: versionInBody } : { model }),
        max_tokens: MAX_TOKENS,
        cache_control: topLevelMarker(request),
        thinking: needs.thinking ? { ...thinkingSetting(facts), block_binding } : undefined,
        tools: nonEmpty(request.tools.map((entry) => toolEntry(entry, request))),
        system: system ? [{ ...text(system), cache_control: contentMarker(request) }] : undefined,
      },
    };
  },

  turn(turn, request) {
    if (turn.kind === 'user')
      return [{ role: 'user', content: [...turn.texts.map(text), ...turn.attachments.map(attached)] }];
    if (turn.kind === 'model')
      return [{ role: 'assistant', content: turn.parts.flatMap((part) => modelBlocks(part, request)) }];
    const results = {
      role: 'user',
      content: [...turn.calls.map(resultBlock), ...(turn.notice ? [text(turn.notice)] : [])],
    };
    const additions = turn.additions.map((added) => addition(added, request));
    return additions.length ? [results, { role: 'system', content: additions }] : [results];
  },

  mark: markLastPart,
};
