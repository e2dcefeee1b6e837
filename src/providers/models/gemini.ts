import type { Family } from './facts';

export const gemini: Family = {
  name: 'gemini',
  ids: [/gemini-(?<major>\d{1,2})(?:\.(?<minor>\d+))?(?!\d)/i],
  source: "Google's pages on context caching (2026-08-22) and on thought signatures",
  rows: [
    { cache: { minimumTokens: 2048, oftenMisses: true } },
    { since: '3', cache: { minimumTokens: 4096 }, signedCalls: 'yes' },
    { since: '4', signedCalls: 'likely' },
    { ids: /gemini-3(\.0)?-flash-preview|gemini-3\.1-pro-preview/i, cacheOn: { vertex: { minimumTokens: 6144 } } },

    // Limits. Windows are from @pydantic/genai-prices 0.1.13.
    { since: '2', contextWindow: 1_048_576, mixesTools: false, thinkingLevels: false },
    { since: '3', mixesTools: true, thinkingLevels: true },
    { ids: /gemini-2\.5-pro/i, thinkingOff: 'never' },
    { since: '4', contextWindow: undefined },
  ],
};
