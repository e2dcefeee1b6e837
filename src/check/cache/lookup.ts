// Looking a prompt up takes its tokens, its path, and the tree's nodes along that path. A request mostly extends the
// one before it, so it takes all three over and adds only its new blocks.
import { countingOf } from '../../providers/tokens';
import type { CheckedRequest } from '../request';
import type { CacheUse, ProviderCache } from './cache';
import { PrefixPath } from './prefix-path';
import type { PrefixNode } from './prefix-tree';
import { TokenCounter, type TokenCounts } from './tokens';

export class Lookup {
  private readonly counter: TokenCounter;
  private readonly path: PrefixPath;
  private readonly nodes: PrefixNode[] = [];

  constructor(request: CheckedRequest) {
    this.counter = new TokenCounter(request, countingOf(request.prompt));
    this.path = new PrefixPath(request, this.counter.before);
  }

  /** `request` begins with the prompt that was looked up last. */
  suits(request: CheckedRequest): boolean {
    return this.counter.stillHolds(request);
  }

  serve(request: CheckedRequest, cache: ProviderCache): { tokens: TokenCounts; use: CacheUse } {
    const tokens = this.counter.count(request);
    this.path.extend(request, tokens.before);
    return { tokens, use: cache.serve(request, tokens.input, this.path, this.nodes) };
  }
}
