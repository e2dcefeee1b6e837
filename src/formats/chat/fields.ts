// Every field of a request in openai 7.83.0, and those of compatible hosts that change the prompt.
// OpenAI names its cache keys for Responses. Their twins here are taken to act alike.

import { asObject, type Json } from '../../json/value';
import type { FieldTable } from '../shared/fields';
import { EFFORT_KEY, FORMAT_KEY, OPENAI_FIELDS, VERBOSITY_KEY } from '../shared/openai-keys';

/** These choose what the response shows of the reasoning. */
function withoutDisplay(setting: Json): Json {
  const { display, exclude, summary, ...rest } = asObject(setting);
  return typeof setting === 'object' ? rest : setting;
}

export const FIELDS: FieldTable = {
  messages: 'prompt',
  functions: 'prompt',

  response_format: [FORMAT_KEY],
  verbosity: [VERBOSITY_KEY],
  reasoning_effort: [EFFORT_KEY],
  web_search_options: [{ loses: 'system' }],
  ...OPENAI_FIELDS,
  // Of DeepSeek and Kimi, OpenRouter, Qwen and vLLM, which do not document the effect on the cache.
  thinking: [
    {
      loses: 'history',
      canonical: withoutDisplay,
      defaults: ({ thinksByDefault }) => (thinksByDefault === 'no' ? [] : [{ type: 'enabled' }]),
    },
  ],
  reasoning: [{ loses: 'history', canonical: withoutDisplay, defaults: [{}] }],
  enable_thinking: [{ loses: 'history' }],
  chat_template_kwargs: [{ loses: 'tools', defaults: [{}] }],

  audio: 'neither',
  frequency_penalty: 'neither',
  function_call: 'neither',
  logit_bias: 'neither',
  logprobs: 'neither',
  max_completion_tokens: 'neither',
  max_tokens: 'neither',
  modalities: 'neither',
  n: 'neither',
  prediction: 'neither',
  presence_penalty: 'neither',
  seed: 'neither',
  stop: 'neither',
};
