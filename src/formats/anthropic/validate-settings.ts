// Settings that Anthropic's Messages API refuses. Sources: its pages on defining tools and on API versions, and
// @anthropic-ai/sdk 1.25.0.

import { asArray, asObject, asString, valueAt } from '../../json/value';
import type { PromptFrame } from '../../wire/prompt';
import { type Check, type Hit, never } from '../shared/checks';
import { claudeSettingChecks, onClaude } from '../shared/claude-checks';
import { isBlank, undeclaredChoice } from '../shared/common-checks';
import { foreignFields, refusedEffort, sentToVendor } from '../shared/field-checks';
import { typeOf } from '../shared/reading';
import { onNewerVersion } from './validate-messages';

function forcedChoice({ model, facts, body: { fields } }: PromptFrame): Hit | false {
  const choice = typeOf(fields.tool_choice);
  if (choice !== 'any' && choice !== 'tool') return false;
  if (facts.forcedToolChoice && typeOf(fields.thinking) !== 'enabled') return false;
  const condition = facts.forcedToolChoice ? ' while thinking is enabled' : '';
  return { pointer: '/tool_choice', message: `${model} does not take a forced tool_choice${condition}.` };
}

function samplingOnNewerVersion(prompt: PromptFrame): Hit | false {
  const key = ['temperature', 'top_p', 'top_k'].find((it) => prompt.body.fields[it] != null);
  return (
    key !== undefined &&
    onNewerVersion(prompt) && { pointer: `/${key}`, message: `API version ${prompt.apiVersion} takes no ${key}.` }
  );
}

export const settingChecks: Check<PromptFrame>[] = [
  ...claudeSettingChecks({
    pointers: {
      thinking: '/thinking/type',
      budget: '/thinking/budget_tokens',
      maxTokens: '/max_tokens',
      temperature: '/temperature',
      topP: '/top_p',
      topK: '/top_k',
    },
    read({ thinking, output_config, max_tokens, temperature, top_p, top_k }) {
      const { type, budget_tokens } = asObject(thinking);
      const { effort } = asObject(output_config);
      return {
        thinking: type,
        budget: budget_tokens,
        effort,
        maxTokens: max_tokens,
        temperature,
        topP: top_p,
        topK: top_k,
      };
    },
  }),
  foreignFields({
    max_completion_tokens: 'max_tokens',
    stop: 'stop_sequences',
    response_format: 'output_config.format',
    reasoning_effort: 'output_config.effort',
    parallel_tool_calls: 'tool_choice.disable_parallel_tool_use',
    prompt_cache_key: 'cache_control',
    user: 'metadata.user_id',
    stream_options: null,
    frequency_penalty: null,
    presence_penalty: null,
    seed: null,
    store: null,
    n: null,
  }),
  // "max_tokens: Field required": github.com/immersive-translate/immersive-translate/issues/3993
  {
    cause: 'setting-value',
    fix: 'Send max_tokens.',
    // No client gets far without it, so it is more likely the log that left it out.
    certain: never,
    // Whether a thread remembers it is not known.
    applies: (prompt) => sentToVendor(prompt) && !prompt.held,
    find: ({ body }) =>
      body.fields.max_tokens == null && {
        pointer: '',
        subject: 'max_tokens',
        message: 'The request has no max_tokens.',
      },
  },
  refusedEffort('/output_config/effort', ({ body }) => valueAt(body.fields.output_config, 'effort')),
  {
    cause: 'setting-value',
    fix: 'Send an object, such as {"type": "auto"}.',
    applies: onClaude,
    find: ({ body }) =>
      typeof body.fields.tool_choice === 'string' && { pointer: '/tool_choice', message: 'tool_choice is a string.' },
  },
  {
    cause: 'setting-value',
    fix: 'Leave it out.',
    applies: onClaude,
    find: ({ body }) =>
      asArray(body.fields.stop_sequences).some(isBlank) && {
        pointer: '/stop_sequences',
        message: 'A stop sequence is only white space.',
      },
  },
  { cause: 'api-version', fix: 'Leave temperature, top_p and top_k out.', find: samplingOnNewerVersion },
  {
    cause: 'unsupported-on-model',
    fix: 'Set tool_choice to auto, and ask for the tool in the prompt.',
    applies: onClaude,
    find: forcedChoice,
  },
  undeclaredChoice(({ body }) => [asString(valueAt(body.fields.tool_choice, 'name'))], '/tool_choice'),
  {
    cause: 'conflicting-state',
    fix: 'Send one of the two.',
    find: ({ body: { fields } }) =>
      fields.compaction != null &&
      fields.context_management != null && {
        pointer: '/compaction',
        message: 'compaction cannot go with context_management.',
      },
  },
];
