import { FORMATS } from '../../formats';
import { type Edit, findProblems, type Problem } from '../../formats/shared/checks';
import { MOST_MARKERS } from '../../formats/shared/common-checks';
import { REFUSAL_CAUSES, type RefusalCause } from '../../formats/shared/refusal-causes';
import { addIfNew } from '../../support/collections';
import type { Marker } from '../../wire/block';
import { type CheckedRequest, writtenHistory } from '../request';
import { pastContextWindow } from './context-window';
import type { Draft } from './finding';
import { despiteAcceptance, withRefusal } from './recorded-refusal';
import type { RequestContext, Rule } from './rule';

function editIn({ pair }: RequestContext): Edit | undefined {
  if (!pair || pair.guess || (!pair.edit && !pair.ignored.length)) return undefined;
  // The binding of thinking blocks looks at values, not at their spelling, and at all that was sent, cached or not.
  const edit = ['key-order', 'number-spelling'].includes(pair.edit?.cause ?? '') ? undefined : pair.edit;
  if (!edit && !pair.ignored.includes('throwaway-tail')) return undefined;
  if (edit && edit.at.section !== 'history') return { firstBlock: 0 };
  return { firstBlock: pair.history.later, replaced: writtenHistory(pair.earlier).blocks[pair.history.earlier] };
}

/** Markers are no part of a block's key, so a block that was judged before may since have been given one. */
function firstUnjudged({ request, pair, firstNew }: RequestContext): number {
  const { markers } = request.prompt.history;
  const before = pair?.earlier.prompt.history.markers ?? [];
  let first = firstNew;
  for (let i = Math.max(0, markers.length - MOST_MARKERS); i < markers.length; i++) {
    const { covers, path } = markers[i] as Marker;
    if (covers <= first && !before.slice(-MOST_MARKERS).some((it) => it.path === path)) first = Math.max(0, covers - 1);
  }
  return first;
}

/** What goes on from one of these is judged whole, so that a fault is counted for each request that still carries it. */
const faulty = new WeakSet<CheckedRequest>();

function problemsIn(context: RequestContext): Problem[] {
  const { request, pair, firstNew, repeated } = context;
  const { checks } = FORMATS[request.prompt.format];
  const followsSound = pair !== undefined && !faulty.has(pair.earlier);
  // Calls and results pair up within a turn, so the checks take up again at the start of one.
  const from =
    followsSound && repeated && firstNew && pair.earlier.tools === request.tools && !pair.broken
      ? Math.max(0, pair.earlier.prompt.history.turnAgo)
      : 0;
  const problems = findProblems(checks, request.prompt, followsSound ? firstUnjudged(context) : 0, from);
  if (problems.some(({ ofHistory }) => ofHistory)) faulty.add(request);
  const edit = editIn(context);
  const invalidated = edit && checks.afterEdit?.(request.prompt, edit);
  if (invalidated) problems.push(invalidated);
  const overflow = pastContextWindow(request, context.tokens.input);
  if (overflow) problems.push(overflow);
  if (!problems.length) return problems;
  const seen = new Set<string>();
  return problems.filter(({ identity }) => addIfNew(seen, identity));
}

function draftOf({ cause, subject, pointer, message, fix, certain, identity }: Problem): Draft<RefusalCause> {
  return {
    cause,
    subject,
    severity: certain ? 'error' : 'warning',
    pointer,
    message,
    fix,
    foldsFor: 'conversation',
    identity,
  };
}

function judge(context: RequestContext): Draft<RefusalCause>[] {
  const { answer, prompt } = context.request;
  const drafts = problemsIn(context).map(draftOf);
  if (answer?.failure?.invalid) return withRefusal(drafts, answer.failure.message, prompt.body);
  return answer?.accepted ? despiteAcceptance(drafts) : drafts;
}

export const invalidRequest: Rule<RefusalCause> = {
  summary: 'The provider would answer 400.',
  explanation: [
    'These are the rules that can be decided from the request alone, or from it and the one before. A rule that is unconfirmed, or stated only for another host, is a warning. What the input cannot show, such as a header that was not recorded, is skipped.',
    'A recorded response outranks the rules: a refusal is always an error, and a request that was accepted never is.',
  ],
  causes: REFUSAL_CAUSES,
  judge,
};
