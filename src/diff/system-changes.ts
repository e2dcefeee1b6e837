import { textOf } from '../json/value';
import { type Block, partOf } from '../wire/block';
import type { Section } from '../wire/section';
import type { BlockTokens } from './block-token';
import { masked } from './mask';
import type { Aligned, Difference } from './trace';
import { compareTexts } from './words';

const readBlocks = ({ blocks }: Section): Block[] => blocks.filter(({ unread }) => !unread);

export function systemChange(
  [{ request: before }, { request: after }]: Aligned,
  tokens: BlockTokens,
  isKnown: (identity: string) => boolean,
): Difference[] {
  if (before.system.key === after.system.key) return [];
  const [old, fresh] = [readBlocks(before.system), readBlocks(after.system)];
  const differing = fresh.findIndex((block, i) => !old[i] || tokens.of(block) !== tokens.of(old[i]));
  if (differing < 0 && old.length === fresh.length) return [];
  const index = Math.max(0, differing);
  // Texts that vary on every request are one change; another agent's text, beside other tools, is another.
  const identity = `system ${index} ${before.tools.blocks[0]?.name}`;
  if (isKnown(identity)) return [];

  const pointer = (fresh.length ? after : before).system.pointer(after.system.blocks.indexOf(fresh[index] as Block));
  const change = { kind: 'system-changed', identity, pointer } as const;
  const wholeText = (blocks: Block[]): string =>
    blocks.map((block) => textOf(masked(partOf(block).content ?? '', tokens.masks))).join('\n\n');
  const [was, now] = [wholeText(old), wholeText(fresh)];
  if (was !== now) return [{ ...change, message: 'The system text changed.', ...compareTexts(was, now) }];
  const how = old.length === fresh.length ? 'is sent under another role or name' : 'is split into blocks differently';
  return [{ ...change, message: `The system text ${how}.` }];
}
