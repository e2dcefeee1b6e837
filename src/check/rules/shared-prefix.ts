// Conversations of one agent open alike, so each should read that opening from the one before. No single conversation
// shows it when they cannot:
//
//   conversation 1   "Session 81f2. You are the support agent…"   cold, as the first must be
//   conversation 2   "Session c07d. You are the support agent…"   cold again, for 2,400 tokens that both have
import { FORMATS } from '../../formats';
import { formatNumber } from '../../support/text';
import { servedOf } from '../cache/cache';
import { BREAK_CAUSES } from '../compare/causes';
import { type Break, compare } from '../compare/compare';
import type { Culprit } from '../compare/culprits';
import { sharedPrefixLength } from '../link/evidence';
import type { CheckedRequest } from '../request';
import { CULPRIT_ADVICE, FORK_FIX, markerName } from './break-advice';
import { commonStart } from './common-start';
import type { Draft } from './finding';
import { asCharged, lostOf, minimumOf, SMALLEST_LOSS } from './lost-tokens';
import type { RequestContext, Rule } from './rule';

const CAUSES = {
  ...BREAK_CAUSES,
  'marker-position': 'The host caches only at markers or message ends, and none ends the shared part.',
};
type Cause = keyof typeof CAUSES;

/** What differs by accident, and so in every conversation. A deploy or midnight changes a prompt once. */
const ACCIDENTS = new Set<Cause | Culprit>([
  'tools-reordered',
  'key-order',
  'line-order',
  'timestamp',
  'random-id',
  'billing-line',
]);

const CULPRIT_WORDS: Partial<Record<Culprit, string>> = { timestamp: 'A timestamp', 'random-id': 'A random id' };

function fixFor(
  { cause, culprit, subject, at }: Break,
  { request: { prompt }, isLabelledFork }: RequestContext,
): string {
  if (isLabelledFork && !culprit) return FORK_FIX;
  if (culprit && !CULPRIT_WORDS[culprit]) return CULPRIT_ADVICE[culprit].fix;
  if (cause === 'tools-reordered')
    return 'Sort the tools once, by name. A set or a map gives each process its own order.';
  if (cause === 'key-order' || cause === 'number-spelling')
    return 'Serialise JSON in one way, with sorted keys, so that every process sends the same.';
  if (cause === 'setting-changed')
    return `Give ${subject} one value for all of this agent's conversations, if they can share one.`;
  if (cause === 'tool-changed') return 'Give every conversation the same definition, and put what varies in a message.';
  if (at.section === 'tools')
    return `Send every conversation the same tools. For one that a user may not call: ${FORMATS[prompt.format].advice.withholdTool}`;
  if (prompt.cache.writes !== 'everywhere')
    return `Move what varies behind the shared text, into a block of its own, and put ${markerName(prompt)} on the last shared block.`;
  return `Move what varies behind the shared text${at.section === 'system' ? ', or into the newest message' : ''}.`;
}

function changedStart(broken: Break, shared: string, context: RequestContext): Draft<Cause> {
  const { cause, subject, pointer, before, after, culprit } = broken;
  const { route } = context.request.prompt;
  // A key for each conversation is what the hosts advise at high rates.
  const isCacheKey = cause === 'setting-changed' && subject === route.cacheKey?.name;
  const isAccident = ACCIDENTS.has(culprit ?? cause) || ACCIDENTS.has(cause);
  const opening = culprit && CULPRIT_WORDS[culprit];
  const sentences = opening
    ? [`${opening} keeps each conversation from reading ${shared}.`]
    : [broken.message, culprit && CULPRIT_ADVICE[culprit].observation, `So this conversation cannot read ${shared}.`];
  return {
    cause,
    subject,
    severity: isCacheKey ? 'info' : isAccident && context.live ? 'error' : 'warning',
    escalates: isAccident && !isCacheKey,
    pointer,
    message: sentences.filter(Boolean).join(' '),
    before,
    after,
    culprit,
    fix: fixFor(broken, context),
  };
}

function unmarkedStart(peer: CheckedRequest, shared: string, { request }: RequestContext): Draft<Cause> {
  const { prompt, system, tools } = request;
  const length = sharedPrefixLength(peer.prompt.history.blocks, prompt.history.blocks);
  const head = system.blocks.length ? system : tools;
  return {
    cause: 'marker-position',
    subject: 'marker',
    severity: 'warning',
    pointer: length ? prompt.history.pointer(length - 1) : head.pointer(head.blocks.length - 1),
    message: `There are ${shared}, but no marker at their end, so none can read them from another.`,
    fix: `Put ${markerName(prompt)} on the last block that conversations share, as well as on the newest message.`,
  };
}

function judge(context: RequestContext): Draft<Cause>[] {
  const { request, peer, pair, use, charge } = context;
  if (!peer || pair?.broken || use.inFlight) return [];
  const { cache } = request.prompt;
  const { tokens, spansMessages } = commonStart(peer, context);
  const common = servedOf(tokens, cache);
  const reusable = asCharged(common, context);
  const smallest = Math.max(SMALLEST_LOSS.tokens, SMALLEST_LOSS.share * common);
  // The model of the cache must explain the miss, and the provider's own figure must not deny it.
  const isCold = common - use.read >= smallest && reusable - charge.read >= smallest;
  if (!isCold || common < minimumOf(request.prompt)) return [];
  const { broken } = compare({ earlier: peer, relation: spansMessages ? 'next' : 'fork' }, request);
  if (!broken && cache.writes === 'everywhere') return [];
  const shared = `about ${formatNumber(Number(reusable.toPrecision(2)))} tokens that conversations share`;
  const draft = broken ? changedStart(broken, shared, context) : unmarkedStart(peer, shared, context);
  const against_source = peer.source === request.source ? undefined : peer.source;
  return [{ ...draft, against: peer.number, against_source, lost: lostOf(reusable, context), foldsFor: 'agent' }];
}

export const sharedPrefix: Rule<Cause> = {
  summary: 'A conversation starts cold, though another of its agent has cached the same opening.',
  explanation: [
    "A provider keeps one cache for all of a customer's requests, so tools and system text are paid for once, not once for each conversation. This fires when a first request, or a fork under its own label, cannot read what it has in common with an unexpired request of the same agent, and that part reaches the model's minimum.",
    "It is an error for an order, a timestamp or a random id that starts two conversations cold, or one under run. Otherwise it is a warning, since a deploy or midnight does it once. A cache key for each conversation is info. One finding stands for all of an agent's conversations.",
  ],
  causes: CAUSES,
  judge,
};
