import { markerOffer } from '../../providers/marker-offer';
import { formatNumber } from '../../support/text';
import type { Prompt } from '../../wire/prompt';
import { breakpointsOf } from '../positions';
import { hasExpired, idleSeconds, isBeyondAnyLifetime, isFirstRequest, type Outcome } from '../request';
import { markerName } from './break-advice';
import type { Draft } from './finding';
import { asCharged, lostOf, minimumOf, type Pair, reusableTokens, SMALLEST_LOSS } from './lost-tokens';
import { markerFault, noMarker } from './marker-faults';
import type { RequestContext, Rule } from './rule';

const CAUSES = {
  'no-marker': 'The host caches only what is marked, and nothing is (warning).',
  'marker-behind': 'The last marker stays put while the history grows (warning).',
  'lookback-exceeded': 'The marker moved further than the provider looks back (warning).',
  expired: "More time passed than the entry's lifetime (warning; info if no lifetime on offer is long enough).",
  'simultaneous-writes': 'Several requests wrote one cold prefix at the same moment (warning).',
  'unread-writes': 'An agent pays for writes that hardly anything reads (warning).',
  'no-cache-key': 'The host needs a key to cache or to route by, and the request has none (warning).',
  'upstream-changed': 'A router sent the conversation to another provider (warning).',
  'server-edit': 'The server cleared or compacted part of the history, as the request allowed it to (info).',
  'changed-on-the-way': "The provider's diagnostics name a change that the recorded bodies do not show (warning).",
  'below-minimum': "The prefix is under the model's minimum size (info).",
  'thinking-stripped': 'An older Claude model discards earlier thinking itself (info).',
  'provider-miss': 'The response shows a miss that nothing in the requests explains (info).',
};
type Cause = keyof typeof CAUSES;
type Finder = (context: RequestContext, pair: Pair) => Draft<Cause> | false | undefined;

/** OpenAI's page on prompt caching lets an idle entry go after 5 to 10 minutes, unless the request asks for more. */
const SHORTEST_LIFETIME = 300;

const outcomeOf = ({ earlier }: Pair): Outcome => earlier.outcome as Outcome;

const belowMinimum: Finder = ({ request, charge }, pair) => {
  const { minimumTokens = 0 } = request.prompt.cache;
  const { input, basis } = outcomeOf(pair).charge;
  const isKnown = basis !== 'predicted' || !pair.earlier.prompt.held;
  if (charge.read || input >= minimumTokens || !isKnown) return undefined;
  const size = `${basis === 'predicted' ? 'about ' : ''}${formatNumber(input)} tokens`;
  const message = `The prefix is ${size}, under the ${formatNumber(minimumTokens)} that this model needs before it caches.`;
  return { cause: 'below-minimum', severity: 'info', pointer: '', message };
};

const serverEdit: Finder = ({ request: { answer } }) =>
  answer?.serverEdit !== undefined && {
    cause: 'server-edit',
    severity: 'info',
    pointer: '/context_management',
    message: `The server applied ${answer.serverEdit} to the history, which loses the cache from there on.`,
    fix: 'Have it edit rarely and by a lot: raise its trigger, and set clear_at_least where it has one.',
  };

const markers: Finder = (context, pair) =>
  context.request.prompt.cache.writes === 'at-markers' && markerFault(context, pair);

const minutesIn = (seconds: number): string => formatNumber(seconds / 60);

function expiryFix(prompt: Prompt): string {
  const offer = markerOffer(prompt);
  if (!offer?.long || offer.refusesLong)
    return 'Where such pauses are common, ask for a longer lifetime if the model has one, or repeat the request before its entry expires.';
  const field = prompt.cache.writes === 'at-markers' ? `each ${markerName(prompt)}` : 'prompt_cache_options';
  return `Where such pauses are common, set "ttl": "${offer.long / 3600}h" in ${field}. It may cost more to write; "wirecheck cost" compares the two.`;
}

const expiry: Finder = ({ request, use }, pair) => {
  const { earlier } = pair;
  const { kept, keptFor = 0 } = outcomeOf(pair).use;
  // Other conversations may have kept all but a greeting alive.
  const isSlight = use.read > 0 && kept - use.read < SMALLEST_LOSS.tokens;
  if (isFirstRequest(request) || !hasExpired(earlier, request) || !kept || isSlight) return undefined;
  const idle = idleSeconds(pair.earlier, request);
  const message = `${minutesIn(idle)} minutes passed since request ${earlier.number}, and its entry lasts ${minutesIn(keptFor)}.`;
  if (isBeyondAnyLifetime(earlier, request)) return { cause: 'expired', severity: 'info', pointer: '', message };
  return { cause: 'expired', severity: 'warning', pointer: '', message, fix: expiryFix(request.prompt) };
};

const strippedThinking: Finder = ({ request: { prompt } }, pair) => {
  const { blocks } = prompt.history;
  const newTurn =
    prompt.cache.stripsThinking &&
    blocks.slice(pair.history.later).some(({ role, kind }) => role === 'user' && kind !== 'result');
  const index = newTurn ? blocks.findIndex(({ kind }) => kind === 'thinking') : -1;
  if (index < 0 || index >= pair.history.later) return undefined;
  return {
    cause: 'thinking-stripped',
    severity: 'info',
    pointer: prompt.history.pointer(index),
    message: `${prompt.model} discards earlier thinking at each new user turn, and the cache from there on with it.`,
    fix: 'Newer models keep it.',
  };
};

function lacksCacheKey({ request: { prompt }, headers }: RequestContext): boolean {
  const key = prompt.route.cacheKey;
  const sent = key?.in === 'header' ? headers?.[key.name] : prompt.body.fields[key?.name ?? ''];
  const standIn = prompt.body.fields.prompt_cache_key ?? headers?.['x-session-id'];
  return key !== undefined && key.need !== 'optional' && (sent ?? standIn) == null;
}

function noCacheKey({ route: { cacheKey } }: Prompt, effect: string): Draft<Cause> {
  const fix = `Send ${cacheKey?.name} in the ${cacheKey?.in}, with one value for ${cacheKey?.need === 'required' ? 'all requests that start alike' : 'a whole conversation'}.`;
  return {
    cause: 'no-cache-key',
    severity: 'warning',
    pointer: '',
    message: `The request has no ${cacheKey?.name}, ${effect}.`,
    fix,
  };
}

function requiredKey({ request: { prompt, answer } }: RequestContext): Draft<Cause> | false {
  const isOff = prompt.cache.off === 'unkeyed' && !answer?.usage?.cached_tokens;
  return isOff && noCacheKey(prompt, 'which turns the cache on for this host');
}

/** The provider read much less than the requests allow. What the responses say may tell why. */
const reportedMiss: Finder = (context, pair) => {
  const { request, use } = context;
  const { prompt, answer } = request;
  const cached = answer?.usage?.cached_tokens;
  const expected = asCharged(use.read, context);
  if (cached === undefined || cached >= expected / 2 || expected < minimumOf(prompt)) return undefined;
  const before = pair.earlier.answer?.upstream;
  if (before && answer?.upstream && before !== answer.upstream)
    return {
      cause: 'upstream-changed',
      severity: 'warning',
      pointer: '/provider',
      message: `The router moved the conversation from ${before} to ${answer.upstream}, which has its own cache.`,
      fix: 'Send one session_id for a whole conversation, or pin an upstream with provider.order.',
    };
  if (answer?.missReason?.endsWith('_changed'))
    return {
      cause: 'changed-on-the-way',
      severity: 'warning',
      pointer: '',
      message: `The provider gives ${answer.missReason} for its miss, though the recorded bodies extend each other.`,
      fix: 'Look for a proxy or a client library that edits requests after this log was written.',
    };
  if (prompt.cache.mayNeedMarkers && !breakpointsOf(request).length) return noMarker(context);
  const idle = idleSeconds(pair.earlier, request);
  if (outcomeOf(pair).use.keptFor === undefined && idle > SHORTEST_LIFETIME && !isFirstRequest(request)) {
    const message = `${minutesIn(idle)} minutes passed since request ${pair.earlier.number}, and this host promises no lifetime.`;
    return { cause: 'expired', severity: 'info', pointer: '', message };
  }
  if (lacksCacheKey(context)) return noCacheKey(prompt, 'so it may have reached a server that lacks the entry');
  const message = `The prefix is stable, yet the provider read only ${formatNumber(cached)} of about ${formatNumber(expected)} tokens from the cache.`;
  return { cause: 'provider-miss', severity: 'info', pointer: '', message };
};

/** The first that finds something explains the request. */
const FINDERS = [belowMinimum, serverEdit, markers, expiry, strippedThinking, requiredKey, reportedMiss];

function withinConversation(context: RequestContext, pair: Pair): Draft<Cause> | undefined {
  const { input } = outcomeOf(pair).charge;
  // The provider's own figure outranks what we can work out, and a request that failed left nothing to read.
  if (!input || (context.request.answer?.usage?.cached_tokens ?? 0) >= 0.9 * input) return undefined;
  for (const find of FINDERS) {
    const draft = find(context, pair);
    if (!draft) continue;
    // What is only info cannot be avoided, and so has no cost.
    return draft.severity === 'info' ? draft : { ...draft, lost: lostOf(reusableTokens(context, pair), context) };
  }
  return undefined;
}

function simultaneousWrite(context: RequestContext): Draft<Cause> | undefined {
  const { use, charge } = context;
  const reusable = asCharged(use.read + use.inFlight, context);
  if (charge.read >= reusable / 2 || reusable < minimumOf(context.request.prompt)) return undefined;
  return {
    cause: 'simultaneous-writes',
    severity: 'warning',
    pointer: '',
    message: 'Another request was still writing the same cold prefix, so each paid for it in full.',
    fix: 'Send one request first, and the others once its response has begun.',
    lost: lostOf(reusable, context),
  };
}

/** A start that the request shares with another conversation, on a host that caches nothing without a key. */
function unkeyedStart(context: RequestContext): Draft<Cause> | undefined {
  const draft = context.use.ifKeyed >= minimumOf(context.request.prompt) && requiredKey(context);
  return draft ? { ...draft, lost: lostOf(asCharged(context.use.ifKeyed, context), context) } : undefined;
}

function findCause(context: RequestContext): Draft<Cause> | undefined {
  const { pair, use } = context;
  if (use.inFlight) return simultaneousWrite(context);
  return pair && pair.relation !== 'fork' ? withinConversation(context, pair) : unkeyedStart(context);
}

function judge(context: RequestContext): Draft<Cause>[] {
  const { pair, request } = context;
  if (pair?.broken || request.answer?.failure) return [];
  const draft = findCause(context);
  return draft ? [Object.assign(draft, { subject: request.prompt.model, foldsFor: 'agent' as const })] : [];
}

export const cacheUnused: Rule<Cause> = {
  summary: 'The prefix is stable, yet the cache does not serve it.',
  explanation: [
    "A stable prefix saves nothing if caching is never asked for, or if the entry is out of reach. Where a recording holds responses, the provider's own figures decide; otherwise tokens are predicted. One finding stands for all of an agent's requests with that cause.",
  ],
  causes: CAUSES,
  judge,
};
