// Links each request to the one it continues, through interleaving, retries, side calls and forks.
import type { Block } from '../../wire/block';
import type { PieceStore } from '../../wire/pieces';
import type { Sent } from '../request';
import { type Branch, Branches } from './branches';
import { isOtherAgent, isRetouched, judgeKinship, type Link } from './relation';
import { areAlike } from './similarity';

/** How far back to look where nothing but order says which request came before. */
const MOST_RECENT = 32;

/** The block by which a forgotten conversation is known again. */
function keepsake(blocks: Block[]): string | undefined {
  return (blocks.findLast(({ role }) => role === 'model') ?? blocks[0])?.key;
}

export class Linker {
  /** Counts requests whose predecessor had been forgotten to save memory. */
  missed = 0;
  private readonly groups = new Map<string | undefined, Branches>();
  /** A request's branch, and the shortest history, in blocks, that it or one before it in its conversation had. */
  private readonly places = new WeakMap<Sent, { branch: Branch; given: number }>();
  /** Requests by the id of their response or of their server-side conversation. */
  private readonly held = new Map<string, { earlier: Sent; guess: boolean }>();
  private readonly forgotten = new Map<string | undefined, number>();
  private recent: Sent[] = [];
  private lastScripted: Sent | undefined;
  private forgottenBefore = 0;

  constructor(private readonly store: PieceStore) {}

  /** Finds the link of `sent`, and remembers `sent` for the requests to come. */
  link(sent: Sent): Link | undefined {
    this.forgetOld();
    const branches = this.groups.get(sent.conversation) ?? new Branches();
    this.groups.set(sent.conversation, branches);
    const link = sent.prompt.held ? this.followHeld(sent) : this.followContent(sent, branches);
    const known = link && link.relation !== 'fork' && !link.guess;
    const place = link && this.places.get(link.earlier);
    const branch = place?.branch;
    // A guess leaves the earlier request open for its real successor.
    const takesOver =
      (known || link?.relation === 'held') &&
      branch?.tip === link?.earlier &&
      link?.earlier.conversation === sent.conversation;
    if (!known) this.noticeForgotten(sent);
    else if (sent.prompt.held || sent.prompt.history.blocks.length > link.earlier.prompt.history.blocks.length) {
      this.store.expectGap(sent.tick - link.earlier.tick);
    }
    const { length } = sent.prompt.history.blocks;
    this.places.set(sent, {
      branch: branches.grow(sent, takesOver ? branch : undefined),
      given: Math.min(length, place?.given ?? length),
    });
    const superseded = takesOver && link ? this.recent.indexOf(link.earlier) : -1;
    if (superseded >= 0) this.recent.splice(superseded, 1);
    if (this.recent.unshift(sent) > MOST_RECENT) this.recent.pop();
    if (sent.step !== undefined) this.lastScripted = sent;
    if (sent.answer?.id) this.held.set(sent.answer.id, { earlier: sent, guess: false });
    if (sent.prompt.held?.conversation) this.held.set(sent.prompt.held.conversation, { earlier: sent, guess: false });
    return link;
  }

  private followContent(sent: Sent, branches: Branches): Link | undefined {
    const { turnAgo } = sent.prompt.history;
    const scripted =
      this.lastScripted && (this.lastScripted.step as number) < (sent.step ?? 0) ? this.lastScripted : undefined;
    if (scripted && sent.restart) return { earlier: scripted, relation: 'next', guess: false };
    const clean =
      branches.endingAt(sent, 'now', true) ?? (turnAgo > 0 ? branches.endingAt(sent, 'turnAgo', true) : undefined);
    if (clean) return { earlier: clean.tip, relation: 'next', guess: false };

    const extended = turnAgo > 0 ? branches.endingAt(sent, 'turnAgo', false) : undefined;
    const branch = extended && !isOtherAgent(extended.tip, sent) ? extended : branches.closestTo(sent);
    if (!branch) return turnAgo < 0 ? undefined : this.followEditedOpening(sent, turnAgo, scripted);
    const { tip } = branch;
    const commonOpening = branches.isCommon(tip.prompt.history.blocks[0]);
    return judgeKinship(tip, sent, { commonOpening, given: this.places.get(tip)?.given ?? 0, turnAgo });
  }

  /** A second request shares nothing with the first if the one message that they have in common was edited. */
  private followEditedOpening(sent: Sent, turnAgo: number, scripted: Sent | undefined): Link | undefined {
    const { blocks } = sent.prompt.history;
    if (scripted && !isOtherAgent(scripted, sent)) return { earlier: scripted, relation: 'next', guess: false };
    const isOpening = (history: Block[]): boolean => history.every(({ role }) => role !== 'model');
    const opening = blocks.slice(0, turnAgo);
    const keys = new Set(blocks.map(({ callId }) => callId).filter(Boolean));
    const candidates = this.recent.filter((other) => other.conversation === sent.conversation && !other.prompt.held);
    const answered = candidates.find(({ answer }) => answer?.blocks.some(({ callId }) => keys.has(callId)));
    if (answered) return { earlier: answered, relation: 'next', guess: isOtherAgent(answered, sent) };
    const earlier = candidates.find(
      ({ tools, system }) => tools.key === sent.tools.key && system.key === sent.system.key,
    );
    const before = earlier?.prompt.history.blocks ?? [];
    const edited = earlier && isOpening(opening) && isOpening(before) && areAlike(before, opening);
    if (!edited) return undefined;
    return { earlier, relation: 'next', guess: sent.conversation === undefined && !isRetouched(before, opening) };
  }

  private followHeld(sent: Sent): Link | undefined {
    const { previousResponse, conversation, head } = sent.prompt.held as NonNullable<Sent['prompt']['held']>;
    const found =
      this.held.get(previousResponse ?? conversation ?? '') ?? (previousResponse ? this.guessHeld(sent) : undefined);
    if (!found) return undefined;
    if (previousResponse) this.held.set(previousResponse, found);
    Object.assign(sent, head(sent, found.earlier), { continues: found.earlier });
    return { ...found, relation: 'held' };
  }

  /** Where responses were not recorded, only order and likeness say whose response an id names. */
  private guessHeld(sent: Sent): { earlier: Sent; guess: boolean } | undefined {
    const { format, held } = sent.prompt;
    const asItWouldBe = (earlier: Sent): Sent => ({ ...sent, ...held?.head(sent, earlier) });
    const open = this.recent.filter(
      (other) =>
        other.prompt.format === format &&
        other.prompt.storesAnswer &&
        !other.answer?.id &&
        other.conversation === sent.conversation,
    );
    const earlier =
      open.find(
        (other) =>
          other.tools.key === asItWouldBe(other).tools.key && other.system.key === asItWouldBe(other).system.key,
      ) ?? open.find((other) => !isOtherAgent(other, asItWouldBe(other)));
    return earlier && { earlier, guess: open.length > 1 };
  }

  private noticeForgotten({ prompt, tick }: Sent): void {
    const { blocks, turnAgo } = prompt.history;
    const trace = prompt.held
      ? (prompt.held.previousResponse ?? prompt.held.conversation)
      : keepsake(blocks.slice(0, Math.max(turnAgo, 0)));
    const lastSeen = trace === undefined ? undefined : this.forgotten.get(trace);
    if (lastSeen === undefined) return;
    this.forgotten.delete(trace);
    this.missed++;
    this.store.expectGap(tick - lastSeen);
  }

  private forgetOld(): void {
    const tick = this.store.forgottenBefore;
    if (tick === this.forgottenBefore) return;
    this.forgottenBefore = tick;
    for (const [conversation, branches] of this.groups) {
      for (const { tip } of branches.forget(tick)) {
        this.forgotten.set(keepsake(tip.prompt.history.blocks), tip.tick);
        for (const id of [tip.answer?.id, tip.prompt.held?.conversation]) if (id) this.forgotten.set(id, tip.tick);
      }
      if (branches.isEmpty) this.groups.delete(conversation);
    }
    for (const [id, { earlier }] of this.held) if (earlier.tick < tick) this.held.delete(id);
    this.recent = this.recent.filter((sent) => sent.tick >= tick);
  }
}
