import { asArray, asObject, type JsonObject, textOf, valueAt } from '../../json/value';
import type { Prompt } from '../../wire/prompt';
import { signatureFor } from '../shared/rendering';
import { CREATED_AT, freeformInput, type Reply, type Responder, renderReply } from '../shared/responding';
import { render } from './render';

const ID_PREFIXES: Record<string, string> = {
  function_call: 'fc',
  custom_tool_call: 'ctc',
  tool_search_call: 'tsc',
  tool_search_output: 'tso',
};

function asFreeform(item: JsonObject, { freeform }: Reply): JsonObject {
  if (item.type !== 'function_call' || !freeform?.has(textOf(item.name))) return item;
  return { ...item, type: 'custom_tool_call', arguments: undefined, input: freeformInput(item.arguments) };
}

/** A history may leave an item's id out; a response may not, since `item_reference` names it. */
function outputItem(item: JsonObject, index: number, { id, namespaces }: Reply): JsonObject {
  if (item.id) return item;
  const namespace = namespaces?.get(textOf(item.name)) ?? item.namespace;
  return { id: `${ID_PREFIXES[textOf(item.type)]}_${id}_${index}`, ...item, namespace, status: 'completed' };
}

/** An item as it is first announced, and the events that complete it. */
function inPieces(item: JsonObject): [start: JsonObject, ...events: JsonObject[]] {
  if (item.type === 'function_call') {
    return [
      { ...item, arguments: '', status: 'in_progress' },
      { type: 'function_call_arguments.delta', delta: item.arguments },
      { type: 'function_call_arguments.done', name: item.name, arguments: item.arguments },
    ];
  }
  if (item.type === 'custom_tool_call') {
    return [
      { ...item, input: '', status: 'in_progress' },
      { type: 'custom_tool_call_input.delta', delta: item.input },
      { type: 'custom_tool_call_input.done', input: item.input },
    ];
  }
  if (item.type !== 'message' && item.type !== 'reasoning') return [item];
  const isMessage = item.type === 'message';
  const part = asObject(asArray(item.content ?? item.summary)[0]);
  const [partEvent, textEvent] = isMessage
    ? ['content_part', 'output_text']
    : ['reasoning_summary_part', 'reasoning_summary_text'];
  const place: JsonObject = isMessage ? { content_index: 0 } : { summary_index: 0 };
  return [
    isMessage ? { ...item, content: [], status: 'in_progress' } : { ...item, summary: [] },
    { type: `${partEvent}.added`, ...place, part: { ...part, text: '' } },
    { type: `${textEvent}.delta`, ...place, delta: part.text },
    { type: `${textEvent}.done`, ...place, text: part.text },
    { type: `${partEvent}.done`, ...place, part },
  ];
}

function itemEvents(item: JsonObject, output_index: number): JsonObject[] {
  const [start, ...events] = inPieces(item);
  return [
    { type: 'output_item.added', output_index, item: start },
    ...events.map((event) => ({ ...event, output_index, item_id: item.id })),
    { type: 'output_item.done', output_index, item },
  ];
}

const isCompactEndpoint = ({ url = '' }: Prompt): boolean => /\/compact(\?|$)/.test(url);

function asksFor(prompt: Prompt): 'warm-up' | 'compaction' | undefined {
  const { fields } = prompt.body;
  if (isCompactEndpoint(prompt) || prompt.history.blocks.at(-1)?.type === 'compaction_trigger') return 'compaction';
  return fields.generate === false || valueAt(fields, 'prompt_cache_options', 'prewarm') ? 'warm-up' : undefined;
}

function outputOf(reply: Reply, prompt: Prompt): JsonObject[] {
  const asks = asksFor(prompt);
  if (asks === 'warm-up') return [];
  if (asks === 'compaction')
    return [{ id: `cmp_${reply.id}`, type: 'compaction', encrypted_content: signatureFor(reply.id) }];
  return renderReply(render, reply, prompt).map((item, index) => outputItem(asFreeform(item, reply), index, reply));
}

export const respond: Responder = {
  answer: (reply, prompt) => ({
    id: `resp_${reply.id}`,
    object: isCompactEndpoint(prompt) ? 'response.compaction' : 'response',
    created_at: CREATED_AT,
    status: 'completed',
    error: null,
    incomplete_details: null,
    model: prompt.model,
    output: outputOf(reply, prompt),
  }),

  usage: (input_tokens, output_tokens) => ({
    usage: {
      input_tokens,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input_tokens + output_tokens,
    },
  }),

  stream(answer) {
    const events: JsonObject[] = [
      { type: 'created', response: { ...answer, status: 'in_progress', output: [], usage: null } },
      ...asArray(answer.output).map(asObject).flatMap(itemEvents),
      { type: 'completed', response: answer },
    ];
    return events.map((event, sequence_number) => {
      const name = `response.${event.type}`;
      return { name, data: { ...event, type: name, sequence_number } };
    });
  },

  asksFor,
  forcedTool: '/tool_choice/name',
  outputSchemas: ['/text/format/schema'],
};
