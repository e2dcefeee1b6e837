import { asArray, asObject, type JsonObject, textOf, valueAt } from '../../json/value';
import { callsTools, type Responder, renderReply, withoutThinking } from '../shared/responding';
import { render } from './render';

/** A block as it starts, and the deltas that complete it. */
function inPieces(block: JsonObject): [start: JsonObject, ...deltas: JsonObject[]] {
  const { type, text, thinking, signature, input } = block;
  if (type === 'text')
    return [
      { type, text: '' },
      { type: 'text_delta', text },
    ];
  if (type === 'thinking') {
    return [
      { type, thinking: '', signature: '' },
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature },
    ];
  }
  return input
    ? [
        { ...block, input: {} },
        { type: 'input_json_delta', partial_json: textOf(input) },
      ]
    : [block];
}

function blockEvents(block: JsonObject, index: number): JsonObject[] {
  const [content_block, ...deltas] = inPieces(block);
  return [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

export const respond: Responder = {
  answer(reply, prompt) {
    const thinks = valueAt(prompt.body.fields, 'thinking', 'type') !== 'disabled';
    const [message] = renderReply(render, thinks ? reply : withoutThinking(reply), prompt);
    return {
      id: `msg_${reply.id}`,
      type: 'message',
      model: prompt.model,
      ...message,
      stop_reason: callsTools(reply) ? 'tool_use' : 'end_turn',
      stop_sequence: null,
    };
  },

  usage: (input_tokens, output_tokens) => ({ usage: { input_tokens, output_tokens } }),

  stream(answer) {
    const { content, stop_reason, usage } = answer;
    const events: JsonObject[] = [
      { type: 'message_start', message: { ...answer, content: [], stop_reason: null } },
      ...asArray(content).map(asObject).flatMap(blockEvents),
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage },
      { type: 'message_stop' },
    ];
    return events.map((data) => ({ name: textOf(data.type), data }));
  },

  forcedTool: '/tool_choice/name',
  outputSchemas: ['/output_config/format/schema', '/output_format/schema'],
};
