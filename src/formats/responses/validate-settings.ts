// Settings that the Responses API refuses. Sources: openai 7.83.0, @ai-sdk/openai 4.0.145, and the refusals quoted in
// public issues.

import { asNumber, asString, valueAt } from '../../json/value';
import type { PromptFrame } from '../../wire/prompt';
import { type Check, never } from '../shared/checks';
import { undeclaredChoice } from '../shared/common-checks';
import { foreignFields } from '../shared/field-checks';
import { gptSettingChecks, onGpt } from '../shared/openai-checks';

export const settingChecks: Check<PromptFrame>[] = [
  ...gptSettingChecks({ effort: ['reasoning', 'effort'], format: ['text', 'format'] }),
  foreignFields({
    max_tokens: 'max_output_tokens',
    max_completion_tokens: 'max_output_tokens',
    response_format: 'text.format',
    reasoning_effort: 'reasoning.effort',
    verbosity: 'text.verbosity',
    stop: null,
    seed: null,
    top_k: null,
  }),
  undeclaredChoice(({ body }) => [asString(valueAt(body.fields.tool_choice, 'name'))], '/tool_choice'),
  {
    cause: 'setting-value',
    fix: 'Raise it to 16.',
    applies: onGpt,
    find: ({ body }) =>
      (asNumber(body.fields.max_output_tokens) ?? 16) < 16 && {
        pointer: '/max_output_tokens',
        message: 'max_output_tokens is under 16.',
      },
  },
  {
    cause: 'conflicting-state',
    fix: 'Send previous_response_id or conversation, not both.',
    find: ({ held }) =>
      Boolean(held?.previousResponse && held.conversation) && {
        pointer: '/conversation',
        message: 'Both previous_response_id and conversation are set.',
      },
  },
  {
    cause: 'saved-prompt',
    fix: 'Send the text of the prompt as instructions.',
    // Recordings from before saved prompts were withdrawn were accepted.
    certain: never,
    find: ({ body }) =>
      body.fields.prompt != null && { pointer: '/prompt', message: 'Saved prompts are no longer accepted.' },
  },
  {
    cause: 'unsupported-on-model',
    fix: 'Use prompt_cache_options.ttl.',
    certain: never,
    find: ({ body, model, facts }) =>
      body.fields.prompt_cache_retention != null &&
      !facts.cacheRetention && {
        pointer: '/prompt_cache_retention',
        message: `${model} does not take prompt_cache_retention.`,
      },
  },
];
