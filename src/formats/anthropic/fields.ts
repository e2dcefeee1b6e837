// Every field of a request in @anthropic-ai/sdk 1.25.0, and those that Bedrock and Vertex add.
// Sources for the keys: Anthropic's pages on prompt caching, cache diagnostics and skills (2026-08-22).

import { asArray, asObject, type Json } from '../../json/value';
import type { Destination } from '../../wire/prompt';
import { OUTPUT_CONFIG_KEYS, THINKING_KEYS } from '../shared/claude-keys';
import type { CacheKey, FieldTable } from '../shared/fields';
import { unless } from '../shared/tidy';

export const reachesClaude = ({ firstParty, facts }: Destination): boolean => firstParty || facts.family === 'claude';

const documented = (...keys: CacheKey[]): CacheKey[] => keys.map((key) => ({ ...key, documented: reachesClaude }));

function choiceOf(choice: Json): Json {
  const { disable_parallel_tool_use, ...rest } = asObject(choice);
  return { ...rest, disable_parallel_tool_use: unless(disable_parallel_tool_use, false) };
}

/** A server's tools join the prompt. Its address and token do not, and may rotate. */
function offeredTools(servers: Json): Json {
  return asArray(servers)
    .map(asObject)
    .map(({ name, tool_configuration }) => ({ name, tool_configuration }));
}

export const FIELDS: FieldTable = {
  model: 'prompt',
  tools: 'prompt',
  system: 'prompt',
  messages: 'prompt',
  thread: 'prompt',

  speed: documented({ loses: 'system', defaults: ['standard'] }),
  container: documented({ path: '/skills', loses: 'system', defaults: [[]] }),
  thinking: documented(...THINKING_KEYS),
  output_config: documented(...OUTPUT_CONFIG_KEYS),
  output_format: documented({ name: 'output_config.format', loses: 'history' }),
  tool_choice: [{ loses: 'history', defaults: [{ type: 'auto' }], canonical: choiceOf }],
  context_management: [{ loses: 'history', defaults: [{}, { edits: [] }] }],
  mcp_servers: [{ loses: 'tools', defaults: [[]], canonical: offeredTools }],
  // Left out, it is the workspace's own region.
  inference_geo: [{ loses: 'tools', optional: true }],

  // The betas are a key too. They mostly come in a header, so the reader joins them by itself.
  anthropic_beta: 'neither',
  betas: 'neither',
  // It says where entries are written, and not what they hold.
  cache_control: 'neither',
  anthropic_version: 'neither',
  billing_policy: 'neither',
  compaction: 'neither',
  diagnostics: 'neither',
  fallback_credit_token: 'neither',
  fallbacks: 'neither',
  max_tokens: 'neither',
  metadata: 'neither',
  resumption: 'neither',
  server_timeout_minutes: 'neither',
  service_tier: 'neither',
  stop_sequences: 'neither',
  stream: 'neither',
  temperature: 'neither',
  top_k: 'neither',
  top_p: 'neither',
  user_profile_id: 'neither',
  workspace_id: 'neither',
};
