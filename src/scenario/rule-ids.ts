export const RULE_IDS = [
  'prefix-break',
  'shared-prefix',
  'deferred-tools-changed',
  'gated-tool-exposed',
  'gated-tool-named',
  'gated-tool-missing',
  'invalid-request',
  'cache-unused',
  'expectation-failed',
  'stale-allow',
  'unmatched-name',
  'gate-weakened',
  'snapshot-changed',
  'script-mismatch',
  'partial-recording',
  'nothing-compared',
] as const;

export type RuleId = (typeof RULE_IDS)[number];
