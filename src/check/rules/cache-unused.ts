import { formatNumber } from '../../support/text';
import type { Block } from '../../wire/block';
import { secondsOf } from '../../wire/lifetime';
import { type Breakpoint, breakpointsOf, comparePositions, measureUpTo } from '../positions';
import { type CheckedRequest, estimateTokens, weightOf } from '../request';
import type { Draft } from './finding';
import type { RequestContext, Rule } from './rule';

type Pair = NonNullable<RequestContext['pair']>;

/** A run of calls, or of results, takes one position of the lookback. */
function positionsIn(blocks: Block[]): number {
  return blocks.filter(({ kind }, i) => !((kind === 'call' || kind === 'result') && blocks[i - 1]?.kind === kind))
    .length;
}

function markerFault(request: CheckedRequest, pair: Pair, written: Breakpoint | undefined): Draft | undefined {
  const { history, cache } = request.prompt;
  const points = breakpointsOf(request);
  const last = points.at(-1);
  const warn = (cause: string, index: number, message: string): Draft => ({
    cause,
    severity: 'warning',
    pointer: history.pointer(index),
    message,
    fix:
      cause === 'lookback-exceeded'
        ? "Keep a second marker on the previous request's last block."
        : 'Put a cache marker on the newest message of every request.',
  });
  const newest = history.blocks.length - 1;
  if (!last)
    return warn(
      'no-marker',
      newest,
      'The prefix is stable, but the request has no cache marker, so nothing is cached.',
    );
  if (!written || pair.relation !== 'next' || pair.earlier.continues) return undefined;
  const stable = { section: 'history', index: pair.history.later } as const;
  if (
    comparePositions(cache.order, last, written) <= 0 &&
    comparePositions(cache.order, last, stable) < 0 &&
    pair.prefix === 'extends'
  ) {
    const from = last.section === 'history' ? last.index : 0;
    return warn(
      'marker-behind',
      from,
      'The last cache marker did not move, so the history after it is billed in full on every request.',
    );
  }
  const next = points.find((point) => comparePositions(cache.order, point, written) >= 0);
  if (!cache.lookback || written.section !== 'history' || !next || next.index - written.index < cache.lookback)
    return undefined;
  const distance = positionsIn(history.blocks.slice(written.index, next.index));
  if (distance < cache.lookback) return undefined;
  return warn(
    'lookback-exceeded',
    next.index - 1,
    `The marker moved on by ${distance} positions, and the provider looks back over only ${cache.lookback}.`,
  );
}

function expiry(request: CheckedRequest, { earlier }: Pair, written: Breakpoint | undefined): Draft | undefined {
  const lifetime = secondsOf(written?.ttl) ?? earlier.prompt.cache.lifetime;
  const idle = ((request.time ?? Number.NaN) - (earlier.time ?? Number.NaN)) / 1000;
  if (!lifetime || !(idle > lifetime)) return undefined;
  const message = `${formatNumber(idle / 60)} minutes passed since request ${earlier.number}, and its entry lasts ${formatNumber(lifetime / 60)}.`;
  return {
    cause: 'expired',
    severity: 'warning',
    pointer: '',
    message,
    fix: 'Ask for a longer lifetime where such pauses are common.',
  };
}

function strippedThinking({ prompt }: CheckedRequest, pair: Pair): Draft | undefined {
  const { blocks } = prompt.history;
  const newTurn =
    prompt.cache.stripsThinking &&
    blocks.slice(pair.history.later).some(({ role, kind }) => role === 'user' && kind !== 'result');
  const index = newTurn ? blocks.findIndex(({ kind }) => kind === 'thinking') : -1;
  if (index < 0 || index >= pair.history.later) return undefined;
  const message = `${prompt.model} discards earlier thinking at each new user turn, and the cache from there on with it.`;
  return {
    cause: 'thinking-stripped',
    severity: 'info',
    pointer: prompt.history.pointer(index),
    message,
    fix: 'Newer models keep it.',
  };
}

function findFault(request: CheckedRequest, pair: Pair): Draft | undefined {
  const { earlier } = pair;
  const { cache } = request.prompt;
  const cached = request.answer?.usage?.cached_tokens;
  const reported = earlier.answer?.usage?.input_tokens;
  const tokens = reported ?? estimateTokens(weightOf(earlier), earlier.prompt);
  // The provider's own figure outranks what we can work out.
  if (cached && cached >= 0.9 * tokens) return undefined;
  if (!cached && tokens < (cache.minimumTokens ?? 0) && (reported || !earlier.prompt.held)) {
    const size = `${reported ? '' : 'about '}${formatNumber(tokens)} tokens`;
    const message = `The prefix is ${size}, under the ${formatNumber(cache.minimumTokens ?? 0)} that this model needs before it caches.`;
    return { cause: 'below-minimum', severity: 'info', pointer: '', message };
  }
  const written = breakpointsOf(earlier).at(-1);
  const fault =
    (cache.writes === 'at-markers' ? markerFault(request, pair, written) : undefined) ??
    expiry(request, pair, written) ??
    strippedThinking(request, pair);
  if (fault) return fault.cause === 'no-marker' && cached ? undefined : fault;
  if (cached === undefined || (cache.writes === 'at-markers' && !written)) return undefined;
  const readable =
    (tokens * measureUpTo(earlier, written && cache.writes === 'at-markers' ? written : pair.reusable).weight) /
    weightOf(earlier);
  if (!(cached < readable / 2) || readable < (cache.minimumTokens ?? 1024)) return undefined;
  const message = `The prefix is stable, yet the provider read only ${formatNumber(cached)} of its ${formatNumber(tokens)} tokens from the cache. The request is not at fault.`;
  return { cause: 'provider-miss', severity: 'info', pointer: '', message };
}

/** These are events; the other causes are a state that later requests carry along. */
const EACH_TIME = new Set(['expired', 'provider-miss', 'lookback-exceeded']);

function judge({ request, pair, isNew }: RequestContext): Draft[] {
  if (!pair || pair.broken || pair.relation === 'fork') return [];
  const fault = findFault(request, pair);
  return fault && (EACH_TIME.has(fault.cause as string) || isNew(`unused ${fault.cause}`)) ? [fault] : [];
}

export const cacheUnused: Rule = {
  summary: 'The prefix is stable, yet the cache does not serve it.',
  explanation: [
    "A stable prefix saves nothing if caching is never asked for, or if the entry is out of reach. Where a recording holds responses, the provider's own figures decide; otherwise sizes are estimated from bytes.",
  ],
  causes: {
    'no-marker': 'The provider caches only what is marked, and nothing is (warning).',
    'marker-behind': 'The last marker stays put while the history grows (warning).',
    'lookback-exceeded': 'The marker moved further than the provider looks back (warning).',
    expired: "More time passed than the entry's lifetime (warning).",
    'below-minimum': "The prefix is under the model's minimum size (info).",
    'thinking-stripped': 'An older Claude model discards earlier thinking itself (info).',
    'provider-miss': 'The response shows a miss that nothing in the request explains (info).',
  },
  judge,
};
