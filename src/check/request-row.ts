import type { Capture } from '../wire/capture';
import { measureUpTo, type Position } from './positions';
import type { RequestRow } from './report';
import type { CheckedRequest } from './request';
import type { RequestContext } from './rules/rule';

export function requestRow(
  { number, step, prompt, answer }: CheckedRequest,
  pair: RequestContext['pair'],
  { line }: Capture,
): RequestRow {
  const bytes = prompt.body.size;
  const upTo = (position: Position): number => (pair ? measureUpTo(pair.earlier, position).size : 0);
  // What the server holds is not in this body, and neither is a thread's head.
  const resent = pair?.relation !== 'held' ? bytes : prompt.tools.size + prompt.system.size;
  const reused = pair ? Math.min(resent, upTo(pair.reusable)) : 0;
  const lost = pair?.broken
    ? Math.min(resent, upTo({ section: 'history', index: Number.POSITIVE_INFINITY })) - reused
    : 0;
  return {
    request: number,
    step: step ?? null,
    against: pair?.earlier.number ?? null,
    prefix: pair?.prefix ?? 'first',
    ignored: pair?.ignored ?? [],
    bytes,
    reused_bytes: reused,
    lost_bytes: lost,
    model: `${prompt.provider}:${prompt.model}`,
    usage: answer?.usage,
    line,
  };
}
