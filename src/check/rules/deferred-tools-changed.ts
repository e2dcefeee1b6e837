import type { Block } from '../../wire/block';
import type { Section } from '../../wire/section';
import { describeChange } from '../compare/block-change';
import type { Draft } from './finding';
import type { RequestContext, Rule } from './rule';

const unreadIn = ({ blocks }: Section): Block[] => blocks.filter(({ unread }) => unread);

function judge({ request, pair, view }: RequestContext): Draft[] {
  const earlier = pair?.earlier.tools;
  const { tools } = request;
  if (!earlier || earlier === tools || pair.relation === 'fork' || pair.broken?.at.section === 'tools') return [];
  const [before, after] = [unreadIn(earlier), unreadIn(tools)];
  const draft = (cause: string, pointer: string, message: string, sides?: Partial<Draft>): Draft[] => [
    {
      cause,
      severity: 'warning',
      pointer,
      message,
      ...sides,
      fix: 'Send deferred entries from the first request, keep them as they are, and only append.',
    },
  ];
  const pointerTo = (block: Block): string => tools.pointer(tools.blocks.indexOf(block));
  if (!before.length && after[0]) {
    return draft(
      'first-deferred',
      pointerTo(after[0]),
      'The first deferred tool appeared. That was seen to add a preamble to the prefix.',
    );
  }
  const byName = new Map(after.map((block) => [block.name, block]));
  const names = new Set(before.map(({ name }) => name));
  const kept = after.filter(({ name }) => names.has(name));
  for (const old of before) {
    const fresh = byName.get(old.name);
    if (!fresh)
      return draft(
        'tool-removed',
        earlier.pointer(earlier.blocks.indexOf(old)),
        `The deferred tool ${old.name} is gone.`,
      );
    if (fresh.key === old.key) continue;
    const { path, before: was, after: now } = describeChange(old, fresh);
    const effect =
      view.access.get(old.name ?? '')?.state === 'callable'
        ? ' The history is likely billed again from where it was revealed.'
        : '';
    return draft('tool-changed', pointerTo(fresh) + path, `The deferred tool ${old.name} changed.${effect}`, {
      before: was,
      after: now,
    });
  }
  const moved = kept.find(({ name }, index) => name !== before[index]?.name);
  return moved
    ? draft('tools-reordered', pointerTo(moved), `The deferred tools come in another order, from ${moved.name} on.`)
    : [];
}

export const deferredToolsChanged: Rule = {
  summary: "Anthropic's deferred entries were edited, reordered or removed.",
  explanation: [
    'Anthropic leaves deferred entries out of the cached prefix, so appending one is free. A definition is expanded where the history refers to it, though, so other changes can cost the cache from that point. Always a warning.',
  ],
  causes: {
    'tool-changed': 'A deferred definition changed.',
    'tool-removed': 'A deferred entry is gone.',
    'tools-reordered': 'Deferred entries come in another order.',
    'first-deferred': 'A conversation went from no deferred tools to some.',
  },
  judge,
};
