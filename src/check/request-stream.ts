// The requests that one customer sent, in time order, from one source or from several files. They share the
// providers' caches, and any of them may go on from any other.

import type { Scenario } from '../scenario/scenario';
import { ensure } from '../support/collections';
import { AgentLedger } from './agent-ledger';
import { chargeOf } from './cache/bill';
import { ProviderCache } from './cache/cache';
import { withHeldHistory } from './cache/held-history';
import { Lookup } from './cache/lookup';
import type { TokenCounts } from './cache/tokens';
import { compare } from './compare/compare';
import { sameSettings } from './compare/setting-changes';
import { KnownFaults } from './findings';
import { Direction } from './link/direction';
import { Linker, type Placement } from './link/linker';
import type { MemoryBudget } from './link/memory';
import type { Link } from './link/reasons';
import { Peers } from './peers';
import { type CheckedRequest, hasExpired, type Outcome } from './request';
import type { Pair } from './rules/lost-tokens';
import { ToolTracker } from './tools/tool-tracker';

/** A request beside the one that it goes on from. */
export interface Linked {
  request: CheckedRequest;
  placement: Placement;
  pair: Pair | undefined;
}

/** What the other requests of the stream say about one. `RequestContext` explains the fields. */
export interface Examined extends Linked {
  ledger: AgentLedger;
  outcome: Outcome;
  peer: CheckedRequest | undefined;
  tokens: TokenCounts;
  repeated: number;
}

function repeatedBlocks({ earlier, relation, history, ignored }: Pair): number {
  const { length } = earlier.prompt.history.blocks;
  const isWhole = relation !== 'held' && !earlier.prompt.held && history.earlier === length && history.later === length;
  return isWhole && !ignored.includes('item-reference') && !ignored.includes('message-grouping') ? length : 0;
}

/** The lookup of the request before, whose whole history this one repeats, if nothing else has changed either. */
function takeLookup({ request, placement }: Linked): Lookup | undefined {
  const { earlier } = placement.link as Link;
  const outcome = earlier.outcome as Outcome;
  const { lookup } = outcome;
  const isExtension =
    placement.sharedBlocks === earlier.prompt.history.blocks.length &&
    earlier.tools === request.tools &&
    earlier.system === request.system &&
    earlier.prompt.cacheName === request.prompt.cacheName &&
    sameSettings(earlier.prompt, request.prompt);
  if (!isExtension || !lookup?.suits(request)) return undefined;
  outcome.lookup = undefined;
  return lookup;
}

/** A provider's compaction item stands for the messages before it, which the client is told to drop. */
function bringsCompaction({ prompt }: CheckedRequest, { broken, history }: Pair): boolean {
  return broken?.at.section === 'history' && prompt.history.blocks[history.later]?.type === 'compaction';
}

/** An unexpired request whose start this one should be able to read, though it does not go on from it. */
function peerOf({ request, pair, placement }: Linked, peers: Peers): CheckedRequest | undefined {
  const opener = peers.add(request, placement.agent, placement.opensConversation);
  const relative = pair?.relation === 'fork' ? pair.earlier : placement.parent;
  if (relative && !hasExpired(relative, request)) return relative;
  return pair || request.prompt.held?.previousResponse ? undefined : opener;
}

export class RequestStream {
  readonly linker: Linker;
  /** By the agent's number. */
  readonly ledgers = new Map<number, AgentLedger>();
  readonly direction = new Direction();
  private readonly cache = new ProviderCache();
  private readonly peers = new Peers();
  private readonly trackers = new Map<Scenario | undefined, ToolTracker>();
  private ticks = 0;

  constructor(budget?: MemoryBudget) {
    this.linker = new Linker(budget);
  }

  nextTick(): number {
    return this.ticks++;
  }

  link(request: CheckedRequest): Linked {
    const placement = this.linker.place(request);
    const { link } = placement;
    const pair: Pair | undefined = link && Object.assign(compare(link, request), link);
    this.direction.note(request, link);
    if (pair && bringsCompaction(request, pair)) request.restart ??= 'compact';
    return { request, placement, pair };
  }

  /** Looks the request up in the cache, and follows its tools. */
  examine(linked: Linked, scenario: Scenario | undefined): Examined {
    const { request, placement, pair } = linked;
    const before = pair?.earlier.outcome;
    const repeated = pair && !request.restart ? repeatedBlocks(pair) : 0;
    const lookup = (repeated > 0 ? takeLookup(linked) : undefined) ?? new Lookup(request);
    const { tokens, use: own } = lookup.serve(request, this.cache);
    const use = pair?.relation === 'held' ? withHeldHistory(own, request, pair.earlier, !pair.broken) : own;
    const headTokens = tokens.before[request.tools.blocks.length + request.system.blocks.length] as number;

    const loader = scenario?.capabilities.length ? scenario.loader : undefined;
    const tracker = ensure(this.trackers, scenario, () => new ToolTracker(loader));
    const view = tracker.track(request, pair, request.restart === 'compact' ? undefined : before?.view, repeated);

    // A head that has come only once may never come again, and its path is as large as its text.
    const kept = placement.isNewAgent ? undefined : lookup;
    const outcome = { use, charge: chargeOf(request, use), headTokens, lookup: kept, view, faults: new KnownFaults() };
    request.outcome = outcome;
    const ledger = ensure(this.ledgers, placement.agent.number, () => new AgentLedger(placement.agent.number));
    const peer = peerOf(linked, this.peers);
    if (placement.opensConversation && !request.answer?.failure) ledger.conversations++;
    return { request, placement, pair, ledger, outcome, peer, tokens, repeated };
  }
}
