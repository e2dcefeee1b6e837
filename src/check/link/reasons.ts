import type { CheckedRequest } from '../request';

/** Why a request is taken to go on from another. A break that rests on a guess is only a warning. */
export const LINK_REASONS = {
  'server-held': { guess: false, meaning: "It names the earlier request's response or conversation." },
  script: { guess: false, meaning: 'It plays the next step of the same script.' },
  repeats: { guess: false, meaning: 'It is the same prompt again.' },
  extends: { guess: false, meaning: 'It is the earlier prompt and more.' },
  branches: { guess: false, meaning: 'It shares the start of the history, and then goes another way.' },
  'same-history': { guess: false, meaning: 'It holds the same history under other tools, system text or settings.' },
  'shared-calls': { guess: false, meaning: 'It holds calls that only the earlier conversation made.' },
  'shared-text': { guess: false, meaning: 'It holds messages that only the earlier conversation had.' },
  retouched: { guess: false, meaning: 'The newest message came back stamped anew, trimmed, or as a stub.' },
  'same-label': { guess: false, meaning: 'The evidence is thin, and the two have one conversation label.' },
  'stock-words': { guess: true, meaning: 'Only words that many conversations have are the same.' },
  'similar-message': { guess: true, meaning: 'The newest message came back in other words.' },
  'across-gap': { guess: true, meaning: 'The log has gaps, and a request that it lacks may explain the difference.' },
  'head-dropped': { guess: true, meaning: 'The history goes on with no tools, and no system text or another model.' },
  'head-replaced': { guess: true, meaning: 'The history goes on under an unrelated system text.' },
  resent: { guess: true, meaning: 'A stored history is sent again under another head, as a retry or an eval does.' },
  order: { guess: true, meaning: "It names a response that was not recorded, and that may be another request's." },
} as const;

export type LinkReason = keyof typeof LINK_REASONS;

export interface Link {
  earlier: CheckedRequest;
  /** `next` is the same conversation going on; a `fork` is another branch of it; `held` names its response. */
  relation: 'next' | 'fork' | 'held';
  reason: LinkReason;
  /** The evidence is too thin for an error. */
  guess: boolean;
}

export function linkTo(earlier: CheckedRequest, reason: LinkReason): Link {
  const isHeld = reason === 'server-held' || reason === 'order';
  const relation = isHeld ? 'held' : reason === 'branches' ? 'fork' : 'next';
  return { earlier, relation, reason, guess: LINK_REASONS[reason].guess };
}
