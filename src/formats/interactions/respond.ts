import { asArray, asObject, type JsonObject, type MaybeJson, stringify, valueAt } from '../../json/value';
import type { Prompt } from '../../wire/prompt';
import { CREATED_AT, callsTools, isWarmUpLimit, type Responder, renderReply } from '../shared/responding';
import { render } from './render';

function configured({ body }: Prompt, ...path: string[]): MaybeJson {
  return valueAt(body.fields, 'generation_config', ...path);
}

/** A step as it is first announced, and the deltas that complete it. */
function inPieces(step: JsonObject): [start: JsonObject, ...deltas: JsonObject[]] {
  const { type } = step;
  switch (type) {
    case 'model_output':
      return [{ type }, ...asArray(step.content).map(asObject)];
    case 'thought': {
      const summary = asArray(step.summary).map((content) => ({ type: 'thought_summary', content }));
      return [{ type }, ...summary, { type: 'thought_signature', signature: step.signature }];
    }
    case 'function_call':
      return [
        { ...step, arguments: {} },
        { type: 'arguments_delta', arguments: stringify(step.arguments ?? {}) },
      ];
    default:
      return [step];
  }
}

function stepEvents(step: JsonObject, index: number): JsonObject[] {
  const [start, ...deltas] = inPieces(step);
  return [
    { event_type: 'step.start', index, step: start },
    ...deltas.map((delta) => ({ event_type: 'step.delta', index, delta })),
    { event_type: 'step.stop', index },
  ];
}

export const respond: Responder = {
  answer(reply, prompt) {
    const time = new Date(CREATED_AT * 1000).toISOString().replace('.000', '');
    const showsThoughts = configured(prompt, 'thinking_summaries') === 'auto';
    return {
      id: `interaction_${reply.id}`,
      object: 'interaction',
      model: prompt.model,
      status: callsTools(reply) ? 'requires_action' : 'completed',
      created: time,
      updated: time,
      steps: renderReply(render, reply, prompt).map((step) => (showsThoughts ? step : { ...step, summary: undefined })),
    };
  },

  usage: (total_input_tokens, total_output_tokens) => ({
    usage: {
      total_input_tokens,
      total_cached_tokens: 0,
      total_output_tokens,
      total_thought_tokens: 0,
      total_tokens: total_input_tokens + total_output_tokens,
    },
  }),

  // The last event leaves the steps out, as the API's may, so that a client which relies on them fails here too.
  stream({ steps, usage, ...interaction }) {
    const events: JsonObject[] = [
      { event_type: 'interaction.created', interaction: { ...interaction, status: 'in_progress' } },
      { event_type: 'interaction.status_update', interaction_id: interaction.id, status: 'in_progress' },
      ...asArray(steps).map(asObject).flatMap(stepEvents),
      { event_type: 'interaction.completed', interaction: { ...interaction, usage } },
    ];
    return [...events.map((data) => ({ name: data.event_type as string, data })), { name: 'done', data: '[DONE]' }];
  },

  asksFor: (prompt) => (isWarmUpLimit(configured(prompt, 'max_output_tokens')) ? 'warm-up' : undefined),

  forcedTool(prompt) {
    const { allowedTools = [] } = prompt;
    const mustCall = configured(prompt, 'tool_choice', 'allowed_tools', 'mode') === 'any';
    return mustCall && allowedTools.length === 1 ? allowedTools[0] : undefined;
  },

  outputSchemas: ['/response_format/schema', '/response_format/0/schema'],
};
