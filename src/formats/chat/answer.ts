import type { AnswerReader } from '../format';
import { latestCount, membersOf, usageOf } from '../shared/usage';

/** Where hosts report the tokens read. All of them count these within `prompt_tokens`. */
const READ = [
  ['prompt_tokens_details', 'cached_tokens'], // openai 7.83.0, and most hosts
  ['prompt_cache_hit_tokens'], // api-docs.deepseek.com, context caching
  ['cached_tokens'], // @ai-sdk/moonshotai 3.0.98
  ['num_cached_tokens'], // @ai-sdk/mistral
  ['cache_read_input_tokens'], // LiteLLM, for Claude
];

const WRITTEN = [
  ['prompt_tokens_details', 'cache_write_tokens'], // OpenAI, OpenRouter and Kimi
  ['prompt_tokens_details', 'cache_creation_input_tokens'], // help.aliyun.com, context cache
  ['cache_creation_input_tokens'], // LiteLLM, for Claude
];

export const answer: AnswerReader = {
  cacheReport(events) {
    // Groq's streams have their usage under `x_groq`.
    const usages = membersOf([...membersOf(events, 'x_groq'), ...events], 'usage');
    return {
      usage: usageOf(
        latestCount(usages, ['prompt_tokens']),
        latestCount(usages, ...READ),
        latestCount(usages, ...WRITTEN),
      ),
    };
  },
};
