// Thinking blocks that are misplaced, or invalid after an edit.
// Sources: @ai-sdk/anthropic 4.0.129 and Anthropic's list of errors.

import { valueAt } from '../../json/value';
import type { Prompt } from '../../wire/prompt';
import { BlockHits, type Check, type Edit, type Problem } from '../shared/checks';
import { onClaude } from '../shared/claude-checks';
import { BETAS } from './betas';

/**
 * Measured for the last message: github.com/router-for-me/CLIProxyAPI/issues/5321. That found an earlier one accepted,
 * and github.com/tailcallhq/forgecode/pull/3073 did not.
 */
export const endsInThinking: Check<Prompt> = {
  cause: 'message-shape',
  fix: 'Leave out a turn that was cut off while the model thought.',
  applies: onClaude,
  find({ history }, from) {
    const found = new BlockHits(history);
    for (let index = from; index < history.blocks.length; index++) {
      const next = history.blocks[index + 1];
      if (history.blocks[index]?.type === 'thinking' && next?.role !== 'model')
        found.add(index, 'An assistant turn ends in a thinking block.', {
          subject: 'thinking',
          uncertain: next !== undefined,
        });
    }
    return found.hits;
  },
};

export function thinkingAfterEdit(
  { history, model, facts, body, firstParty }: Prompt,
  { firstBlock, replaced }: Edit,
): Problem | undefined {
  const { blocks } = history;
  const index = blocks.findIndex(({ kind }, i) => kind === 'thinking' && i >= firstBlock);
  const thinking = blocks[index];
  // The server's own compaction replaces the messages before it, and keeps later thinking valid.
  if (!thinking || blocks[firstBlock]?.type === 'compaction') return undefined;
  const place = { subject: 'thinking', pointer: history.pointer(index), identity: `thinking ${thinking.key}` };
  const inLatestTurn = thinking.item === blocks.findLast(({ role }) => role === 'model')?.item;
  if (inLatestTurn && index === firstBlock && replaced?.itemId && replaced.itemId === thinking.itemId) {
    const message = 'The thinking of the latest assistant turn was altered.';
    return {
      ...place,
      cause: 'thinking-altered',
      message,
      fix: 'Replay thinking blocks exactly as they came.',
      certain: firstParty,
    };
  }
  const binding = facts.thinkingBinding;
  if (binding === 'none' || valueAt(body.fields.thinking, 'block_binding', 'prefix_mismatch_behavior') === 'drop_block')
    return undefined;
  const accounts = binding === 'always' ? '' : ' Accounts created before 2026-08-31 may be exempt.';
  return {
    ...place,
    cause: 'thinking-after-edit',
    message: `${model} ties a thinking block to everything before it, and that has changed.${accounts}`,
    fix: `Keep the prefix as it was, or set thinking.block_binding.prefix_mismatch_behavior to "drop_block", with the beta ${BETAS.thinkingBinding}.`,
    // What dropping an earlier thinking block does to the later ones is not stated.
    certain: firstParty && binding === 'always' && replaced?.kind !== 'thinking',
  };
}
