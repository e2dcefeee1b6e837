import type { RuleId } from '../../scenario/rule-ids';
import { cacheUnused } from './cache-unused';
import { deferredToolsChanged } from './deferred-tools-changed';
import { expectationFailed } from './expectation-failed';
import { gateWeakened } from './gate-weakened';
import { gatedToolExposed } from './gated-tool-exposed';
import { gatedToolMissing } from './gated-tool-missing';
import { gatedToolNamed } from './gated-tool-named';
import { invalidRequest } from './invalid-request';
import { nothingCompared } from './nothing-compared';
import { partialRecording } from './partial-recording';
import { prefixBreak } from './prefix-break';
import type { Rule } from './rule';
import { scriptMismatch } from './script-mismatch';
import { sharedPrefix } from './shared-prefix';
import { snapshotChanged } from './snapshot-changed';
import { staleAllow } from './stale-allow';
import { unmatchedName } from './unmatched-name';

export const RULES: Record<RuleId, Rule> = {
  'prefix-break': prefixBreak,
  'shared-prefix': sharedPrefix,
  'deferred-tools-changed': deferredToolsChanged,
  'gated-tool-exposed': gatedToolExposed,
  'gated-tool-named': gatedToolNamed,
  'gated-tool-missing': gatedToolMissing,
  'invalid-request': invalidRequest,
  'cache-unused': cacheUnused,
  'expectation-failed': expectationFailed,
  'stale-allow': staleAllow,
  'unmatched-name': unmatchedName,
  'gate-weakened': gateWeakened,
  'snapshot-changed': snapshotChanged,
  'script-mismatch': scriptMismatch,
  'partial-recording': partialRecording,
  'nothing-compared': nothingCompared,
};
