import { asArray, type JsonObject, textOf } from '../../json/value';
import type { Call, Definition, ModelPart, NumberedAttachment, PlannedRequest } from '../../resolver/conversation';
import type { Renderer } from '../format';
import { MAX_TOKENS, thinkingSetting } from '../shared/claude';
import { isImage, nativeEntry, signatureFor } from '../shared/rendering';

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

function attached(file: NumberedAttachment): JsonObject {
  const format = file.mediaType.split('/')[1];
  const source = { bytes: file.base64 };
  // Few characters are allowed in a name, and no two may be alike.
  return isImage(file) ? { image: { format, source } } : { document: { format, name: `Document ${file.id}`, source } };
}

function resultBlock({ id, result, attachments = [] }: Call): JsonObject {
  const said = result === '' ? [] : [{ text: textOf(result) }];
  return { toolResult: { toolUseId: `tooluse_${id}`, content: [...said, ...attachments.map(attached)] } };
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
    if (turn.kind === 'user')
      return [{ role: 'user', content: [...turn.texts.map((text) => ({ text })), ...turn.attachments.map(attached)] }];
    if (turn.kind === 'model')
      return [{ role: 'assistant', content: turn.parts.flatMap((part) => modelBlocks(part, request)) }];
    return [
      { role: 'user', content: [...turn.calls.map(resultBlock), ...(turn.notice ? [{ text: turn.notice }] : [])] },
    ];
  },

  mark: (message, request) => ({ ...message, content: [...asArray(message.content), ...cachePoints(request)] }),
};
