// Every field of a request in @google/genai 3.12.0. Google does not say what any of them does to the cache, so the keys
// are those that change the model's input.

import type { FieldTable } from '../shared/fields';

export const FIELDS: FieldTable = {
  model: 'prompt',
  agent: 'prompt',
  system_instruction: 'prompt',
  tools: 'prompt',
  input: 'prompt',
  previous_interaction_id: 'prompt',

  // It names an explicit cache, which holds the start of the prompt.
  cached_content: [{ loses: 'system' }],
  generation_config: [{ path: '/thinking_level', loses: 'history' }],
  response_format: [{ loses: 'history' }],

  // It says whether entries are written, and not what they hold.
  cache_control: 'neither',
  background: 'neither',
  continuation_token: 'neither',
  environment: 'neither',
  input_mode: 'neither',
  labels: 'neither',
  response_mime_type: 'neither',
  response_modalities: 'neither',
  safety_settings: 'neither',
  service_tier: 'neither',
  store: 'neither',
  stream: 'neither',
  webhook_config: 'neither',
};
