import { isObject, type JsonObject } from '../../json/value';
import type { Call, ModelTurn, PlannedRequest } from '../../resolver/conversation';
import type { Renderer } from '../format';
import { nativeEntry, nonEmpty, signatureFor } from '../shared/rendering';

/** Google's own value for a call that Gemini did not make. */
const UNSIGNED = 'skip_thought_signature_validator';

function modelParts({ parts, foreign }: ModelTurn, request: PlannedRequest): JsonObject[] {
  const { family, signedCalls } = request.resolution.target.facts;
  const signs = !family || signedCalls !== 'no';
  const firstCall = parts.find(({ kind }) => kind === 'call');
  return parts
    .filter((part) => part.kind !== 'server-search')
    .map((part) => {
      if (part.kind !== 'call') return { text: part.text, thought: part.kind === 'thinking' || undefined };
      const thoughtSignature = signs && part === firstCall ? (foreign ? UNSIGNED : signatureFor(part.id)) : undefined;
      return { functionCall: { id: `call_${part.id}`, name: part.name, args: part.args }, thoughtSignature };
    });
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
    if (turn.kind === 'user') return [{ role: 'user', parts: turn.texts.map((text) => ({ text })) }];
    if (turn.kind === 'model') return [{ role: 'model', parts: modelParts(turn, request) }];
    const results = { role: 'user', parts: turn.calls.map(resultPart) };
    return turn.notice ? [results, { role: 'user', parts: [{ text: turn.notice }] }] : [results];
  },
};
