// Makes one finding of a fault that many requests have, and keeps its count and its cost.
import type { Price } from '../providers/prices';
import { roundedDollars } from './cache/bill';
import type { Draft, Finding } from './rules/finding';

/** The time between two midnights, less a margin. */
const NEARLY_A_DAY_MS = 20 * 3600 * 1000;

export class FoldedFinding {
  private usd = 0;
  private price: Price | undefined;
  private readonly conversations = new WeakSet<object>();
  private lastTime: number | undefined;
  private lastText: string | undefined;

  constructor(readonly finding: Finding) {
    Object.assign(finding, { count: 0, conversations: 0, lost: undefined });
  }

  /** Counts one more request. `conversation` is any object that stands for the one it belongs to. */
  count(conversation: object, time: number | undefined, { escalates, after }: Draft): void {
    const { finding } = this;
    const isDaily = time !== undefined && this.lastTime !== undefined && time - this.lastTime > NEARLY_A_DAY_MS;
    // One midnight or deploy brings the same text to the cache of each model.
    if (escalates && finding.count && !isDaily && after !== this.lastText) finding.severity = 'error';
    this.lastText = after;
    this.lastTime = time;
    finding.count = (finding.count ?? 0) + 1;
    if (this.conversations.has(conversation)) return;
    this.conversations.add(conversation);
    finding.conversations = (finding.conversations ?? 0) + 1;
    this.updateCost();
  }

  addLoss({ tokens, share }: NonNullable<Finding['lost']>, usd: number, price: Price | undefined): void {
    const { finding } = this;
    finding.lost = { tokens: (finding.lost?.tokens ?? 0) + tokens, share: finding.lost?.share ?? share };
    this.usd += usd;
    this.price = price ?? this.price;
    this.updateCost();
  }

  private updateCost(): void {
    if (this.price && this.usd) this.finding.cost = costOf(this.usd, this.finding.conversations ?? 1, this.price);
  }
}

export function costOf(usd: number, conversations: number, { source, priced_as }: Price): Finding['cost'] {
  const usd_per_1000_conversations = roundedDollars((1000 * usd) / conversations);
  return { usd: roundedDollars(usd), usd_per_1000_conversations, source, priced_as };
}

const NO_FAULTS: ReadonlyMap<string, undefined> = new Map();

/**
 * The faults that a conversation has shown so far. A request starts from those of the one it continues, and must not
 * change them: a stranger who also said "hi" may go on from the same request.
 */
export class KnownFaults {
  private own: Map<string, FoldedFinding | undefined> | undefined;

  private faults: ReadonlyMap<string, FoldedFinding | undefined> = NO_FAULTS;

  inherit(earlier: KnownFaults | undefined): void {
    this.faults = earlier?.faults ?? NO_FAULTS;
  }

  get(identity: string): FoldedFinding | undefined {
    return this.faults.get(identity);
  }

  /** Adds a fault, and says whether it was new. */
  add(identity: string, folded?: FoldedFinding): boolean {
    if (this.faults.has(identity)) return false;
    this.own ??= new Map(this.faults);
    this.faults = this.own.set(identity, folded);
    return true;
  }
}
