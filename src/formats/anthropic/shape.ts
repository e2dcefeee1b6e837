import type { Shape } from '../format';
import { firstOf, hasKey, namesModelOf } from '../shared/shapes';

export const shape: Shape = {
  paths: [/\/messages$/],
  commonPath: true,
  historyKeys: ['messages'],
  promptKeys: ['messages', 'tools', 'system'],
  answerReferences: ['previous_message_id'],
  evidence(body, { headers }) {
    if (!firstOf(body, 'messages').role) return undefined;
    if (hasKey(body, 'anthropic_version') || headers?.['anthropic-version']) return 'unique';
    const isTypical = hasKey(body, 'system') || firstOf(body, 'tools').name || namesModelOf(body, 'claude');
    return isTypical ? 'typical' : undefined;
  },
};
