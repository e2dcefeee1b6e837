import { isObject, type JsonObject } from '../../json/value';
import type { Call, ModelTurn, PlannedRequest } from '../../resolver/conversation';
import type { Attachment } from '../../scenario/scenario';
import type { Renderer } from '../format';
import { nativeEntry, nonEmpty, thoughtSignature } from '../shared/rendering';

function modelParts({ parts, foreign }: ModelTurn, request: PlannedRequest): JsonObject[] {
  const firstCall = parts.find(({ kind }) => kind === 'call');
  return parts
    .filter((part) => part.kind !== 'server-search')
    .map((part) => {
      if (part.kind !== 'call') return { text: part.text, thought: part.kind === 'thinking' || undefined };
      const signature = part === firstCall ? thoughtSignature(part.id, foreign, request) : undefined;
      return { functionCall: { id: `call_${part.id}`, name: part.name, args: part.args }, thoughtSignature: signature };
    });
}

function attached({ mediaType, base64 }: Attachment): JsonObject {
  return { inlineData: { mimeType: mediaType, data: base64 } };
}

function resultPart({ id, name, result }: Call): JsonObject {
  return { functionResponse: { id: `call_${id}`, name, response: isObject(result) ? result : { output: result } } };
}

export const render: Renderer = {
  historyKey: 'contents',

  envelope(request) {
    // Google's SDKs take the name with or without its collection.
    const model = request.resolution.target.model.replace(/^models\//, '');
    const tools = request.tools.map(({ tool }) => tool);
    const functionDeclarations = tools
      .filter(({ native }) => !native)
      .map(({ name, description, parameters }) => ({ name, description, parametersJsonSchema: parameters }));
    const natives = tools.filter(({ native }) => native).map((tool) => nativeEntry(tool, request));
    return {
      url: `${request.resolution.target.baseUrl}/models/${encodeURIComponent(model)}:generateContent`,
      headers: {},
      body: {
        systemInstruction: request.system ? { parts: [{ text: request.system }] } : undefined,
        tools: nonEmpty([...(functionDeclarations.length ? [{ functionDeclarations }] : []), ...natives]),
      },
    };
  },

  turn(turn, request) {
    if (turn.kind === 'user')
      return [{ role: 'user', parts: [...turn.texts.map((text) => ({ text })), ...turn.attachments.map(attached)] }];
    if (turn.kind === 'model') return [{ role: 'model', parts: modelParts(turn, request) }];
    const results = { role: 'user', parts: turn.calls.map(resultPart) };
    // Only the newer models take a file inside a response, and all take one after it.
    const files = turn.calls.flatMap(({ attachments = [] }) => attachments.map(attached));
    const parts = [...files, ...(turn.notice ? [{ text: turn.notice }] : [])];
    return parts.length ? [results, { role: 'user', parts }] : [results];
  },
};
