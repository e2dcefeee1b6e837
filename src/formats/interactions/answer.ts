// A stream need not repeat its steps at the end, so they are put together from their pieces:
//   step.start {index: 0, step: {type: "function_call", id, name}}
//   step.delta {index: 0, delta: {type: "arguments_delta", arguments: '{"id":'}}, then one with '"7"}'

import { tryParseJson } from '../../json/parse';
import { asArray, asObject, asString, type Json, type JsonObject, textOf } from '../../json/value';
import type { AnswerReader } from '../format';
import { latestCount, latestText, membersOf, usageOf } from '../shared/usage';
import { stepReaders } from './read-steps';

/** The events that open and close a stream hold the interaction. A plain response is the interaction itself. */
const interactionIn = (event: JsonObject): JsonObject => asObject(event.interaction ?? event);

function withContent(contents: Json[], added: JsonObject): Json[] {
  const last = asObject(contents.at(-1));
  if (added.type !== 'text' || last.type !== 'text') return [...contents, added];
  return contents.with(-1, { ...last, text: textOf(last.text) + textOf(added.text) });
}

function withDelta(step: JsonObject, delta: JsonObject): JsonObject {
  switch (delta.type) {
    case 'arguments_delta':
      return { ...step, arguments: (asString(step.arguments) ?? '') + textOf(delta.arguments) };
    case 'thought_summary':
      return { ...step, summary: withContent(asArray(step.summary), asObject(delta.content)) };
    case 'thought_signature':
      return { ...step, signature: delta.signature };
    case 'text':
    case 'image':
    case 'audio':
    case 'video':
    case 'document':
      return { ...step, content: withContent(asArray(step.content), delta) };
    default:
      // A hosted tool's delta has its step's type, and holds the rest of that step. Annotations are not prompt.
      return delta.type === step.type ? { ...step, ...delta } : step;
  }
}

function streamedSteps(events: JsonObject[]): JsonObject[] {
  const steps = new Map<unknown, JsonObject>();
  for (const { event_type, index, step, delta } of events) {
    const started = steps.get(index);
    if (event_type === 'step.start') steps.set(index, asObject(step));
    else if (event_type === 'step.delta' && started) steps.set(index, withDelta(started, asObject(delta)));
  }
  return [...steps.values()].map((step) =>
    typeof step.arguments === 'string' ? { ...step, arguments: tryParseJson(step.arguments) } : step,
  );
}

export const answer: AnswerReader = {
  cacheReport(events) {
    const usages = membersOf(events.map(interactionIn), 'usage');
    // Gemini leaves a count of zero out.
    return {
      usage: usageOf(latestCount(usages, ['total_input_tokens']), latestCount(usages, ['total_cached_tokens']) ?? 0),
    };
  },

  turn(events) {
    const interactions = events.map(interactionIn);
    const steps = interactions.map((it) => asArray(it.steps)).findLast(({ length }) => length) ?? streamedSteps(events);
    // A response may repeat the request's own steps before the model's.
    const lastSent = steps.findLastIndex((step) =>
      /^(user_input|system_input|function_result)$/.test(textOf(asObject(step).type)),
    );
    return {
      id: latestText(interactions, ['id'], ['interaction_id']),
      items: steps.slice(lastSent + 1),
      reader: stepReaders.server,
    };
  },
};
