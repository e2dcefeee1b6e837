import type { Shape } from '../format';
import { asksModelAboutInput } from '../shared/shapes';

export const shape: Shape = {
  paths: [/\/responses$/],
  commonPath: true,
  historyKeys: ['input', 'previous_response_id', 'conversation', 'prompt'],
  promptKeys: ['input', 'tools', 'instructions'],
  answerReferences: ['previous_response_id', 'item_reference', 'conversation'],
  evidence: (body) => (asksModelAboutInput(body) ? 'possible' : undefined),
};
