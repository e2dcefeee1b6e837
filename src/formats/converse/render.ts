import { asArray, type JsonObject, textOf } from '../../json/value';
import { claudeModel } from '../../providers/models/claude';
import type { Call, Definition, ModelPart, PlannedRequest } from '../../resolver/conversation';
import type { Renderer } from '../format';
import { MAX_TOKENS, thinkingSetting } from '../shared/claude';
import { nativeEntry, signatureFor } from '../shared/rendering';
import { takesCachePoints } from './read';

function cachePoints({ resolution }: PlannedRequest): JsonObject[] {
  return takesCachePoints(resolution.target.model) ? [{ cachePoint: { type: 'default' } }] : [];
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
  if (part.kind !== 'thinking' || !claudeModel(request.resolution.target.model)) return [];
  return [{ reasoningContent: { reasoningText: { text: part.text, signature: signatureFor(part.id) } } }];
}

function resultBlock({ id, result }: Call): JsonObject {
  return { toolResult: { toolUseId: `tooluse_${id}`, content: result === '' ? [] : [{ text: textOf(result) }] } };
}

export const render: Renderer = {
  historyKey: 'messages',

  envelope(request) {
    const { model } = request.resolution.target;
    const claude = claudeModel(model);
    const tools = request.tools.map(({ tool }) => definition(tool, request));
    return {
      url: `https://bedrock-runtime.us-east-1.amazonaws.com/model/${encodeURIComponent(model)}/converse`,
      headers: {},
      body: {
        inferenceConfig: { maxTokens: MAX_TOKENS },
        additionalModelRequestFields:
          claude && request.needs.thinking ? { thinking: thinkingSetting(claude) } : undefined,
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
