import type { Shape } from '../format';
import { firstOf, hasKey } from '../shared/shapes';

export const shape: Shape = {
  paths: [/\/deployments\/([^/]+)\/chat\/completions$/, /\/chat\/completions$/],
  historyKeys: ['messages'],
  promptKeys: ['messages', 'tools', 'functions'],
  evidence(body, endpoint) {
    const { role } = firstOf(body, 'messages');
    if (!role || !(body.fields.model || endpoint.model) || hasKey(body, 'system')) return undefined;
    return role === 'system' || role === 'developer' || firstOf(body, 'tools').function ? 'typical' : 'possible';
  },
};
