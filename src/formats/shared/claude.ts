// What holds for Claude on Anthropic's API and on Bedrock Converse alike.
import type { JsonObject } from '../../json/value';
import type { ModelFacts } from '../../providers/models/facts';

export const MAX_TOKENS = 4096;

export function thinkingSetting({ adaptiveThinking }: ModelFacts): JsonObject {
  return adaptiveThinking ? { type: 'adaptive' } : { type: 'enabled', budget_tokens: 1024 };
}
