import { asArray, asObject } from '../../json/value';
import type { AnswerReader } from '../format';
import { latestCount, membersOf, summedUsage, usageOf } from '../shared/usage';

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
    // Groq's streams have their usage under `x_groq`, and Kimi's in the last choice.
    const choices = events.map(({ choices }) => asObject(asArray(choices)[0]));
    const usages = membersOf([...membersOf(events, 'x_groq'), ...choices, ...events], 'usage');
    // llama.cpp's server reports its cache under `timings`, even in a stream that has no usage.
    const timings = membersOf(events, 'timings');
    const reused = latestCount(timings, ['cache_n']);
    const input = latestCount(usages, ['prompt_tokens']);
    return {
      usage: input
        ? usageOf(input, latestCount(usages, ...READ) ?? reused, latestCount(usages, ...WRITTEN))
        : summedUsage(latestCount(timings, ['prompt_n']), reused),
    };
  },
};
