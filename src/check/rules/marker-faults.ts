// Ways in which a request fails to ask for the cache, on a host that caches only what is marked.

import type { Block } from '../../wire/block';
import { takesPosition } from '../cache/cache';
import { breakpointsOf, comparePositions } from '../positions';
import type { Outcome } from '../request';
import { markerName } from './break-advice';
import type { Draft } from './finding';
import type { Pair } from './lost-tokens';
import type { RequestContext } from './rule';

export type MarkerCause = 'no-marker' | 'marker-behind' | 'lookback-exceeded';

function positionsIn(blocks: Block[]): number {
  return blocks.filter((_, index) => takesPosition(blocks, index)).length;
}

function onNewest(cause: MarkerCause, index: number, message: string, { request }: RequestContext): Draft<MarkerCause> {
  const { prompt } = request;
  const fix = `Put ${markerName(prompt)} on the newest message of every request.`;
  return { cause, severity: 'warning', pointer: prompt.history.pointer(index), message, fix, needsWrites: true };
}

export function noMarker(context: RequestContext): Draft<MarkerCause> {
  const { prompt } = context.request;
  const message = `The prefix is stable, but the request has no ${markerName(prompt)}, so nothing is cached.`;
  return onNewest('no-marker', prompt.history.blocks.length - 1, message, context);
}

export function markerFault(context: RequestContext, pair: Pair): Draft<MarkerCause> | undefined {
  const { request, use } = context;
  const { history, cache } = request.prompt;
  const { kept } = (pair.earlier.outcome as Outcome).use;
  // It reads all that the request before left, and leaves more.
  if (kept > 0 && use.read >= kept && use.kept > kept) return undefined;
  const points = breakpointsOf(request);
  const last = points.at(-1);
  if (!last) return request.answer?.usage?.cached_tokens ? undefined : noMarker(context);
  const written = breakpointsOf(pair.earlier).at(-1);
  if (!written || pair.relation !== 'next' || pair.earlier.continues) return undefined;
  const stable = { section: 'history', index: pair.history.later } as const;
  const stoodStill =
    comparePositions(cache.order, last, written) <= 0 && comparePositions(cache.order, last, stable) < 0;
  if (stoodStill && pair.prefix === 'extends') {
    const message = 'The last cache marker did not move, so the history after it is billed in full on every request.';
    return onNewest('marker-behind', last.section === 'history' ? last.index : 0, message, context);
  }
  if (!cache.lookback || written.section !== 'history' || use.read >= kept) return undefined;
  const next = points.find((point) => comparePositions(cache.order, point, written) >= 0);
  const distance = next ? positionsIn(history.blocks.slice(written.index, next.index)) : 0;
  if (!next || distance < cache.lookback) return undefined;
  return {
    cause: 'lookback-exceeded',
    severity: 'warning',
    pointer: history.pointer(next.index - 1),
    message: `The marker moved on by ${distance} positions, and the provider looks back over only ${cache.lookback}.`,
    fix: `Keep a second ${markerName(request.prompt)} on the previous request's last block.`,
  };
}
