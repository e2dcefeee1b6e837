import { asArray, asObject, type JsonObject, textOf, valueAt } from '../../json/value';
import {
  CREATED_AT,
  callsTools,
  freeformInput,
  isWarmUpLimit,
  type Reply,
  type Responder,
  renderReply,
  type StreamEvent,
} from '../shared/responding';
import { render } from './render';

function withFreeformCalls(message: JsonObject, { freeform }: Reply): JsonObject {
  if (!freeform?.size) return message;
  const tool_calls = asArray(message.tool_calls).map((call) => {
    const { name, arguments: args } = asObject(valueAt(call, 'function'));
    const custom = { name, input: freeformInput(args) };
    return freeform.has(textOf(name)) ? { id: valueAt(call, 'id'), type: 'custom', custom } : call;
  });
  return { ...message, tool_calls };
}

function callDeltas(call: JsonObject, index: number): JsonObject[] {
  if (call.custom) return [{ tool_calls: [{ index, ...call }] }];
  const { name, arguments: text } = asObject(call.function);
  return [
    { tool_calls: [{ index, ...call, function: { name, arguments: '' } }] },
    { tool_calls: [{ index, function: { arguments: text } }] },
  ];
}

export const respond: Responder = {
  answer(reply, prompt) {
    const message = withFreeformCalls(asObject(renderReply(render, reply, prompt)[0]), reply);
    return {
      id: `chatcmpl-${reply.id}`,
      object: 'chat.completion',
      created: CREATED_AT,
      model: prompt.model,
      // litellm's Groq client fails without it.
      service_tier: 'default',
      choices: [{ index: 0, message, finish_reason: callsTools(reply) ? 'tool_calls' : 'stop' }],
    };
  },

  usage: (prompt_tokens, completion_tokens) => ({
    usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens },
  }),

  stream({ choices, usage, ...head }, { body }) {
    const { message, finish_reason } = asObject(valueAt(choices, 0));
    const { role, reasoning_content, content, tool_calls } = asObject(message);
    const deltas: JsonObject[] = [
      { role },
      ...(reasoning_content ? [{ reasoning_content }] : []),
      ...(content ? [{ content }] : []),
      ...asArray(tool_calls).map(asObject).flatMap(callDeltas),
    ];
    const chunk = (rest: JsonObject): StreamEvent => ({ data: { ...head, object: 'chat.completion.chunk', ...rest } });
    return [
      ...deltas.map((delta) => chunk({ choices: [{ index: 0, delta, finish_reason: null }] })),
      chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
      ...(valueAt(body.fields, 'stream_options', 'include_usage') ? [chunk({ choices: [], usage })] : []),
      { data: '[DONE]' },
    ];
  },

  asksFor: ({ body: { fields } }) =>
    isWarmUpLimit(fields.max_completion_tokens ?? fields.max_tokens) ||
    valueAt(fields, 'prompt_cache_options', 'prewarm')
      ? 'warm-up'
      : undefined,
  forcedTool: '/tool_choice/function/name',
  outputSchemas: ['/response_format/json_schema/schema'],
};
