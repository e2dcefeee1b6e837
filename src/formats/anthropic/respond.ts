import { asArray, asObject, type Json, type JsonObject, textOf, valueAt } from '../../json/value';
import type { Prompt } from '../../wire/prompt';
import {
  callsTools,
  isWarmUpLimit,
  type Reply,
  type Responder,
  renderReply,
  withoutThinking,
} from '../shared/responding';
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
  if (type === 'compaction')
    return [
      { ...block, content: null },
      { type: 'compaction_delta', content: block.content },
    ];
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

function asksFor({ body: { fields } }: Prompt): 'warm-up' | 'compaction' | undefined {
  if (valueAt(fields, 'compaction', 'type') === 'summarize') return 'compaction';
  return isWarmUpLimit(fields.max_tokens) ? 'warm-up' : undefined;
}

function contentAndStop(reply: Reply, prompt: Prompt): [content: Json, stopReason: string] {
  const { fields } = prompt.body;
  if (fields.max_tokens === 0) return [[], 'max_tokens'];
  const thinks = valueAt(fields, 'thinking', 'type') !== 'disabled';
  const content = asArray(renderReply(render, thinks ? reply : withoutThinking(reply), prompt)[0]?.content);
  if (asksFor(prompt) === 'compaction')
    return [[{ type: 'compaction', content: valueAt(content, 0, 'text') }], 'compaction'];
  return [content, callsTools(reply) ? 'tool_use' : 'end_turn'];
}

export const respond: Responder = {
  answer(reply, prompt) {
    const [content, stop_reason] = contentAndStop(reply, prompt);
    const { model } = prompt;
    return {
      id: `msg_${reply.id}`,
      type: 'message',
      model,
      role: 'assistant',
      content,
      stop_reason,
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

  asksFor,
  forcedTool: '/tool_choice/name',
  outputSchemas: ['/output_config/format/schema', '/output_format/schema'],
};
