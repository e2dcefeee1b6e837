import { asArray, asObject, type JsonObject, textOf, valueAt } from '../../json/value';
import { callsTools, type Responder, renderReply, type StreamEvent, withoutThinking } from '../shared/responding';
import { render } from './render';

function deltasOf(block: JsonObject): JsonObject[] {
  if (block.toolUse) return [{ toolUse: { input: textOf(valueAt(block.toolUse, 'input')) } }];
  if (!block.reasoningContent) return [block];
  const { text, signature } = asObject(valueAt(block.reasoningContent, 'reasoningText'));
  return [{ reasoningContent: { text } }, { reasoningContent: { signature } }];
}

function blockEvents(block: JsonObject, contentBlockIndex: number): StreamEvent[] {
  const { toolUseId, name } = asObject(block.toolUse);
  const start = { name: 'contentBlockStart', data: { contentBlockIndex, start: { toolUse: { toolUseId, name } } } };
  return [
    ...(block.toolUse ? [start] : []),
    ...deltasOf(block).map((delta) => ({ name: 'contentBlockDelta', data: { contentBlockIndex, delta } })),
    { name: 'contentBlockStop', data: { contentBlockIndex } },
  ];
}

export const respond: Responder = {
  answer(reply, prompt) {
    const { thinking, reasoning_config } = asObject(prompt.body.fields.additionalModelRequestFields);
    const thinks = (valueAt(thinking ?? reasoning_config, 'type') ?? 'disabled') !== 'disabled';
    const [message] = renderReply(render, thinks ? reply : withoutThinking(reply), prompt);
    return { output: { message }, stopReason: callsTools(reply) ? 'tool_use' : 'end_turn' };
  },

  usage: (inputTokens, outputTokens) => ({
    usage: { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens },
    metrics: { latencyMs: 0 },
  }),

  stream: ({ output, stopReason, usage, metrics }) => [
    { name: 'messageStart', data: { role: 'assistant' } },
    ...asArray(valueAt(output, 'message', 'content'))
      .map(asObject)
      .flatMap(blockEvents),
    { name: 'messageStop', data: { stopReason } },
    { name: 'metadata', data: { usage, metrics } },
  ],

  forcedTool: '/toolConfig/toolChoice/tool/name',
  outputSchemas: [],
};
