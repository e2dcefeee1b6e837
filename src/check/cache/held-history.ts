import { breakpointsOf } from '../positions';
import { type CheckedRequest, hasExpired, type Outcome } from '../request';
import { type CacheUse, servedOf } from './cache';

/**
 * Adds what the server holds to the prediction for a body that has only the new messages. That part is read as it was
 * left, if the tools, system text and settings before it are `intact`.
 */
export function withHeldHistory(
  own: CacheUse,
  request: CheckedRequest,
  earlier: CheckedRequest,
  intact: boolean,
): CacheUse {
  const { use, headTokens } = earlier.outcome as Outcome;
  const { cache } = request.prompt;
  const answer = earlier.answer?.blocks.reduce((sum, { tally }) => sum + tally.text, 0) ?? 0;
  const input = Math.round(own.input + use.input - headTokens + answer);
  if (request.answer?.failure) return { ...own, input };
  const read = Math.min(input, intact && !hasExpired(earlier, request) ? Math.max(own.read, use.kept) : own.read);
  const kept = cache.writes !== 'at-markers' || breakpointsOf(request).length ? servedOf(input, cache) : 0;
  const written = cache.writes === 'everywhere' ? 0 : Math.max(0, kept - read);
  return {
    ...own,
    input,
    read,
    written,
    longWritten: own.longWritten && written,
    kept,
    keptFor: own.keptFor ?? cache.lifetime,
  };
}
