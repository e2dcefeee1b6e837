import type { Prompt } from '../../wire/prompt';
import { servedOf } from '../cache/cache';
import { isHosted } from '../cache/tokens';
import type { CheckedRequest, Outcome } from '../request';
import type { Finding } from './finding';
import type { RequestContext } from './rule';

export type Pair = NonNullable<RequestContext['pair']>;

/** A smaller loss is within the error of the estimate, or is the part that varies itself. */
export const SMALLEST_LOSS = { tokens: 200, share: 0.1 };

/** Where a host states no minimum, the usual one keeps small prompts out of the report. */
export function minimumOf({ cache }: Prompt): number {
  return cache.minimumTokens ?? 1024;
}

/** The provider's count, unless that may hold what its own tools fetched, which no later request can read. */
function promptTokens({ tools }: CheckedRequest, { use, charge }: Pick<Outcome, 'use' | 'charge'>): number {
  const hasFetched = charge.input > use.input && tools.blocks.some(isHosted);
  return hasFetched ? Math.max(use.input, charge.read) : charge.input || use.input;
}

/** Predicted tokens of the request, in the provider's own count where that is known. */
export function asCharged(tokens: number, context: RequestContext): number {
  return Math.round((tokens * promptTokens(context.request, context)) / (context.use.input || 1));
}

/** The predicted tokens of the request before a block of its history. */
export function tokensBefore(index: number, { request, tokens }: RequestContext): number {
  return tokens.before[request.tools.blocks.length + request.system.blocks.length + index] ?? tokens.input;
}

/** What the request would read if nothing had changed, nothing had expired and all were marked. */
export function reusableTokens(context: RequestContext, { earlier, relation, history }: Pair): number {
  const { cache, history: own } = context.request.prompt;
  // A request that was cut or that forks cannot read more than the old part of itself.
  const isShorter = relation !== 'held' && history.earlier < earlier.prompt.history.blocks.length;
  const oldPart = relation === 'fork' ? history.later : Math.max(own.turnAgo, history.later);
  const most = isShorter ? asCharged(tokensBefore(oldPart, context), context) : Number.POSITIVE_INFINITY;
  return servedOf(Math.min(promptTokens(earlier, earlier.outcome as Outcome), most), cache);
}

/** Nothing is lost under the model's minimum, nor by a request that was refused. */
export function lostOf(reusable: number, { charge }: RequestContext): Finding['lost'] {
  const tokens = charge.input ? reusable - charge.read : 0;
  return tokens > 0 ? { tokens, share: Math.round((100 * tokens) / reusable) / 100 } : undefined;
}
