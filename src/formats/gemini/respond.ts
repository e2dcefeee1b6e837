import { valueAt } from '../../json/value';
import { type Responder, renderReply, withoutThinking } from '../shared/responding';
import { render } from './render';

export const respond: Responder = {
  answer(reply, prompt) {
    const showsThoughts = valueAt(prompt.body.fields, 'generationConfig', 'thinkingConfig', 'includeThoughts');
    const [content] = renderReply(render, showsThoughts ? reply : withoutThinking(reply), prompt);
    return {
      candidates: [{ content, finishReason: 'STOP', index: 0 }],
      modelVersion: prompt.model,
      responseId: `response_${reply.id}`,
    };
  },

  usage: (promptTokenCount, candidatesTokenCount) => ({
    usageMetadata: { promptTokenCount, candidatesTokenCount, totalTokenCount: promptTokenCount + candidatesTokenCount },
  }),

  // A chunk has the shape of a whole response, and a short turn fits in one.
  stream: (answer) => [{ data: answer }],

  outputSchemas: ['/generationConfig/responseJsonSchema', '/generationConfig/responseSchema'],
};
