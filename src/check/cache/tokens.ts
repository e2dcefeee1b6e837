import { bytesPerToken } from '../../providers/tokens';
import { sectionOf } from '../positions';
import type { CheckedRequest } from '../request';

/** A request's tokens, predicted from its body. */
export interface TokenCounts {
  /** `before[i]` is the size of the prefix that ends before block `i`, counting every block in cache order. */
  before: number[];
  /** The whole prompt, with what the host adds after the last block. */
  input: number;
}

export function countTokens(request: CheckedRequest): TokenCounts {
  const { cache, model } = request.prompt;
  const before = [0];
  let weight = 0;
  for (const name of cache.order) {
    for (const block of sectionOf(request, name).blocks) {
      if (!block.unread) weight += block.weight;
      before.push(Math.round(weight / bytesPerToken(model)));
    }
  }
  return { before, input: before.at(-1) as number };
}
