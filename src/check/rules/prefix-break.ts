import { BREAK_CAUSES } from '../compare/causes';
import type { Break } from '../compare/compare';
import type { LinkReason } from '../link/reasons';
import { hasExpired, isBeyondAnyLifetime, isFirstRequest } from '../request';
import { CULPRIT_ADVICE, fixFor } from './break-advice';
import type { Draft } from './finding';
import { lostOf, type Pair, reusableTokens } from './lost-tokens';
import type { RequestContext, Rule } from './rule';

const CAUSES = {
  ...BREAK_CAUSES,
  'bytes-changed': 'With --bytes: the bytes differ in a way that the provider ignores.',
};
type Cause = keyof typeof CAUSES;

/** Nobody means these, so they are faults even between two users' conversations. */
const NEVER_INTENDED = new Set<Cause>(['tools-reordered', 'key-order']);

const DOUBTS: Partial<Record<LinkReason, string>> = {
  'across-gap': 'The log lacks some requests, so this may be a user who edited their message, or a stranger.',
  'head-dropped': 'This may be a side call.',
  'head-replaced': 'This may be another agent.',
  resent: 'This may be an eval. If so, give each of its runs a "conversation" label.',
};

function doubtAbout({ reason, earlier }: Pair): string {
  return DOUBTS[reason] ?? `It is a guess that this request continues request ${earlier.number}.`;
}

function breakDraft(broken: Break, pair: Pair, context: RequestContext): Draft<Cause> {
  const { cause, subject, pointer, before, after, culprit, certain, beyondMarker } = broken;
  const guess = pair.guess && !NEVER_INTENDED.has(cause);
  const { request } = context;
  const lostHistory =
    cause.startsWith('history-') && pair.reason === 'script' && !request.restart && isFirstRequest(request);
  // A user who comes back days later meets a new date and new deploys.
  const isLongAfter =
    broken.at.section !== 'history' && !NEVER_INTENDED.has(cause) && isBeyondAnyLifetime(pair.earlier, request);
  const message = [
    lostHistory ? 'The history was lost or summarised, and the script has no compact step here.' : broken.message,
    culprit && CULPRIT_ADVICE[culprit].observation,
    beyondMarker && 'That lies after the last cache marker, so it keeps the history from ever being cached.',
    isLongAfter && 'After so long a pause, this may be only a new date or a deploy.',
    guess && doubtAbout(pair),
  ];
  const isInexact = context.exactBytes && (pair.ignored.length > 0 || pair.edit !== undefined);
  return {
    cause: lostHistory ? 'history-dropped' : cause,
    subject,
    severity: (certain || lostHistory || isInexact) && !guess && !isLongAfter ? 'error' : 'warning',
    pointer,
    message: message.filter(Boolean).join(' '),
    before,
    after,
    culprit,
    fix: fixFor(broken, context),
  };
}

function bytesDraft({ ignored, guess }: Pair): Draft<Cause> {
  return {
    cause: 'bytes-changed',
    subject: 'bytes',
    severity: guess ? 'warning' : 'error',
    pointer: '',
    message: `The prefix is the same to the provider, but not byte for byte: ${ignored.join(', ')}.`,
    fix: 'Send earlier content exactly as before, or drop --bytes.',
  };
}

/** The first break, and after each allowed one the next of another cause. */
function breaksToReport(broken: Break, pair: Pair, { isAllowed }: RequestContext): Break[] {
  const breaks = [broken];
  if (!isAllowed('prefix-break', broken.cause)) return breaks;
  for (const next of pair.everyBreak()) {
    if (breaks.some(({ cause }) => cause === next.cause)) continue;
    breaks.push(next);
    if (!isAllowed('prefix-break', next.cause)) break;
  }
  return breaks;
}

function judge(context: RequestContext): Draft<Cause>[] {
  const { request, pair, exactBytes, live } = context;
  if (!pair || (!pair.broken && !exactBytes)) return [];
  // In a simulation each step is an event of its own.
  const foldsFor = request.step === undefined || live ? 'conversation' : undefined;
  if (!pair.broken) return pair.ignored.length ? [{ ...bytesDraft(pair), foldsFor }] : [];
  const lost = hasExpired(pair.earlier, request) ? undefined : lostOf(reusableTokens(context, pair), context);
  return breaksToReport(pair.broken, pair, context).map((broken, index) => ({
    ...breakDraft(broken, pair, context),
    lost: index ? undefined : lost,
    needsWrites: broken.beyondMarker,
    foldsFor,
  }));
}

export const prefixBreak: Rule<Cause> = {
  summary: 'The cached prefix changed.',
  explanation: [
    "A provider bills the unchanged start of a prompt at about a tenth of the price. Everything from the first change on is billed in full again. Each request is compared with the one it continues, block by block, in the provider's cache order. After an allowed cause, the pair's next cause is judged.",
    'It is a warning where the provider does not document the effect, where the change lies after the last cache marker, where tools or system text changed in a pause that no lifetime covers, or where it is a guess that the two requests belong together.',
  ],
  causes: CAUSES,
  judge,
};
