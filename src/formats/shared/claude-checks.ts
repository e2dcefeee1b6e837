// Settings that Claude refuses, in Anthropic's format and in Converse. Sources: Anthropic's page on extended thinking
// and its list of errors, and the model catalogue of @ai-sdk/anthropic 4.0.129.

import { asNumber, asString, type JsonObject, type MaybeJson, valueAt } from '../../json/value';
import { formatNumber } from '../../support/text';
import { partOf } from '../../wire/block';
import type { Prompt, PromptFrame } from '../../wire/prompt';
import type { Check, Hit, Terms } from './checks';

type SettingName = 'thinking' | 'budget' | 'effort' | 'maxTokens' | 'temperature' | 'topP' | 'topK';

/** Where a format keeps each setting. */
export interface ClaudeSettings {
  pointers: Record<Exclude<SettingName, 'effort'>, string>;
  read(fields: JsonObject): Record<SettingName, MaybeJson>;
}

const SMALLEST_BUDGET = 1024;

export const onClaude = ({ facts }: PromptFrame): boolean => facts.family === 'claude';

function hitAt(pointer: string, cause: Terms['cause'], message: string, fix: string): Hit {
  // The figures may differ from one request to the next.
  return { pointer, message, terms: { cause, fix }, identity: pointer };
}

function thinkingFault(
  { model, facts, body, betas, tools }: PromptFrame,
  { pointers, read }: ClaudeSettings,
): Hit | false {
  const values = read(body.fields);
  const { thinking } = values;
  const unsupported = (what: string, fix: string): Hit =>
    hitAt(pointers.thinking, 'unsupported-on-model', `${model} does not take ${what}.`, fix);
  if (thinking === 'disabled') {
    if (facts.thinkingOff === 'never')
      return unsupported('disabled thinking', 'Leave thinking out, and lower the effort.');
    const aboveHigh = ['xhigh', 'max'].includes(asString(values.effort) ?? '');
    return (
      facts.thinkingOff === 'up-to-high-effort' &&
      aboveHigh &&
      unsupported('disabled thinking above high effort', 'Leave thinking out, or set the effort to "high".')
    );
  }
  if (thinking === 'adaptive' && !facts.adaptiveThinking)
    return unsupported(
      'adaptive thinking',
      'Leave thinking out, or use type "enabled" with a budget from 1,024 to under the output limit.',
    );
  if (thinking !== 'enabled') return false;
  if (!facts.budgetedThinking)
    return unsupported('thinking of type "enabled"', 'Send {"type": "adaptive"}, with no budget.');

  const budget = asNumber(values.budget) ?? 0;
  const maxTokens = asNumber(values.maxTokens);
  const fix = 'Keep the budget at 1,024 or more, and the output limit above it.';
  if (budget < SMALLEST_BUDGET)
    return hitAt(pointers.budget, 'setting-value', 'The thinking budget is under 1,024 tokens.', fix);
  // With interleaved thinking the budget is for a whole turn of calls, and may pass the limit of one response.
  const interleaves = tools.blocks.length > 0 && betas?.some((beta) => beta.startsWith('interleaved-thinking'));
  if (!maxTokens || budget < maxTokens || interleaves) return false;
  const message = `The thinking budget, ${formatNumber(budget)}, is not under the output limit, ${formatNumber(maxTokens)}.`;
  return { ...hitAt(pointers.budget, 'conflicting-state', message, fix), uncertain: !betas && tools.blocks.length > 0 };
}

function samplingFault({ model, facts, body }: PromptFrame, { pointers, read }: ClaudeSettings): Hit | false {
  const { thinking, ...values } = read(body.fields);
  const [temperature, topP, topK] = [values.temperature, values.topP, values.topK].map(asNumber);
  if (temperature === undefined && topP === undefined && topK === undefined) return false;
  const fix = 'Leave temperature, top_p and top_k out.';
  const thinks = thinking === 'enabled' || thinking === 'adaptive';
  const fixed = facts.sampling === 'defaults';
  // The values that change next to nothing are still accepted.
  const changed =
    ((temperature ?? 1) !== 1 && pointers.temperature) ||
    ((topP ?? 1) < 0.95 && pointers.topP) ||
    (topK !== undefined && pointers.topK);
  if (changed && fixed) return hitAt(changed, 'unsupported-on-model', `${model} takes no change to its sampling.`, fix);
  if (changed && thinks)
    return hitAt(changed, 'conflicting-state', 'Sampling cannot be changed while the model thinks.', fix);
  if ((temperature ?? 1) > 1)
    return hitAt(pointers.temperature, 'setting-value', 'temperature is above 1.', 'Keep it from 0 to 1.');
  return (
    facts.sampling === 'one-of' &&
    temperature !== undefined &&
    topP !== undefined &&
    hitAt(pointers.topP, 'conflicting-state', `${model} takes temperature or top_p, not both.`, 'Leave top_p out.')
  );
}

function outputFault(
  { model, facts: { outputLimit }, body }: PromptFrame,
  { pointers, read }: ClaudeSettings,
): Hit | false {
  if (!outputLimit || (asNumber(read(body.fields).maxTokens) ?? 0) <= outputLimit) return false;
  const message = `${model} writes ${formatNumber(outputLimit)} tokens at most.`;
  return hitAt(
    pointers.maxTokens,
    'setting-value',
    message,
    'Lower the output limit, and keep any thinking budget under it.',
  );
}

export function claudeSettingChecks(settings: ClaudeSettings): Check<PromptFrame>[] {
  return [thinkingFault, samplingFault, outputFault].map((fault) => ({
    cause: 'setting-value',
    fix: 'Leave the setting out.',
    find: (prompt) => onClaude(prompt) && fault(prompt, settings),
  }));
}

function prefillFault({ model, facts, history, body: { fields } }: Prompt): Hit | false {
  const last = history.blocks.at(-1);
  if (last?.role !== 'model' || last.kind !== 'text') return false;
  // A turn that was paused, declined or cut off is sent back as it is, to be continued.
  const paused = !last.item.blocks.every(({ kind }) => kind === 'text' || kind === 'thinking');
  if (paused || fields.fallback_credit_token || valueAt(fields.resumption, 'token')) return false;
  const pointer = history.pointer(history.blocks.length - 1);
  const uncertain = fields.compaction != null;
  if (!facts.prefill)
    return { pointer, subject: 'prefill', message: `${model} does not take a prefilled assistant message.`, uncertain };
  return (
    /\s$/.test(asString(partOf(last).content)?.slice(-1) ?? '') && {
      ...hitAt(pointer, 'message-shape', 'A prefilled assistant message ends in white space.', 'Trim its end.'),
      uncertain,
    }
  );
}

export const prefill: Check<Prompt> = {
  cause: 'unsupported-on-model',
  fix: 'End with a user message, and ask there for what the prefill was to force.',
  find: (prompt) => onClaude(prompt) && prefillFault(prompt),
};

function lifetimeFault({ tools, system, history, cache }: Prompt): Hit | undefined {
  const markers = tools.markers.concat(system.markers, history.markers);
  if (!cache.automaticMarker?.ttl && markers.every(({ ttl }) => !ttl)) return undefined;
  const automatic = cache.automaticMarker && { ...cache.automaticMarker, path: '/cache_control' };
  const unknown = [...markers, automatic].find((it) => it?.ttl && it.ttl !== '5m' && it.ttl !== '1h');
  if (unknown)
    return hitAt(unknown.path, 'setting-value', "A cache marker's ttl is neither 5m nor 1h.", 'Use one of the two.');
  const last = history.markers.at(-1);
  if (automatic && last?.covers === history.blocks.length && (last.ttl ?? '5m') !== (automatic.ttl ?? '5m')) {
    return { pointer: last.path, message: 'The top-level cache_control and the last block have different lifetimes.' };
  }
  const ordered = automatic ? [...markers, automatic] : markers;
  const firstShort = ordered.findIndex(({ ttl }) => ttl !== '1h');
  const late = ordered.find(({ ttl }, index) => ttl === '1h' && firstShort >= 0 && index > firstShort);
  return late && { pointer: late.path, message: 'A 1h cache marker follows a 5m one.' };
}

export const markerLifetimes: Check<Prompt> = {
  cause: 'marker-lifetime-order',
  fix: 'Put longer lifetimes first, in the order tools, system, messages.',
  find: lifetimeFault,
};
