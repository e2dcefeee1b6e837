import { asNumber, asObject } from '../../json/value';
import type { AnswerReader } from '../format';

export const answer: AnswerReader = {
  usage(event) {
    const usage = asObject(event.usageMetadata);
    const input_tokens = asNumber(usage.promptTokenCount);
    // Gemini leaves a count of zero out.
    return { input_tokens, cached_tokens: asNumber(usage.cachedContentTokenCount) ?? (input_tokens && 0) };
  },
};
