// The requests that one customer sent, in time order, from one source or from several files. They share the
// providers' caches, and any of them may go on from any other.
import type { Scenario } from '../scenario/scenario';
import { ensure } from '../support/collections';
import { AgentLedger } from './agent-ledger';
import { chargeOf } from './cache/bill';
import { ProviderCache } from './cache/cache';
import { withHeldHistory } from './cache/held-history';
import { countTokens } from './cache/tokens';
import { compare } from './compare/compare';
import { KnownFaults } from './findings';
import type { Agent } from './link/agents';
import { Linker, type Placement } from './link/linker';
import type { MemoryBudget } from './link/memory';
import { type CheckedRequest, hasExpired } from './request';
import type { Pair } from './rules/lost-tokens';
import type { RequestContext } from './rules/rule';
import { ToolTracker } from './tools/tool-tracker';

/** What the other requests of the stream say about one. */
export type Examined = Pick<
  RequestContext,
  | 'request'
  | 'pair'
  | 'peer'
  | 'isLabelledFork'
  | 'tokens'
  | 'use'
  | 'charge'
  | 'view'
  | 'repeated'
  | 'firstNew'
  | 'offerChanged'
>;

function repeatedBlocks({ earlier, relation, history, ignored }: Pair): number {
  const { length } = earlier.prompt.history.blocks;
  const isWhole = relation !== 'held' && !earlier.prompt.held && history.earlier === length && history.later === length;
  return isWhole && !ignored.includes('item-reference') && !ignored.includes('message-grouping') ? length : 0;
}

/** A provider's compaction item stands for the messages before it, which the client is told to drop. */
function bringsCompaction({ prompt }: CheckedRequest, { broken, history }: Pair): boolean {
  return broken?.at.section === 'history' && prompt.history.blocks[history.later]?.type === 'compaction';
}

export class RequestStream {
  readonly linker: Linker;
  readonly ledgers = new Map<Agent, AgentLedger>();
  /** Requests that extend an earlier one, and requests that an earlier one extends. */
  forwards = 0;
  backwards = 0;
  private readonly cache = new ProviderCache();
  private readonly trackers = new Map<Scenario | undefined, ToolTracker>();
  private ticks = 0;

  constructor(budget?: MemoryBudget) {
    this.linker = new Linker(budget);
  }

  nextTick(): number {
    return this.ticks++;
  }

  ledgerOf(agent: Agent): AgentLedger {
    return ensure(this.ledgers, agent, () => new AgentLedger());
  }

  /** Links the request, compares it, and looks it up in the cache. */
  examine(request: CheckedRequest, scenario: Scenario | undefined): [Examined, Placement] {
    const placement = this.linker.place(request);
    const { link, agent, parent, opensConversation } = placement;
    const pair: Pair | undefined = link && Object.assign(compare(link, request), link);
    if (pair) this.noteDirection(request, pair);
    if (pair && bringsCompaction(request, pair)) request.restart ??= 'compact';

    const tokens = countTokens(request);
    const own = this.cache.serve(request, tokens);
    const use = pair?.relation === 'held' ? withHeldHistory(own, request, pair.earlier, !pair.broken) : own;
    const charge = chargeOf(request, use);

    const before = link?.earlier.outcome;
    const earlier = request.restart ? undefined : before;
    const repeated = earlier && pair ? repeatedBlocks(pair) : 0;
    const loader = scenario?.capabilities.length ? scenario.loader : undefined;
    const tracker = ensure(this.trackers, scenario, () => new ToolTracker(loader));
    const view = tracker.track(request, link, request.restart === 'compact' ? undefined : before?.view, repeated);
    const headTokens = tokens.before[request.tools.blocks.length + request.system.blocks.length] as number;
    request.outcome = { use, charge, headTokens, view, faults: KnownFaults.after(earlier?.faults) };

    const relative = pair?.relation === 'fork' ? pair.earlier : parent;
    const startsAnew = opensConversation && !link && !request.prompt.held;
    const peer =
      relative && !hasExpired(relative, request)
        ? relative
        : startsAnew
          ? this.ledgerOf(agent).peerOf(request)
          : undefined;
    const examined: Examined = {
      request,
      pair,
      peer,
      isLabelledFork: parent !== undefined && peer === parent,
      tokens,
      use,
      charge,
      view,
      repeated,
      firstNew: earlier && pair?.earlier.prompt.model === request.prompt.model ? pair.history.later : 0,
      offerChanged: view.access !== earlier?.view.access || view.loaded.size !== earlier.view.loaded.size,
    };
    return [examined, placement];
  }

  private noteDirection({ prompt, time }: CheckedRequest, { relation, history, prefix }: Pair): void {
    if (relation === 'fork' && time === undefined && history.later === prompt.history.blocks.length) this.backwards++;
    else if (relation !== 'fork' && prefix !== 'identical') this.forwards++;
  }
}
