import type { Shape } from '../format';
import { firstOf } from '../shared/shapes';

export const shape: Shape = {
  paths: [/\/([^/]+):(?:streamG|g)enerateContent$/],
  historyKeys: ['contents'],
  promptKeys: ['contents', 'tools', 'toolConfig', 'tool_config', 'systemInstruction', 'system_instruction'],
  evidence: (body) => (firstOf(body, 'contents').parts ? 'unique' : undefined),
};
