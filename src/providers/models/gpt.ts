import type { Family } from './facts';

const WITHOUT_EFFORT_NONE = /gpt-(6|6\.2|6\.3)-astra|gpt-6\.[12]-sol/i;

export const gpt: Family = {
  name: 'gpt',
  ids: [/(?:^|[/.:])(?:chat)?gpt-(?<major>\d)(?:\.(?<minor>\d+))?/i, /(?:^|\/)(?<line>o)\d/i],
  source: "OpenAI's guides to prompt caching and tool search, openai 7.83.0 and @ai-sdk/openai 4.0.145",
  rows: [
    { cache: { minimumTokens: 1024, step: 128, oftenMisses: true }, reasons: false, demandsResults: true },
    { line: 'o', reasons: true },
    { since: '5', reasons: true },
    { since: '5.4', toolSearch: true, chatTools: 'no-effort' },
    { since: '5.5', chatTools: 'likely-no-effort' },
    {
      since: '5.6',
      cache: { writes: 'at-message-ends', step: 1, lifetime: 1800, usualLifetime: 1800, longestLifetime: 43_200 },
      chatTools: 'effort-none',
    },
    { since: '6', cacheRetention: false },
    // Chat Completions demands that effort beside tools.
    { ids: WITHOUT_EFFORT_NONE, chatTools: 'unsupported' },

    // Defaults, from the notes on `reasoning` in OpenAI's types. They name no effort for the models after 5.1.
    { defaultEffort: 'medium', reasoningContext: 'current_turn' },
    { since: '5.1', defaultEffort: 'none' },
    { since: '5.2', defaultEffort: undefined },
    { ids: /-(pro|codex|chat)/i, defaultEffort: undefined },
    { ids: /gpt-5-pro/i, defaultEffort: 'high' },
    { since: '5.6', reasoningContext: 'all_turns' },

    // As the models' refusals state them. From 5.6 on, only the lack of `none` is known.
    { line: 'o', refusedEfforts: ['none', 'minimal'] },
    { since: '5', refusedEfforts: ['none', 'xhigh'] },
    { since: '5.1', refusedEfforts: ['minimal'] },
    { since: '5.6', refusedEfforts: [] },
    { ids: WITHOUT_EFFORT_NONE, refusedEfforts: ['none'] },

    // Limits. Windows are from @pydantic/genai-prices 0.1.13, and are the largest of each version's models.
    { contextWindow: 128_000 },
    { ids: /gpt-4\.1/i, contextWindow: 1_050_000 },
    { line: 'o', contextWindow: 200_000, sampling: 'defaults' },
    { since: '5', contextWindow: 400_000, sampling: 'defaults' },
    { since: '5.1', sampling: 'without-reasoning' },
    { since: '5.4', contextWindow: 1_050_000 },
    { since: '6.2', contextWindow: undefined },
    { ids: /gpt-5\.4-(mini|nano)/i, contextWindow: 400_000 },
    { ids: /gpt-5-chat/i, sampling: 'any' },
  ],
};
