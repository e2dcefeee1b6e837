// Changes to the system text and the history.
import { preview } from '../check/compare/block-change';
import { nameBlock } from '../check/compare/causes';
import { parseJson } from '../json/parse';
import { type Json, textOf } from '../json/value';
import { gapsBetween } from '../support/sequence';
import { listed } from '../support/text';
import { type Block, partOf } from '../wire/block';
import type { Section } from '../wire/section';
import { type BlockTokens, contentOf, withoutIds } from './block-token';
import { describeEdit } from './edit';
import type { Aligned, Difference, TracedRequest } from './trace';
import { compareTexts, excerptTexts } from './words';

export function systemChange(
  [{ request: before }, { request: after }]: Aligned,
  isKnown: (identity: string) => boolean,
): Difference[] {
  if (before.system.key === after.system.key) return [];
  const read = ({ blocks }: Section): Block[] => blocks.filter(({ unread }) => !unread);
  const [old, fresh] = [read(before.system), read(after.system)];
  const index = Math.max(
    0,
    fresh.findIndex(({ key }, i) => key !== old[i]?.key),
  );
  // Texts that vary on every request are one change; another agent's text, beside other tools, is another.
  const identity = `system ${index} ${before.tools.blocks[0]?.name}`;
  if (isKnown(identity)) return [];
  const [a, b] = [old, fresh].map((blocks) => blocks.map((block) => textOf(partOf(block).content)).join('\n\n')) as [
    string,
    string,
  ];
  const message = a === b ? 'The system text is split into blocks differently.' : 'The system text changed.';
  const pointer = (fresh.length ? after : before).system.pointer(after.system.blocks.indexOf(fresh[index] as Block));
  return [{ kind: 'system-changed', identity, pointer, message, ...(a === b ? {} : compareTexts(a, b)) }];
}

interface Placed {
  block: Block;
  index: number;
  token: string;
}

function subject(block: Block): string {
  const names = block.events?.map(({ name }) => name);
  return names?.length ? `The ${block.events?.[0]?.channel} of ${listed(names)}` : nameBlock(block);
}

/** Word diffs are slow, and two runs of a live model differ in nearly every message. */
const MOST_WORD_DIFFS = 20;

export class HistoryComparer {
  /** Tokens of blocks whose change was reported. A comparison that starts over leaves them out. */
  private readonly reported = new Set<string>();
  private readonly counterparts = new Map<TracedRequest, TracedRequest>();
  private edits = 0;

  constructor(
    private readonly tokens: BlockTokens,
    private readonly isExplained: (block: Block) => boolean,
  ) {}

  compare(pair: Aligned): Difference[] {
    const [before, after] = pair.map(({ request }) => request.prompt.history) as [Section, Section];
    const resumed = this.comparedAlready(pair);
    let [i, j] = resumed ?? [0, 0];
    this.counterparts.set(pair[1], pair[0]);
    // Equal keys are the common case, and need no token.
    while (i < before.blocks.length && before.blocks[i]?.key === after.blocks[j]?.key) [i, j] = [i + 1, j + 1];
    const [old, fresh] = [this.place(before.blocks, i), this.place(after.blocks, j)].map((placed) =>
      resumed ? placed : placed.filter(({ token }) => !this.reported.has(token)),
    ) as [Placed[], Placed[]];
    const gaps = gapsBetween(old, fresh, (a, b) => a.token === b.token);
    const removed = gaps.map((gap) => old.slice(gap.beforeStart, gap.beforeEnd));
    const added = gaps.map((gap) => fresh.slice(gap.afterStart, gap.afterEnd));
    const [goneTokens, newTokens] = [removed, added].map((all) => new Set(all.flat().map(({ token }) => token))) as [
      Set<string>,
      Set<string>,
    ];
    for (const token of [...goneTokens, ...newTokens]) this.reported.add(token);
    const sameFormat = pair[0].request.prompt.format === pair[1].request.prompt.format;

    return gaps.flatMap((_, gap) => {
      const gone = (removed[gap] as Placed[]).filter(({ token }) => !newTokens.has(token));
      const differences = (added[gap] as Placed[]).map(({ block, index, token }): Difference => {
        const base = { identity: token, pointer: after.pointer(index) };
        if (goneTokens.has(token)) return { ...base, kind: 'messages-reordered', message: `${subject(block)} moved.` };
        const edited = gone.findIndex(
          (it) =>
            it.block.kind === block.kind &&
            it.block.role === block.role &&
            it.block.name === block.name &&
            !it.block.events,
        );
        if (edited >= 0 && !block.events) {
          const compare = ++this.edits > MOST_WORD_DIFFS ? excerptTexts : compareTexts;
          return { ...base, ...edit((gone.splice(edited, 1)[0] as Placed).block, block, sameFormat, compare) };
        }
        return {
          ...base,
          kind: 'message-added',
          message: `${subject(block)} is new.`,
          after: block.events ? undefined : preview(block),
        };
      });
      const dropped = gone.map(({ block, index, token }): Difference => {
        const shown = block.events ? undefined : preview(block);
        return {
          kind: 'message-removed',
          identity: token,
          pointer: before.pointer(index),
          message: `${subject(block)} is gone.`,
          before: shown,
        };
      });
      return [...dropped, ...differences];
    });
  }

  /** Where both requests only add to a pair that was compared, the comparison goes on from there. */
  private comparedAlready([before, after]: Aligned): [number, number] | undefined {
    let anchor = after;
    while (anchor.repeats !== undefined && anchor.earlier && !this.counterparts.has(anchor.earlier))
      anchor = anchor.earlier;
    const counterpart = anchor.repeats !== undefined && anchor.earlier && this.counterparts.get(anchor.earlier);
    let other = before;
    while (
      counterpart &&
      other.repeats !== undefined &&
      other.earlier &&
      other.earlier.request.tick > counterpart.request.tick
    )
      other = other.earlier;
    return counterpart && other.earlier === counterpart && other.repeats !== undefined
      ? [other.repeats, anchor.repeats as number]
      : undefined;
  }

  private place(blocks: Block[], start: number): Placed[] {
    const placed = blocks.slice(start).map((block, offset) => ({ block, index: start + offset }));
    const searches = new Set(
      placed.flatMap(({ block }) => (block.callId && this.isExplained(block) ? block.callId : [])),
    );
    return placed
      .filter(({ block }) => !this.isExplained(block) && !searches.has(block.callId ?? ''))
      .map(({ block, index }) => ({ block, index, token: this.tokens.of(blocks, index) }));
  }
}

function edit(
  old: Block,
  fresh: Block,
  sameFormat: boolean,
  compare: typeof compareTexts,
): Omit<Difference, 'identity' | 'pointer'> {
  const comparable = (block: Block): Json =>
    sameFormat ? parseJson(Buffer.from(withoutIds(block))) : contentOf(block);
  const { orderOnly, sides } = describeEdit(comparable(old), comparable(fresh), compare);
  if (sides.before === sides.after)
    return { kind: 'message-changed', message: `${subject(fresh)} now answers another call.` };
  const message = `${subject(fresh)} ${orderOnly ? 'has its keys in another order' : 'changed'}.`;
  return { kind: orderOnly ? 'key-order' : 'message-changed', message, ...sides };
}
