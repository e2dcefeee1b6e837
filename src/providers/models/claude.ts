import { MARKER_TERMS } from '../cache-terms';
import type { Family, ModelRow } from './facts';

const KEEPS_THINKING: ModelRow = { cache: { stripsThinking: false } };
/** The models from mid-2026 on, for which no page says whether they take tool changes. */
const NEWEST: ModelRow = {
  cache: { minimumTokens: 512 },
  systemRole: 'yes',
  toolChanges: 'unconfirmed',
  thinkingBinding: 'newer-accounts',
  forcedToolChoice: false,
};

export const claude: Family = {
  name: 'claude',
  ids: [
    /claude-(?<line>opus|sonnet|haiku|fable|mythos)-(?<major>\d{1,2})(?:[-.](?<minor>\d{1,2}))?(?!\d)/i,
    /claude-(?<major>\d)(?:[-.](?<minor>\d))?-(?<line>opus|sonnet|haiku)/i,
  ],
  source:
    "Anthropic's pages on prompt caching, tool search and mid-conversation system messages (2026-08-22 and 2026-11-01), @anthropic-ai/sdk 1.25.0 and @ai-sdk/anthropic 4.0.129",
  rows: [
    {
      cache: { ...MARKER_TERMS, keyedOnImages: true, stripsThinking: true },
      adaptiveThinking: false,
      topLevelMarkerOnBedrock: false,
      markerLifetimes: false,
      refusedBesideResult: 'attachments',
      demandsResults: true,
    },
    { since: '4.5', toolSearch: true, markerLifetimes: true },
    { since: '4.6', adaptiveThinking: true, prefill: false },
    { since: '4.7', budgetedThinking: false, topLevelMarkerOnBedrock: true },
    { since: '5', ...KEEPS_THINKING, systemRole: 'ignored' },
    { since: '5.6', strictLimitsKnown: false },

    { line: 'opus', since: '4.5', cache: { minimumTokens: 4096, stripsThinking: false } },
    { line: 'opus', since: '4.7', cache: { minimumTokens: 2048 } },
    { line: 'opus', since: '4.8', cache: { minimumTokens: 1024 }, systemRole: 'yes', toolChanges: 'reference' },
    { line: 'opus', since: '5', cache: { minimumTokens: 512 } },
    { line: 'opus', since: '5.5', ...NEWEST, toolChanges: 'definition' },
    { line: 'opus', since: '5.6', toolChanges: 'unconfirmed' },

    { line: 'sonnet', since: '4.6', ...KEEPS_THINKING },
    { line: 'sonnet', since: '5.5', ...NEWEST },

    { line: 'haiku', cache: { minimumTokens: 2048 } },
    { line: 'haiku', since: '4.5', cache: { minimumTokens: 4096 } },
    { line: 'haiku', since: '5.5', ...NEWEST, forcedToolChoice: true },

    { line: 'fable', cache: { minimumTokens: 512 }, systemRole: 'yes', toolChanges: 'reference' },
    { line: 'fable', since: '5.1', ...NEWEST },
    { line: 'fable', since: '5.2', thinkingBinding: 'always' },

    { line: 'mythos', cache: { minimumTokens: 512 }, systemRole: 'yes', toolChanges: 'unconfirmed' },
    { line: 'mythos', since: '5.1', ...NEWEST, thinkingBinding: 'always' },

    // Defaults, from the guide in @ai-sdk/anthropic 4.0.129. From 5.5 on it names the effort of only a few models.
    { defaultEffort: 'high' },
    { since: '5', thinksByDefault: 'yes' },
    { since: '5.5', defaultEffort: undefined },
    { ids: /opus-5[-.]5|sonnet-5[-.]6/i, defaultEffort: 'medium' },
    { ids: /sonnet-5[-.]5/i, defaultEffort: 'high' },

    // From Anthropic's page on effort.
    { refusedEfforts: ['low', 'medium', 'high', 'xhigh', 'max'] },
    { line: 'opus', since: '4.5', refusedEfforts: ['xhigh', 'max'] },
    { since: '4.6', refusedEfforts: ['xhigh'] },
    { since: '4.7', refusedEfforts: [] },

    // Limits. Windows are from @pydantic/genai-prices 0.1.13; Sonnet 4 and 4.5 have had the larger one under a beta.
    { contextWindow: 200_000 },
    { line: 'sonnet', since: '4', contextWindow: 1_000_000, outputLimit: 64_000 },
    { line: 'opus', since: '4', outputLimit: 32_000 },
    { since: '4.1', sampling: 'one-of' },
    { since: '4.5', outputLimit: 64_000 },
    { since: '4.6', contextWindow: 1_000_000, outputLimit: 128_000 },
    { since: '4.7', sampling: 'defaults' },
    { since: '5.7', contextWindow: undefined, outputLimit: undefined },
    { line: 'opus', since: '5', thinkingOff: 'up-to-high-effort' },
    { since: '5.5', thinkingOff: 'never' },
    { line: 'haiku', since: '5.5', thinkingOff: 'up-to-high-effort' },
    { line: 'fable', thinkingOff: 'never' },
  ],
};
