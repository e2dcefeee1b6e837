// Settings that Chat Completions refuses. Sources: openai 7.83.0, github.com/openai/openai-openapi/issues/541, and
// the refusals quoted in public issues.

import { asArray, asString, valueAt } from '../../json/value';
import type { Enforced } from '../../providers/models/facts';
import type { PromptFrame } from '../../wire/prompt';
import { always, atVendor, type Check, type Hit, never } from '../shared/checks';
import { undeclaredChoice } from '../shared/common-checks';
import { foreignFields, sentToVendor } from '../shared/field-checks';
import { gptSettingChecks, onGpt } from '../shared/openai-checks';

/** For the hosts that switch thinking with a `thinking` field. */
export function thinks({ facts, body: { fields } }: PromptFrame): Enforced {
  const mode = valueAt(fields.thinking, 'type');
  if (mode === 'disabled' || fields.reasoning_effort === 'none') return 'no';
  return mode === 'enabled' ? 'yes' : facts.thinksByDefault;
}

function toolsWithReasoning({ model, facts, tools, body, firstParty }: PromptFrame): Hit | false {
  if (!firstParty || !tools.blocks.length || facts.chatTools === 'any-effort') return false;
  const effort = body.fields.reasoning_effort;
  const mustStateNone = facts.chatTools === 'effort-none';
  const lacksNone = facts.chatTools === 'unsupported';
  if (!lacksNone && (effort === 'none' || (effort == null && !mustStateNone))) return false;
  return {
    pointer: effort ? '/reasoning_effort' : '/tools',
    message: `${model} takes no function tools on Chat Completions while it reasons.`,
    uncertain: facts.chatTools === 'likely-no-effort',
    terms: lacksNone ? { cause: 'tools-with-reasoning', fix: 'Use the Responses API.' } : undefined,
  };
}

function forcedWhileThinking(prompt: PromptFrame): Hit | false {
  const choice = prompt.body.fields.tool_choice;
  const forced = choice === 'required' || valueAt(choice, 'type') === 'function';
  return (
    forced &&
    thinks(prompt) !== 'no' && {
      pointer: '/tool_choice',
      message: `${prompt.model} takes no forced tool while it thinks.`,
      uncertain: thinks(prompt) === 'likely',
    }
  );
}

function onlyBeside(key: string, other: string, hasOther: (prompt: PromptFrame) => boolean): Check<PromptFrame> {
  return {
    cause: 'conflicting-state',
    fix: `Leave ${key} out of such a request.`,
    applies: atVendor,
    find: (prompt) =>
      prompt.body.fields[key] != null &&
      !hasOther(prompt) && { pointer: `/${key}`, message: `${key} is set without ${other}.` },
  };
}

const hasTools = ({ body }: PromptFrame): boolean => body.prompt.has('tools') || body.prompt.has('functions');

export const settingChecks: Check<PromptFrame>[] = [
  {
    cause: 'tools-with-reasoning',
    fix: 'Set reasoning_effort to "none", or use the Responses API.',
    find: toolsWithReasoning,
  },
  {
    cause: 'conflicting-state',
    fix: 'Set tool_choice to "auto", or thinking.type to "disabled".',
    applies: ({ host }) => host.quirks.refusesForcedToolWhileThinking === true,
    certain: always,
    find: forcedWhileThinking,
  },
  {
    cause: 'unsupported-on-model',
    fix: 'Send max_completion_tokens in its place.',
    applies: onGpt,
    find: ({ body, facts, model }) =>
      body.fields.max_tokens != null &&
      facts.reasons && { pointer: '/max_tokens', message: `${model} does not take max_tokens.` },
  },
  foreignFields({
    max_output_tokens: 'max_completion_tokens',
    reasoning: 'reasoning_effort',
    thinking: 'reasoning_effort',
    stop_sequences: null,
    top_k: null,
  }),
  {
    cause: 'conflicting-state',
    fix: 'Leave max_tokens out.',
    applies: sentToVendor,
    find: ({ body: { fields }, facts }) =>
      fields.max_tokens != null &&
      fields.max_completion_tokens != null &&
      !facts.reasons && { pointer: '/max_tokens', message: 'max_tokens cannot go with max_completion_tokens.' },
  },
  {
    cause: 'setting-value',
    fix: 'Send four at most.',
    applies: sentToVendor,
    find: ({ body }) =>
      asArray(body.fields.stop).length > 4 && { pointer: '/stop', message: 'There are more than four stop sequences.' },
  },
  onlyBeside('tool_choice', 'tools', hasTools),
  { ...onlyBeside('parallel_tool_calls', 'tools', hasTools), certain: never },
  onlyBeside('stream_options', 'stream', ({ body }) => body.fields.stream === true),
  undeclaredChoice(({ body }) => [asString(valueAt(body.fields.tool_choice, 'function', 'name'))], '/tool_choice'),
  ...gptSettingChecks({ effort: ['reasoning_effort'], format: ['response_format'] }),
];
