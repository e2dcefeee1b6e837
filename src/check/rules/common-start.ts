// How much of a request another conversation has sent too, wherever it stands. That is what the request could read, if
// all that is shared came first and were marked.

import { textIn } from '../../wire/block';
import { FEWEST_DOCUMENT_TOKENS } from '../cache/text-steps';
import { sharedPrefixLength } from '../link/evidence';
import { systemTextOf, verbatimShare } from '../link/similarity';
import { type CheckedRequest, isFirstRequest } from '../request';
import { tokensBefore } from './lost-tokens';
import type { RequestContext } from './rule';

export interface CommonStart {
  tokens: number;
  /** Some of them lie in or behind the first message that differs. */
  spansMessages: boolean;
}

function inHead(peer: CheckedRequest, { request, tokens }: RequestContext): number {
  const { tools, system, prompt } = request;
  const sizeOf = (start: number, count: number): number =>
    (tokens.before[start + count] as number) - (tokens.before[start] as number);
  const [toolsAt, systemAt] = prompt.cache.order[0] === 'tools' ? [0, tools.blocks.length] : [system.blocks.length, 0];
  const systemShare =
    peer.system.key === system.key ? 1 : verbatimShare(systemTextOf(system), systemTextOf(peer.system));
  const names = peer.tools === tools ? undefined : new Set(peer.tools.blocks.map(({ name }) => name));
  return tools.blocks.reduce(
    (sum, { name }, index) => (names?.has(name) === false ? sum : sum + sizeOf(toolsAt + index, 1)),
    systemShare * sizeOf(systemAt, system.blocks.length),
  );
}

/** A document that stands beside or behind the question. The two histories part at block `from`. */
function inMessages(peer: CheckedRequest, from: number, context: RequestContext): number {
  const { blocks } = context.request.prompt.history;
  let common = 0;
  for (let index = from; index < blocks.length; index++) {
    const [other, block] = [peer.prompt.history.blocks[index], blocks[index]];
    const size = tokensBefore(index + 1, context) - tokensBefore(index, context);
    if (!other || !block || size < FEWEST_DOCUMENT_TOKENS) continue;
    if (other.key === block.key) common += size;
    else if (other.kind === 'text' && block.kind === 'text') {
      const share = verbatimShare(textIn(block), textIn(other));
      if (share > 0.5) common += size * share;
    }
  }
  return common;
}

export function commonStart(peer: CheckedRequest, context: RequestContext): CommonStart {
  const { request } = context;
  const shared = sharedPrefixLength(peer.prompt.history.blocks, request.prompt.history.blocks);
  const opening = inHead(peer, context) + tokensBefore(shared, context) - tokensBefore(0, context);
  // Later in a conversation, a message that is nearly another's is a user's own edit.
  const beyond = isFirstRequest(request) && isFirstRequest(peer) ? inMessages(peer, shared, context) : 0;
  return { tokens: Math.round(opening + beyond), spansMessages: beyond > 0 };
}
