import { asArray, valueAt } from '../../json/value';
import type { Shape } from '../format';
import { firstOf, hasKey } from '../shared/shapes';

export const shape: Shape = {
  paths: [/\/model\/(.+)\/converse(?:-stream)?$/],
  historyKeys: ['messages'],
  promptKeys: ['messages', 'toolConfig', 'system'],
  evidence(body) {
    const { role, content } = firstOf(body, 'messages');
    const [block] = asArray(content);
    const isUntyped = block && !valueAt(block, 'type');
    return role && (isUntyped || hasKey(body, 'toolConfig', 'inferenceConfig', 'modelId')) ? 'unique' : undefined;
  },
};
