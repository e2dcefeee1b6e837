import { asNumber, asObject } from '../../json/value';
import type { AnswerReader } from '../format';

export const answer: AnswerReader = {
  usage(event) {
    const usage = asObject(event.usage);
    const uncached = asNumber(usage.inputTokens);
    const cached_tokens = asNumber(usage.cacheReadInputTokens);
    // `inputTokens` leaves out both cache counts.
    const written = asNumber(usage.cacheWriteInputTokens) ?? 0;
    return {
      input_tokens: uncached === undefined ? undefined : uncached + written + (cached_tokens ?? 0),
      cached_tokens,
    };
  },
};
