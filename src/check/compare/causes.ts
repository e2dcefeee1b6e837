// Aligns the blocks at a first difference, so that an insertion, a removal or a reorder is named as one.

import { listed } from '../../support/text';
import type { Block } from '../../wire/block';
import type { SectionName } from '../../wire/prompt';
import { describeChange, preview } from './block-change';
import type { Culprit } from './culprits';

export interface Cause {
  cause: string;
  pointer: string;
  message: string;
  before?: string;
  after?: string;
  culprit?: Culprit;
}

/** The blocks of one request from the first difference on, and the pointer of the first of them. */
export interface BlocksFrom {
  blocks: Block[];
  pointer(): string;
}

const ROLE_NAMES = { system: 'A system', user: 'A user', model: 'An assistant' };

export function nameBlock({ kind, role, name, type }: Block): string {
  if (kind === 'tool') return `The tool ${name}`;
  if (kind === 'call') return `The call to ${name}`;
  if (kind === 'result') return 'A tool result';
  if (kind === 'thinking') return 'A thinking block';
  if (kind === 'text') return `${ROLE_NAMES[role]} message`;
  return type ? `An item of type ${type}` : `Part of ${ROLE_NAMES[role].toLowerCase()} message`;
}

function edited(cause: string, subject: string, earlier: Block, later: BlocksFrom): Cause {
  const { path, only, ...sides } = describeChange(earlier, later.blocks[0] as Block);
  const how = { 'key-order': 'has its keys in another order', 'number-spelling': 'spells a number differently' };
  return {
    cause: only ?? cause,
    pointer: later.pointer() + path,
    message: `${subject} ${only ? how[only] : 'changed'}.`,
    ...sides,
  };
}

function toolsCause(earlier: BlocksFrom, later: BlocksFrom): Cause {
  const [old, fresh] = [earlier.blocks[0], later.blocks[0]];
  const [before, after] = [earlier, later].map(({ blocks }) => blocks.map(({ name }) => name ?? '')) as [
    string[],
    string[],
  ];
  if (old && fresh && old.name === fresh.name) return edited('tool-changed', nameBlock(fresh), old, later);
  const lacking = (names: string[], others: string[]): string[] => {
    const known = new Set(others);
    return names.filter((name) => !known.has(name));
  };
  const [added, removed] = [lacking(after, before), lacking(before, after)];
  const sides = { before: listed(removed) || undefined, after: listed(added) || undefined };
  if (fresh && added[0] === fresh.name) {
    const message = `The tool list gained ${listed(added)}${removed.length ? ` and lost ${listed(removed)}` : ''}.`;
    return { cause: 'tool-added', pointer: later.pointer(), message, ...sides };
  }
  if (old && removed[0] === old.name) {
    return {
      cause: 'tool-removed',
      pointer: earlier.pointer(),
      message: `The tool list lost ${listed(removed)}.`,
      ...sides,
    };
  }
  return {
    cause: 'tools-reordered',
    pointer: later.pointer(),
    message: 'The tools come in another order.',
    before: listed(before),
    after: listed(after),
  };
}

type Alignment = 'edited' | 'inserted' | 'dropped' | 'reordered';

function align({ blocks: before }: BlocksFrom, { blocks: after }: BlocksFrom): Alignment {
  const [old, fresh] = [before[0], after[0]];
  if (!old || !fresh) return old ? 'dropped' : 'inserted';
  if (old.kind === fresh.kind && old.callId && old.callId === fresh.callId) return 'edited';
  const sameKind = old.kind === fresh.kind && old.role === fresh.role;
  // What follows an edit stays in step, whatever else happens to be equal further on.
  if (sameKind && before[1] && before[1].key === after[1]?.key) return 'edited';
  const kept = after.some(({ key }) => key === old.key);
  const known = before.some(({ key }) => key === fresh.key);
  if (kept) return known || (fresh.role === 'model' && old.role !== 'model') ? 'reordered' : 'inserted';
  return known || !sameKind ? 'dropped' : 'edited';
}

export function findCause(section: SectionName, earlier: BlocksFrom, later: BlocksFrom): Cause {
  if (section === 'tools') return toolsCause(earlier, later);
  const [old, fresh] = [earlier.blocks[0] as Block, later.blocks[0] as Block];
  const alignment = align(earlier, later);
  const cause = section === 'system' ? 'system-changed' : `history-${alignment}`;
  const subject = (block: Block): string => (section === 'system' ? 'System text' : nameBlock(block));
  switch (alignment) {
    case 'edited':
      return edited(cause, subject(fresh), old, later);
    case 'dropped':
      return {
        cause,
        pointer: earlier.pointer(),
        message: `${subject(old)} that was sent before is gone.`,
        before: preview(old),
      };
    case 'inserted':
      return { cause, pointer: later.pointer(), message: `${subject(fresh)} was inserted.`, after: preview(fresh) };
    case 'reordered':
      return {
        cause,
        pointer: later.pointer(),
        message: `${subject(old)} moved to a later place.`,
        before: preview(old),
        after: preview(fresh),
      };
  }
}
