// What holds for Claude on Anthropic's API and on Bedrock Converse alike.

import type { JsonObject } from '../../json/value';
import { type ClaudeModel, claudeModel } from '../../providers/models/claude';
import { bytesPerToken } from '../../providers/tokens';
import type { CacheRules } from '../../wire/prompt';

export const MAX_TOKENS = 4096;

/** Adaptive thinking came with 4.6, and 4.7 refuses the older form. */
export function thinkingSetting(model: ClaudeModel | undefined): JsonObject {
  return model && model.version < 406 ? { type: 'enabled', budget_tokens: 1024 } : { type: 'adaptive' };
}

/** For another vendor's model behind one of Claude's formats: it caches by itself, on terms that are not known. */
export function unknownCache(model: string): CacheRules {
  return {
    order: ['tools', 'system', 'history'],
    markersOnly: false,
    bytesPerToken: bytesPerToken(model),
    messageEndsCount: false,
  };
}

export function claudeCache(model: string): CacheRules {
  const facts = claudeModel(model);
  return {
    order: ['tools', 'system', 'history'],
    markersOnly: true,
    lookback: 20,
    lifetime: 300,
    minimumTokens: facts?.minimumTokens ?? 1024,
    bytesPerToken: bytesPerToken(model),
    messageEndsCount: false,
    stripsThinking: facts?.stripsThinking,
    keyedOnImages: facts !== undefined,
  };
}
