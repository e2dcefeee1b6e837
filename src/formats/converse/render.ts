import { asArray, type JsonObject, textOf } from '../../json/value';
import type { Call, Definition, ModelPart, PlannedRequest } from '../../resolver/conversation';
import type { Renderer } from '../format';
import { MAX_TOKENS, thinkingSetting } from '../shared/claude';
import { nativeEntry, signatureFor } from '../shared/rendering';

function cachePoints({ resolution }: PlannedRequest): JsonObject[] {
  return resolution.target.cacheTerms.writes === 'at-markers' ? [{ cachePoint: { type: 'default' } }] : [];
}

function definition(tool: Definition, request: PlannedRequest): JsonObject {
  if (tool.native) return nativeEntry(tool, request);
  const { name, description, parameters, strict } = tool;
  return { toolSpec: { name, description: description || undefined, inputSchema: { json: parameters }, strict } };
}

function modelBlocks(part: ModelPart, request: PlannedRequest): JsonObject[] {
  if (part.kind === 'call')
    return [{ toolUse: { toolUseId: `tooluse_${part.id}`, name: part.name, input: part.args } }];
  if (part.kind === 'text') return [{ text: part.text }];
  if (part.kind !== 'thinking' || request.resolution.target.facts.family !== 'claude') return [];
  return [{ reasoningContent: { reasoningText: { text: part.text, signature: signatureFor(part.id) } } }];
}

function resultBlock({ id, result }: Call): JsonObject {
  return { toolResult: { toolUseId: `tooluse_${id}`, content: result === '' ? [] : [{ text: textOf(result) }] } };
}

export const render: Renderer = {
  historyKey: 'messages',

  envelope(request) {
    const { model, facts, baseUrl } = request.resolution.target;
    const tools = request.tools.map(({ tool }) => definition(tool, request));
    return {
      url: `${baseUrl}/model/${encodeURIComponent(model)}/converse`,
      headers: {},
      body: {
        inferenceConfig: { maxTokens: MAX_TOKENS },
        additionalModelRequestFields:
          facts.family === 'claude' && request.needs.thinking ? { thinking: thinkingSetting(facts) } : undefined,
        toolConfig: tools.length ? { tools } : undefined,
        system: request.system ? [{ text: request.system }, ...cachePoints(request)] : undefined,
      },
    };
  },

  turn(turn, request) {
    if (turn.kind === 'user') return [{ role: 'user', content: turn.texts.map((text) => ({ text })) }];
    if (turn.kind === 'model')
      return [{ role: 'assistant', content: turn.parts.flatMap((part) => modelBlocks(part, request)) }];
    return [
      { role: 'user', content: [...turn.calls.map(resultBlock), ...(turn.notice ? [{ text: turn.notice }] : [])] },
    ];
  },

  markNewest: (message, request) => ({ ...message, content: [...asArray(message.content), ...cachePoints(request)] }),
};
