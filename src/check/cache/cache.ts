// A model of the providers' caches. Every request is looked up in it, and leaves its entries for those that follow.

import { MIB } from '../../support/limits';
import type { CacheRules } from '../../wire/prompt';
import { type CheckedRequest, isFirstRequest } from '../request';
import type { MarkedPath } from './prefix-path';
import { PrefixNode } from './prefix-tree';

/** What the cache would do with a request, in tokens. */
export interface CacheUse {
  input: number;
  read: number;
  /** Only hosts that cache at markers or message ends count writes. */
  written: number;
  /** Of those, the ones for longer than the host's usual lifetime, and that lifetime in seconds. */
  longWritten: number;
  longLifetime: number | undefined;
  /** The longest prefix that the request leaves in the cache, and for how many seconds. */
  kept: number;
  keptFor: number | undefined;
  /** What it would have read as well, had another request not been writing that at the same moment. */
  inFlight: number;
  /** What it would have read, had the agent's requests carried the key that the host demands. */
  ifKeyed: number;
}

/** An entry can be read only once the response that writes it has begun. */
const WRITE_DELAY_MS = 500;
/** Roughly what a node and its key take on the heap. */
const NODE_SIZE = 160;
const DEFAULT_BUDGET = 16 * MIB;

/** The moment of a request. `sees` is the latest write that it can read. */
interface Moment {
  now: number;
  sees: number;
}

function isReadable({ writtenAt, expiresAt }: PrefixNode, { now, sees }: Moment): boolean {
  return expiresAt >= now && writtenAt <= sees;
}

/** A run of calls, or of results, takes one position of the lookback. */
export function takesPosition(blocks: MarkedPath['blocks'], index: number): boolean {
  const kind = blocks[index]?.kind;
  return kind !== undefined && !((kind === 'call' || kind === 'result') && blocks[index + 1]?.kind === kind);
}

/** How many keys the longest entry covers that the host finds from the request's entry points. */
function longestEntry(path: MarkedPath, nodes: PrefixNode[], rules: CacheRules, moment: Moment): number {
  let longest = 0;
  for (const point of path.entryPoints) {
    let reach = rules.lookback ?? Number.POSITIVE_INFINITY;
    for (let length = point.length; length > longest && reach > 0; length--) {
      const node = nodes[length];
      if (node && isReadable(node, moment)) longest = length;
      else if (takesPosition(path.blocks, length - 1)) reach--;
    }
  }
  return longest;
}

/** What a host serves of a prefix: nothing under its minimum, and whole steps. */
export function servedOf(tokens: number, { minimumTokens = 0, step = 1 }: CacheRules): number {
  const rounded = tokens - (tokens % step);
  return rounded < minimumTokens ? 0 : rounded;
}

function renew(node: PrefixNode, now: number, lifetime: number): void {
  if (node.expiresAt < now) node.writtenAt = now;
  node.lifetime = lifetime;
  node.expiresAt = Math.max(node.expiresAt, now + lifetime);
}

const millisecondsOf = (seconds: number | undefined): number => (seconds ?? Number.POSITIVE_INFINITY) * 1000;

export class ProviderCache {
  private readonly root = new PrefixNode('', undefined);
  /** Every other node, the oldest first. */
  private all: PrefixNode[] = [];
  private requests = 0;
  private sweepAt: number;
  /** The latest time that a request had. One without a time comes right after it. */
  private now = 0;

  /** Entries leave when they expire. Beyond `budget` bytes, so do those that were used longest ago. */
  constructor(private readonly budget: number = DEFAULT_BUDGET) {
    this.sweepAt = budget / 4;
  }

  /**
   * Looks the request up, and stores what it would leave. `nodes[n]` is the node of the prefix of `n` keys, as far as
   * an earlier call found them on this path.
   */
  serve(request: CheckedRequest, input: number, path: MarkedPath, nodes: PrefixNode[] = []): CacheUse {
    const rules = request.prompt.cache;
    const moment = this.momentOf(request);
    this.findNodes(request.prompt.cacheName, path, nodes);
    const lengthAt = (at: Moment): number => longestEntry(path, nodes, rules, at);
    const length = lengthAt(moment);
    const read = servedOf(path.tokens[length] as number, rules);
    const patient = moment.sees < moment.now ? lengthAt({ now: moment.now, sees: moment.now }) : length;
    const use: CacheUse = {
      input,
      read,
      written: 0,
      longWritten: 0,
      longLifetime: undefined,
      kept: 0,
      keptFor: undefined,
      inFlight: Math.max(0, servedOf(path.tokens[patient] as number, rules) - read),
      ifKeyed: 0,
    };
    if (request.answer?.failure) return { ...use, read: 0, inFlight: 0 };
    const hit = nodes[length] as PrefixNode;
    if (length) renew(hit, moment.now, hit.lifetime);
    if (rules.off !== 'writes') this.store(path, nodes, rules, use);
    if (this.size > this.sweepAt) this.sweep();
    return rules.off === 'unkeyed' ? { ...use, read: 0, inFlight: 0, ifKeyed: read } : use;
  }

  private get size(): number {
    return NODE_SIZE * this.all.length;
  }

  private momentOf(request: CheckedRequest): Moment {
    const { time } = request;
    const previous = this.now;
    this.now = time ?? previous;
    // A clock that counts whole seconds cannot show that two requests were close.
    const isPrecise = time !== undefined && (time % 1000 !== 0 || previous % 1000 !== 0);
    const mayOverlap = isPrecise && request.step === undefined && isFirstRequest(request);
    return { now: this.now, sees: mayOverlap ? this.now - WRITE_DELAY_MS : Number.MAX_VALUE };
  }

  private findNodes(name: string, { keys }: MarkedPath, nodes: PrefixNode[]): void {
    while (nodes.at(-1)?.isRemoved) nodes.pop();
    if (!nodes.length) nodes.push(this.root.child(name) ?? this.addNode(this.root, name));
    for (let node = nodes.at(-1); node && nodes.length <= keys.length; ) {
      node = node.child(keys[nodes.length - 1] as string);
      if (node) nodes.push(node);
    }
  }

  private addNode(parent: PrefixNode, key: string): PrefixNode {
    const node = parent.addChild(key);
    this.all.push(node);
    return node;
  }

  private store(path: MarkedPath, nodes: PrefixNode[], rules: CacheRules, use: CacheUse): void {
    const { now } = this;
    const everywhere = rules.writes === 'everywhere';
    let paidFor = use.read;
    let end = 0;
    for (const { length, lifetime } of path.entryPoints) {
      const tokens = path.tokens[length] as number;
      if (!servedOf(tokens, rules)) continue;
      for (let at = nodes.length - 1; at < length; at++)
        nodes.push(this.addNode(nodes[at] as PrefixNode, path.keys[at] as string));
      for (let at = everywhere ? 1 : length; at <= length; at++)
        renew(nodes[at] as PrefixNode, now, millisecondsOf(lifetime));
      const written = everywhere ? 0 : Math.max(0, tokens - paidFor);
      paidFor += written;
      use.written += written;
      if (lifetime !== undefined && lifetime > (rules.usualLifetime ?? lifetime)) {
        use.longWritten += written;
        use.longLifetime = lifetime;
      }
      use.kept = servedOf(tokens, rules);
      use.keptFor = lifetime;
      end = length;
    }
    (nodes[end] as PrefixNode).lastUse = ++this.requests;
  }

  private sweep(): void {
    this.keepOnly(({ expiresAt }) => expiresAt >= this.now);
    if (this.size > this.budget) {
      const uses = new Uint32Array(this.all.map(({ lastUse }) => lastUse)).sort();
      const median = uses[uses.length >> 1] as number;
      this.keepOnly(({ lastUse }) => lastUse >= median);
    }
    this.sweepAt = Math.max(this.budget / 4, 1.5 * this.size);
  }

  /** Keeps the way to each wanted node too. A node is older than its children, so those are settled before it. */
  private keepOnly(isWanted: (node: PrefixNode) => boolean): void {
    const kept: PrefixNode[] = [];
    for (let node = this.all.pop(); node; node = this.all.pop()) {
      const parent = node.parent as PrefixNode;
      parent.lastUse = Math.max(parent.lastUse, node.lastUse);
      if (!node.isLeaf || isWanted(node)) kept.push(node);
      else node.remove();
    }
    this.all = kept.reverse();
  }
}
