// Claude's cache keys that Anthropic's API and Bedrock Converse both carry.
// Sources: Anthropic's pages on prompt caching, structured outputs and task budgets (2026-08-22).

import { asObject, type Json } from '../../json/value';
import { type CacheKey, effortDefaults } from './fields';

/** `display` and `block_binding` change the response, and not the prompt. */
export const THINKING_KEYS: CacheKey[] = [
  {
    path: '/type',
    loses: 'history',
    defaults: ({ thinksByDefault }) => [thinksByDefault === 'no' ? 'disabled' : 'adaptive'],
  },
  { path: '/budget_tokens', loses: 'history' },
];

export const EFFORT_KEY: CacheKey = { path: '/effort', loses: 'history', ...effortDefaults('medium', 'high') };

function withRemaining(budget: Json): Json {
  const { total, remaining } = asObject(budget);
  return { ...asObject(budget), remaining: remaining ?? total };
}

export const OUTPUT_CONFIG_KEYS: CacheKey[] = [
  EFFORT_KEY,
  { path: '/format', loses: 'history' },
  { path: '/task_budget', loses: 'history', canonical: withRemaining },
];
