// Aligns the blocks at a first difference, so that an insertion, a removal or a reorder is named as one.

import { gapsBetween } from '../../support/sequence';
import { listed } from '../../support/text';
import type { Block } from '../../wire/block';
import type { SectionName } from '../../wire/prompt';
import { subjectOf } from '../rules/subject';
import { describeChange, preview } from './block-change';
import type { Culprit } from './culprits';

export const BREAK_CAUSES = {
  'tool-added': 'The tool list gained an entry.',
  'tool-removed': 'The tool list lost an entry.',
  'tools-reordered': 'The same tools come in another order.',
  'tool-changed': "A tool's description, schema or options changed.",
  'key-order': 'A schema or a tool input has its keys in another order.',
  'number-spelling': 'A number in a schema or a tool input is spelled differently, such as 1.0 for 1 (warning).',
  'system-changed': 'The system text changed.',
  'history-edited': 'An earlier message changed.',
  'history-dropped': 'An earlier message or block is gone.',
  'history-inserted': 'Something was put between earlier messages.',
  'history-reordered': 'An earlier message or block moved.',
  'history-regrouped': 'The same content is split into messages differently, on OpenAI (warning).',
  'first-image': 'A conversation with Claude got its first image (warning).',
  'model-changed': 'The request went to another model or host.',
  'setting-changed': 'A setting that the cache is keyed on changed.',
};
export type BreakCause = keyof typeof BREAK_CAUSES;

export interface Cause {
  cause: BreakCause;
  subject: string;
  pointer: string;
  message: string;
  before?: string;
  after?: string;
  culprit?: Culprit;
}

/** The blocks of one request from a difference on. */
export interface BlocksFrom {
  blocks: Block[];
  pointerTo(block: Block | undefined): string;
}

const firstPointer = ({ blocks, pointerTo }: BlocksFrom): string => pointerTo(blocks[0]);

const ROLE_NAMES = { system: 'A system', user: 'A user', model: 'An assistant' };

export function nameBlock({ kind, role, name, type }: Block): string {
  if (kind === 'tool') return `The tool ${name}`;
  if (kind === 'call') return `The call to ${name}`;
  if (kind === 'result') return 'A tool result';
  if (kind === 'thinking') return 'A thinking block';
  if (kind === 'text') return `${ROLE_NAMES[role]} message`;
  return type ? `An item of type ${type}` : `Part of ${ROLE_NAMES[role].toLowerCase()} message`;
}

/** What a finding about a block is about, whichever conversation the block is in. */
function subjectOfBlock({ kind, role, name }: Block): string {
  return kind === 'tool' ? (name ?? '') : `${role} ${kind}`;
}

function edited(cause: BreakCause, name: string, earlier: Block, later: BlocksFrom): Cause {
  const { path, only, ...sides } = describeChange(earlier, later.blocks[0] as Block);
  const how = { 'key-order': 'has its keys in another order', 'number-spelling': 'spells a number differently' };
  return {
    cause: only ?? cause,
    subject: subjectOfBlock(earlier),
    pointer: firstPointer(later) + path,
    message: `${name} ${only ? how[only] : 'changed'}.`,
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
    return { cause: 'tool-added', subject: subjectOf(added), pointer: firstPointer(later), message, ...sides };
  }
  if (old && removed[0] === old.name) {
    return {
      cause: 'tool-removed',
      subject: subjectOf(removed),
      pointer: firstPointer(earlier),
      message: `The tool list lost ${listed(removed)}.`,
      ...sides,
    };
  }
  return {
    cause: 'tools-reordered',
    subject: 'tools',
    pointer: firstPointer(later),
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
  const cause: BreakCause = section === 'system' ? 'system-changed' : `history-${alignment}`;
  const subject = subjectOfBlock(alignment === 'inserted' ? fresh : old);
  const name = (block: Block): string => (section === 'system' ? 'System text' : nameBlock(block));
  switch (alignment) {
    case 'edited':
      return edited(cause, name(fresh), old, later);
    case 'dropped':
      return {
        cause,
        subject,
        pointer: firstPointer(earlier),
        message: `${name(old)} that was sent before is gone.`,
        before: preview(old),
      };
    case 'inserted':
      return {
        cause,
        subject,
        pointer: firstPointer(later),
        message: `${name(fresh)} was inserted.`,
        after: preview(fresh),
      };
    case 'reordered':
      return {
        cause,
        subject,
        pointer: firstPointer(later),
        message: `${name(old)} moved to a later place.`,
        before: preview(old),
        after: preview(fresh),
      };
  }
}

function toolCauses(earlier: BlocksFrom, later: BlocksFrom): Cause[] {
  const [before, after] = [earlier, later].map(({ blocks }) => new Map(blocks.map((block) => [block.name, block])));
  const only = (from: BlocksFrom, test: (block: Block) => unknown): BlocksFrom => ({
    ...from,
    blocks: from.blocks.filter(test),
  });
  const none = only(later, () => false);
  const added = only(later, ({ name }) => !before?.has(name));
  const removed = only(earlier, ({ name }) => !after?.has(name));
  const kept = only(later, ({ name }) => before?.has(name));
  const wasKept = only(earlier, ({ name }) => after?.has(name));
  const moved = kept.blocks.findIndex(({ name }, index) => name !== wasKept.blocks[index]?.name);
  const changed = kept.blocks.filter(({ name, key }) => before?.get(name)?.key !== key);
  return [
    ...(added.blocks.length ? [toolsCause(none, added)] : []),
    ...(removed.blocks.length ? [toolsCause(removed, none)] : []),
    ...(moved < 0 ? [] : [toolsCause(from(wasKept, moved), from(kept, moved))]),
    ...changed.map((tool) =>
      edited('tool-changed', nameBlock(tool), before?.get(tool.name) as Block, { ...later, blocks: [tool] }),
    ),
  ];
}

function from(list: BlocksFrom, start: number): BlocksFrom {
  return { ...list, blocks: list.blocks.slice(start) };
}

/** Every difference of a section, for when the first is allowed and must hide no other. */
export function everyCause(section: SectionName, earlier: BlocksFrom, later: BlocksFrom): Cause[] {
  if (section === 'tools') return toolCauses(earlier, later);
  const gaps = gapsBetween(earlier.blocks, later.blocks, (a, b) => a.key === b.key);
  // A history may grow at its end.
  return gaps
    .filter(({ beforeStart }) => section !== 'history' || beforeStart < earlier.blocks.length)
    .map(({ beforeStart, afterStart }) => findCause(section, from(earlier, beforeStart), from(later, afterStart)));
}
