import type { Shape } from '../format';
import { asksModelAboutInput, firstOf, hasKey, namesModelOf } from '../shared/shapes';

/** A Responses request has a `model` and an `input` too, but none of these keys or types. */
const OWN_KEYS = ['system_instruction', 'generation_config'];
const OWN_INPUT_TYPES = new Set<unknown>(['user_input', 'system_input', 'function_result', 'text']);

export const shape: Shape = {
  paths: [/\/interactions$/],
  commonPath: true,
  historyKeys: ['input', 'previous_interaction_id'],
  promptKeys: ['input', 'tools', 'system_instruction'],
  answerReferences: ['previous_interaction_id'],
  evidence(body) {
    if (hasKey(body, 'previous_interaction_id') && hasKey(body, 'model', 'agent')) return 'unique';
    if (!asksModelAboutInput(body)) return undefined;
    const { type, role } = firstOf(body, 'input');
    if (hasKey(body, ...OWN_KEYS) || OWN_INPUT_TYPES.has(type)) return 'unique';
    const looksLikeResponses = role || hasKey(body, 'instructions', 'previous_response_id');
    return namesModelOf(body, 'gemini') && !looksLikeResponses ? 'typical' : undefined;
  },
};
