// Changes to the history. Each request repeats the history of the one before, so a pair of requests is compared only
// from where the pair before it ended: `[a b] → [a B]`, then `[a b c] → [a B c]`, reports the edit of `b` once.
import { excerpt, preview } from '../check/compare/block-change';
import { nameBlock } from '../check/compare/causes';
import type { Json } from '../json/value';
import { groupBy } from '../support/collections';
import { gapsBetween } from '../support/sequence';
import { listed } from '../support/text';
import { labelAttachments } from '../wire/attachments';
import { type Block, partOf } from '../wire/block';
import type { Prompt } from '../wire/prompt';
import type { BlockTokens, PlacedBlock } from './block-token';
import { describeEdit } from './edit';
import type { Aligned, Difference, TracedRequest } from './trace';
import { compareTexts, excerptTexts } from './words';

/** Word diffs are slow, and two runs of a live model differ in nearly every message. */
const MOST_WORD_DIFFS = 20;

type Description = Omit<Difference, 'identity' | 'pointer'>;

function nameOf(block: Block): string {
  if (block.kind === 'media') return 'An attachment';
  const names = block.events?.map(({ name }) => name);
  return names?.length ? `The ${block.events?.[0]?.channel} of ${listed(names)}` : nameBlock(block);
}

function shown(block: Block): string | undefined {
  // A block that bears on tools is shown as a change of those tools.
  if (block.events) return undefined;
  const labels = block.kind === 'media' ? labelAttachments(partOf(block).value).labels : [];
  return labels.length ? excerpt(labels.join('; ')) : preview(block);
}

/** For each added block that is an edit, the removed one that it replaces: the first of the same sort. */
function pairEdits(removed: PlacedBlock[], added: PlacedBlock[]): Map<PlacedBlock, PlacedBlock> {
  const sortOf = ({ block }: PlacedBlock): string => `${block.kind} ${block.role} ${block.name}`;
  const waiting = groupBy(removed.filter(({ block }) => !block.events).reverse(), sortOf);
  const edits = new Map<PlacedBlock, PlacedBlock>();
  for (const fresh of added) {
    const old = fresh.block.events ? undefined : waiting.get(sortOf(fresh))?.pop();
    if (old) edits.set(fresh, old);
  }
  return edits;
}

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
    const [before, after] = [pair[0].request.prompt, pair[1].request.prompt];
    const [old, fresh] = this.uncompared(pair);
    const gaps = gapsBetween(old, fresh, (a, b) => a.token === b.token).map((gap) => ({
      removed: old.slice(gap.beforeStart, gap.beforeEnd),
      added: fresh.slice(gap.afterStart, gap.afterEnd),
    }));
    const goneTokens = new Set(gaps.flatMap(({ removed }) => removed.map(({ token }) => token)));
    const newTokens = new Set(gaps.flatMap(({ added }) => added.map(({ token }) => token)));
    for (const token of [...goneTokens, ...newTokens]) this.reported.add(token);

    return gaps.flatMap(({ removed, added }) => {
      const gone = removed.filter(({ token }) => !newTokens.has(token));
      const edits = pairEdits(
        gone,
        added.filter(({ token }) => !goneTokens.has(token)),
      );
      // One side at a time, since reading a block reads its whole message.
      const oldValues = new Map([...edits.values()].map((it) => [it, this.tokens.valueOf(it.block)]));
      const describe = (placed: PlacedBlock): Description => {
        const { block, token } = placed;
        const replaced = edits.get(placed);
        if (replaced) return this.describeEdit(replaced.block, oldValues.get(replaced) ?? null, block);
        if (goneTokens.has(token)) return { kind: 'messages-reordered', message: `${nameOf(block)} moved.` };
        return { kind: 'message-added', message: `${nameOf(block)} is new.`, after: shown(block) };
      };
      const dropped = gone.filter((placed) => !oldValues.has(placed));
      return [
        ...dropped.map(
          ({ block, index, token }): Difference => ({
            kind: 'message-removed',
            identity: token,
            pointer: before.history.pointer(index),
            message: `${nameOf(block)} is gone.`,
            before: shown(block),
          }),
        ),
        ...added.map((it) => ({ identity: it.token, pointer: after.history.pointer(it.index), ...describe(it) })),
      ];
    });
  }

  private describeEdit(old: Block, oldValue: Json, fresh: Block): Description {
    const compare = ++this.edits > MOST_WORD_DIFFS ? excerptTexts : compareTexts;
    const [was, now] = [labelAttachments(oldValue), labelAttachments(this.tokens.valueOf(fresh))];
    const [before, after] = [was.labels.join('; '), now.labels.join('; ')];
    const name = nameOf(fresh);
    const isOtherFile = before && after && before !== after;
    if (isOtherFile && fresh.kind === 'media')
      return { kind: 'message-changed', message: `${name} changed.`, before: excerpt(before), after: excerpt(after) };
    const { orderOnly, sides } = describeEdit(was.value, now.value, compare);
    if (isOtherFile) return { kind: 'message-changed', message: `${name} has another attachment.`, ...sides };
    if (orderOnly) return { kind: 'key-order', message: `${name} has its keys in another order.`, ...sides };
    if (sides.before !== sides.after) return { kind: 'message-changed', message: `${name} changed.`, ...sides };
    const isRegrouped = (old.index === 0) !== (fresh.index === 0);
    const how = isRegrouped ? 'is grouped into messages differently' : 'now answers another call';
    return { kind: 'message-changed', message: `${name} ${isRegrouped || fresh.kind === 'result' ? how : 'changed'}.` };
  }

  /** The blocks of each side that no earlier comparison has dealt with. */
  private uncompared(pair: Aligned): [PlacedBlock[], PlacedBlock[]] {
    const [before, after] = [pair[0].request.prompt, pair[1].request.prompt];
    const resumed = this.comparedAlready(pair);
    this.counterparts.set(pair[1], pair[0]);
    let [i, j] = resumed ?? [0, 0];
    // Equal blocks are the common case, and need no token.
    const areEqual = (a?: Block, b?: Block): boolean => a !== undefined && a.key === b?.key && a.index === b.index;
    while (areEqual(before.history.blocks[i], after.history.blocks[j])) [i, j] = [i + 1, j + 1];
    const isOpen = ({ token }: PlacedBlock): boolean => resumed !== undefined || !this.reported.has(token);
    return [this.unexplained(before, i).filter(isOpen), this.unexplained(after, j).filter(isOpen)];
  }

  /** Where both requests only add to a pair that was compared, the comparison goes on from there. */
  private comparedAlready([before, after]: Aligned): [number, number] | undefined {
    let fresh = after;
    while (fresh.extends && !this.counterparts.has(fresh.extends.earlier)) fresh = fresh.extends.earlier;
    const counterpart = fresh.extends && this.counterparts.get(fresh.extends.earlier);
    if (!fresh.extends || !counterpart) return undefined;
    let old = before;
    while (old.extends && old.extends.earlier.position > counterpart.position) old = old.extends.earlier;
    return old.extends?.earlier === counterpart ? [old.extends.blocks, fresh.extends.blocks] : undefined;
  }

  private unexplained(prompt: Prompt, start: number): PlacedBlock[] {
    const placed = this.tokens.placed(prompt, start);
    const searches = new Set(placed.flatMap(({ block }) => (this.isExplained(block) && block.callId) || []));
    return placed.filter(({ block }) => !this.isExplained(block) && !searches.has(block.callId ?? ''));
  }
}

/**
 * Ids, signatures and the grouping of messages are passed over, until a finding shows that they matter.
 * This names the block at the finding's `pointer` that differs in those, or else the first such block.
 */
export function ignoredDifference([before, after]: Aligned, pointer: string, tokens: BlockTokens): Difference[] {
  const [old, fresh] = [before.request.prompt.history, after.request.prompt.history];
  const differing = fresh.blocks.flatMap((block, index) => {
    const counterpart = old.blocks[index];
    const differs = counterpart && (counterpart.key !== block.key || counterpart.index !== block.index);
    return differs && tokens.of(counterpart) === tokens.of(block) ? { block, counterpart, index } : [];
  });
  const found = differing.find(({ index }) => `${pointer}/`.startsWith(`${fresh.pointer(index)}/`)) ?? differing[0];
  if (!found) return [];
  const { block, counterpart, index } = found;
  const how = block.key === counterpart.key ? 'is grouped into messages differently' : 'has another id or signature';
  const message = `${nameOf(block)} ${how}.`;
  return [{ kind: 'message-changed', identity: message, pointer: fresh.pointer(index), message }];
}
