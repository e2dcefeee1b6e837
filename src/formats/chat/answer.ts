import { asNumber, asObject, valueAt } from '../../json/value';
import type { AnswerReader } from '../format';

export const answer: AnswerReader = {
  usage(event) {
    const usage = asObject(event.usage);
    // DeepSeek and Kimi have fields of their own.
    const cached =
      valueAt(usage, 'prompt_tokens_details', 'cached_tokens') ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens;
    return { input_tokens: asNumber(usage.prompt_tokens), cached_tokens: asNumber(cached) };
  },
};
