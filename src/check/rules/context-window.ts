// A prompt that cannot fit its model. Tokens are only predicted, so the prompt must be well past the window.

import type { Problem } from '../../formats/shared/checks';
import { formatNumber } from '../../support/text';
import type { CheckedRequest } from '../request';

const LIKELY_PAST = 1.1;
const SURELY_PAST = 1.5;

export function pastContextWindow(request: CheckedRequest, input: number): Problem | undefined {
  const { model, facts, body, history, firstParty } = request.prompt;
  const { contextWindow } = facts;
  if (!contextWindow || input < contextWindow * LIKELY_PAST || request.answer?.usage) return undefined;
  const { truncation, context_management } = body.fields;
  const serverShortens =
    truncation === 'auto' || context_management || history.blocks.some(({ type }) => type === 'compaction');
  if (serverShortens) return undefined;
  return {
    cause: 'context-window',
    subject: 'prompt',
    pointer: history.pointer(history.blocks.length - 1),
    message: `The prompt has about ${formatNumber(input)} tokens; ${model} takes ${formatNumber(contextWindow)}.`,
    fix: 'Shorten large results, or compact the history between turns.',
    certain: firstParty && input >= contextWindow * SURELY_PAST,
    // A prompt that grows from likely to sure is reported again.
    identity: `context-window ${input >= contextWindow * SURELY_PAST}`,
  };
}
