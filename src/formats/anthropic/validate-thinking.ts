// Thinking blocks that an edit makes invalid. Sources: @ai-sdk/anthropic 4.0.129 and Anthropic's list of errors.

import { valueAt } from '../../json/value';
import type { Prompt } from '../../wire/prompt';
import type { Edit, Problem } from '../shared/checks';
import { BETAS } from './betas';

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
