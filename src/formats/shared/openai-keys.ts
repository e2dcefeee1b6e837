// What Responses and Chat Completions share of their fields. Sources: OpenAI's guide to prompt caching, and the
// reasons for a miss in openai 7.83.0.

import { isRouted } from '../../providers/models';
import type { Destination } from '../../wire/prompt';
import { type CacheKey, effortDefaults, type FieldTable } from './fields';

const atOpenAi = ({ firstParty }: Destination): boolean => firstParty;

/** What the model reads changes behind a proxy too. A router that takes `vendor/model` translates settings. */
const reachesGpt = ({ firstParty, facts, model }: Destination): boolean =>
  firstParty || (facts.family === 'gpt' && !isRouted(model));

/** These are written into the hidden text that opens the prompt. */
const RENDERED: CacheKey = { loses: 'tools', documented: reachesGpt };
export const FORMAT_KEY: CacheKey = { ...RENDERED, defaults: [{ type: 'text' }] };
export const VERBOSITY_KEY: CacheKey = { ...RENDERED, defaults: ['medium'] };
export const EFFORT_KEY: CacheKey = { ...RENDERED, ...effortDefaults('medium', 'none') };

export const OPENAI_FIELDS: FieldTable = {
  model: 'prompt',
  tools: 'prompt',

  parallel_tool_calls: [{ ...RENDERED, defaults: [true] }],
  service_tier: [
    {
      loses: 'tools',
      documented: atOpenAi,
      defaults: ['auto'],
      likelyDefaults: ['default'],
      canonical: (tier) => (tier === 'fast' ? 'priority' : tier),
    },
  ],
  prompt_cache_key: [{ loses: 'tools', documented: atOpenAi }],
  // vLLM keeps a cache for each salt.
  cache_salt: [{ loses: 'tools' }],

  // These say where entries are written and how long they last, and not what they hold.
  cache_control: 'neither',
  prompt_cache_options: 'neither',
  prompt_cache_retention: 'neither',
  // OpenAI recommends it as the way to hold tools back and keep the cache.
  tool_choice: 'neither',
  metadata: 'neither',
  moderation: 'neither',
  safety_identifier: 'neither',
  store: 'neither',
  stream: 'neither',
  stream_options: 'neither',
  temperature: 'neither',
  top_logprobs: 'neither',
  top_p: 'neither',
  user: 'neither',
};
