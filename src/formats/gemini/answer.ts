// Source: @google/genai 3.12.0. The Python library logs the same fields in snake_case.

import type { AnswerReader } from '../format';
import { latestCount, membersOf, usageOf } from '../shared/usage';

export const answer: AnswerReader = {
  cacheReport(events) {
    const usages = [...membersOf(events, 'usageMetadata'), ...membersOf(events, 'usage_metadata')];
    const input = latestCount(usages, ['promptTokenCount'], ['prompt_token_count']);
    // Gemini leaves a count of zero out.
    const cached = latestCount(usages, ['cachedContentTokenCount'], ['cached_content_token_count']) ?? 0;
    return { usage: usageOf(input, cached) };
  },
};
