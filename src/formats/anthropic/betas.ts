/** Source: Anthropic's page on mid-conversation system messages (2026-11-01) and @anthropic-ai/sdk 1.25.0. */
export const BETAS = {
  toolChanges: 'mid-conversation-tool-changes-2026-07-01',
  inlineTools: 'inline-tools-2026-09-15',
  clearAt: 'mid-conversation-system-clear-at-2026-08-21',
  outputConfig: 'mid-conversation-output-config-2026-07-01',
  /** What Claude Code 2.1.358 sends for the same feature. */
  perTurnControl: 'per-turn-control-2026-07-01',
  thinkingBinding: 'thinking-binding-controls-2026-08-01',
  threads: 'message-threads-2026-08-12',
  compaction: 'compact-2026-09-04',
} as const;
