import type { Block } from '../../wire/block';
import type { Section } from '../../wire/section';
import { describeChange } from '../compare/block-change';
import type { ToolAccess } from '../tools/tool-access';
import type { Draft } from './finding';
import type { RequestContext, Rule } from './rule';

const unreadIn = ({ blocks }: Section): Block[] => blocks.filter(({ unread }) => unread);

type Cause = 'tool-changed' | 'tool-removed' | 'tools-reordered' | 'first-deferred';
type Edit = Omit<Draft<Cause>, 'severity'>;

function firstEdit(earlier: Section, tools: Section, access: ToolAccess): Edit | undefined {
  const [before, after] = [unreadIn(earlier), unreadIn(tools)];
  const pointerTo = (block: Block, section = tools): string => section.pointer(section.blocks.indexOf(block));
  if (!before.length && after[0]) {
    const message = 'The first deferred tool appeared. That was seen to add a preamble to the prefix.';
    return { cause: 'first-deferred', pointer: pointerTo(after[0]), message };
  }
  const byName = new Map(after.map((block) => [block.name, block]));
  for (const old of before) {
    const { name: subject = '' } = old;
    const fresh = byName.get(old.name);
    if (!fresh) {
      const message = `The deferred tool ${subject} is gone.`;
      return { cause: 'tool-removed', subject, pointer: pointerTo(old, earlier), message };
    }
    if (fresh.key === old.key) continue;
    const { path, before: was, after: now } = describeChange(old, fresh);
    const isRevealed = access.get(subject)?.state === 'callable';
    const effect = isRevealed ? ' The history is likely billed again from where it was revealed.' : '';
    const message = `The deferred tool ${subject} changed.${effect}`;
    return { cause: 'tool-changed', subject, pointer: pointerTo(fresh) + path, message, before: was, after: now };
  }
  const names = new Set(before.map(({ name }) => name));
  const moved = after.filter(({ name }) => names.has(name)).find(({ name }, index) => name !== before[index]?.name);
  if (!moved) return undefined;
  const message = `The deferred tools come in another order, from ${moved.name} on.`;
  return { cause: 'tools-reordered', pointer: pointerTo(moved), message };
}

function judge({ request: { tools }, pair, view }: RequestContext): Draft<Cause>[] {
  const earlier = pair?.earlier.tools;
  if (!earlier || earlier === tools || pair.relation === 'fork' || pair.broken?.at.section === 'tools') return [];
  const edit = firstEdit(earlier, tools, view.access);
  const fix = 'Send deferred entries from the first request, keep them as they are, and only append.';
  return edit ? [{ ...edit, severity: 'warning', fix }] : [];
}

export const deferredToolsChanged: Rule<Cause> = {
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
