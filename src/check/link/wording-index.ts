// Finds the texts that are worded like another without trying them all. A service that puts retrieved text into its
// prompts has a new one in every request.
import { emptyList, ensure, unlist } from '../../support/collections';
import { MIB } from '../../support/limits';

/** Each text stands for about three times its size in memory. */
const BUDGET = 4 * MIB;
/** What an entry takes beside its text, on the same scale. */
const ENTRY_SIZE = 1000;
/** A longer list would only say again that a phrase is common. */
const MOST_LISTED = 8;

/** Items are listed under the `samples` of their `Wording`. Beyond the budget, the one added longest ago leaves. */
export class WordingIndex<T> {
  private readonly bySample = new Map<number, T[]>();
  private readonly entries = new Map<T, { samples: number[]; size: number }>();
  private size = 0;

  /** Those with the most samples in common come first, and of those the latest. */
  alike(samples: number[]): T[] {
    const counts = new Map<T, number>();
    for (const sample of samples)
      for (const item of this.bySample.get(sample) ?? []) counts.set(item, (counts.get(item) ?? 0) + 1);
    return [...counts.keys()].sort((a, b) => (counts.get(b) as number) - (counts.get(a) as number));
  }

  /** Adds an item, or makes it the latest. */
  add(item: T, samples: number[], textSize: number): void {
    this.remove(item);
    const size = textSize + ENTRY_SIZE;
    while (this.entries.size && this.size + size > BUDGET) this.remove(this.entries.keys().next().value as T);
    this.entries.set(item, { samples, size });
    this.size += size;
    for (const sample of samples) {
      const listed = ensure(this.bySample, sample, emptyList);
      if (listed.unshift(item) > MOST_LISTED) listed.pop();
    }
  }

  private remove(item: T): void {
    const entry = this.entries.get(item);
    if (!entry) return;
    this.entries.delete(item);
    this.size -= entry.size;
    for (const sample of entry.samples) unlist(this.bySample, sample, item);
  }
}
