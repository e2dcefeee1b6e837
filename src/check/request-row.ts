import { remembering } from '../support/remember';
import type { Capture } from '../wire/capture';
import type { Ignored } from './compare/ignored';
import { bytesUpTo } from './positions';
import type { RequestRow } from './report';
import type { Examined } from './request-stream';

const NOTHING_IGNORED: Ignored[] = [];
/** One string for all the rows of a model, of which a long log has very many. */
const labelOf = remembering((provider) => remembering((model) => `${provider}:${model}`));

export function requestRow(
  { request, pair, placement, outcome: { use } }: Examined,
  { line, script }: Capture,
): RequestRow {
  const { number, step, time, conversation, prompt, answer } = request;
  const earlier = pair?.earlier;
  const bytes = prompt.body.size;
  // What the server holds is not in this body, and neither is a thread's head.
  const resent = pair?.relation !== 'held' ? bytes : prompt.tools.size + prompt.system.size;
  const reused = pair ? Math.min(resent, bytesUpTo(pair.earlier, pair.reusable)) : 0;
  const whole = pair?.broken && bytesUpTo(pair.earlier, { section: 'history', index: Number.POSITIVE_INFINITY });
  return {
    request: number,
    step: step ?? null,
    against: earlier?.number ?? null,
    against_source: earlier?.source === request.source ? undefined : earlier?.source,
    link: pair?.reason,
    prefix: pair?.prefix ?? 'first',
    ignored: pair?.ignored ?? NOTHING_IGNORED,
    bytes,
    reused_bytes: reused,
    lost_bytes: whole ? Math.min(resent, whole) - reused : 0,
    model: labelOf(prompt.provider)(prompt.model),
    tokens: { input: use.input, read: use.read, written: use.written },
    avoidable: undefined,
    time,
    agent: placement.agent.number,
    conversation,
    script,
    usage: answer?.usage,
    line,
  };
}
