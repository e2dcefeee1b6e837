// Walks two lists of blocks side by side, as a provider's cache would.
import type { Block } from '../../wire/block';
import { type Ignored, noteItemDifference } from './ignored';

export interface Divergence {
  /** How many blocks of each side were matched. */
  earlier: number;
  later: number;
  /** The blocks are equal, but only one of them opens a message. */
  regrouped?: boolean;
}

export interface WalkRules {
  messageEndsCount: boolean;
  /** From this block on, the earlier side lacks the model's turns, which the server held. */
  heldFrom?: number;
  /** What to call a difference in blocks that the model never reads. */
  unread: Ignored;
}

function skipWhile(blocks: Block[], start: number, skips: (block: Block) => boolean): number {
  let index = start;
  while (index < blocks.length && skips(blocks[index] as Block)) index++;
  return index;
}

export function findDivergence(before: Block[], after: Block[], rules: WalkRules, ignored: Set<Ignored>): Divergence {
  const { heldFrom = Number.POSITIVE_INFINITY } = rules;
  let earlier = 0;
  let later = 0;
  for (;;) {
    while (earlier < before.length && before[earlier] === after[later]) {
      earlier++;
      later++;
    }
    if (earlier >= heldFrom && earlier < before.length) later = skipWhile(after, later, ({ role }) => role === 'model');
    const old = before[earlier];
    const fresh = after[later];
    if (old && fresh && old.key === fresh.key) {
      const regrouped = (old.index === 0) !== (fresh.index === 0) && old.kind !== 'tool';
      if (regrouped && rules.messageEndsCount) return { earlier, later, regrouped };
      if (old.index === 0 || fresh.index === 0) noteItemDifference(old.item, fresh.item, ignored);
      earlier++;
      later++;
    } else if (old?.unread || fresh?.unread) {
      ignored.add(rules.unread);
      if (old?.unread) earlier++;
      if (fresh?.unread) later++;
    } else if (old?.itemId && old.itemId === fresh?.itemId && (old.kind === 'stored' || fresh.kind === 'stored')) {
      ignored.add('item-reference');
      earlier = skipWhile(before, earlier, ({ itemId }) => itemId === old.itemId);
      later = skipWhile(after, later, ({ itemId }) => itemId === old.itemId);
    } else if (old?.textOmitted && old.itemId && old.itemId === fresh?.itemId) {
      ignored.add('unrendered-fields');
      earlier++;
      later++;
    } else return { earlier, later };
  }
}
