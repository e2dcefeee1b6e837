// Every field of a request in @aws-sdk/client-bedrock-runtime 3.1199.0. AWS lists no cache keys, so these are the ones
// that Anthropic documents for the same models.

import { asArray, textOf } from '../../json/value';
import { EFFORT_KEY, OUTPUT_CONFIG_KEYS, THINKING_KEYS } from '../shared/claude-keys';
import type { CacheKey, FieldTable } from '../shared/fields';

const under = (path: string, keys: CacheKey[]): CacheKey[] => keys.map((key) => ({ ...key, path: path + key.path }));

/** It stands inside `toolConfig`, beside the tools. */
export const TOOL_CHOICE_KEY: CacheKey = { loses: 'history', defaults: [{ auto: {} }] };

export const FIELDS: FieldTable = {
  modelId: 'prompt',
  toolConfig: 'prompt',
  system: 'prompt',
  messages: 'prompt',

  additionalModelRequestFields: [
    ...under('/thinking', THINKING_KEYS),
    ...under('/reasoning_config', THINKING_KEYS),
    ...under('/output_config', OUTPUT_CONFIG_KEYS),
    // Nova's.
    { path: '/reasoningConfig', loses: 'history', defaults: [{ type: 'disabled' }] },
    {
      path: '/anthropic_beta',
      loses: 'history',
      defaults: [[]],
      canonical: (betas) => [...new Set(asArray(betas).map(textOf))].sort(),
    },
  ],
  outputConfig: [EFFORT_KEY, { path: '/textFormat', loses: 'history' }],
  // They fill in a saved prompt, whose text the request does not show.
  promptVariables: [{ loses: 'system' }],

  additionalModelResponseFieldPaths: 'neither',
  guardrailConfig: 'neither',
  inferenceConfig: 'neither',
  performanceConfig: 'neither',
  projectIdentifier: 'neither',
  requestMetadata: 'neither',
  serviceTier: 'neither',
};
