// Links each request to the one it continues, through interleaving, retries, side calls and forks.
import type { Block } from '../../wire/block';
import type { PieceStore } from '../../wire/pieces';
import type { CheckedRequest } from '../request';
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
  private readonly places = new WeakMap<CheckedRequest, { branch: Branch; given: number }>();
  /** Requests by the id of their response or of their server-side conversation. */
  private readonly held = new Map<string, { earlier: CheckedRequest; guess: boolean }>();
  private readonly forgotten = new Map<string | undefined, number>();
  private recent: CheckedRequest[] = [];
  private lastScripted: CheckedRequest | undefined;
  private forgottenBefore = 0;

  constructor(private readonly store: PieceStore) {}

  /** Finds the link of `request`, and remembers `request` for the requests to come. */
  link(request: CheckedRequest): Link | undefined {
    this.forgetOld();
    const branches = this.groups.get(request.conversation) ?? new Branches();
    this.groups.set(request.conversation, branches);
    const link = request.prompt.held ? this.followHeld(request) : this.followContent(request, branches);
    const known = link && link.relation !== 'fork' && !link.guess;
    const place = link && this.places.get(link.earlier);
    const branch = place?.branch;
    // A guess leaves the earlier request open for its real successor.
    const takesOver =
      (known || link?.relation === 'held') &&
      branch?.tip === link?.earlier &&
      link?.earlier.conversation === request.conversation;
    if (!known) this.noticeForgotten(request);
    else if (request.prompt.held || request.prompt.history.blocks.length > link.earlier.prompt.history.blocks.length) {
      this.store.expectGap(request.tick - link.earlier.tick);
    }
    const { length } = request.prompt.history.blocks;
    this.places.set(request, {
      branch: branches.grow(request, takesOver ? branch : undefined),
      given: Math.min(length, place?.given ?? length),
    });
    const superseded = takesOver && link ? this.recent.indexOf(link.earlier) : -1;
    if (superseded >= 0) this.recent.splice(superseded, 1);
    if (this.recent.unshift(request) > MOST_RECENT) this.recent.pop();
    if (request.step !== undefined) this.lastScripted = request;
    if (request.answer?.id) this.held.set(request.answer.id, { earlier: request, guess: false });
    if (request.prompt.held?.conversation)
      this.held.set(request.prompt.held.conversation, { earlier: request, guess: false });
    return link;
  }

  private followContent(request: CheckedRequest, branches: Branches): Link | undefined {
    const { turnAgo } = request.prompt.history;
    const scripted =
      this.lastScripted && (this.lastScripted.step as number) < (request.step ?? 0) ? this.lastScripted : undefined;
    if (scripted && request.restart) return { earlier: scripted, relation: 'next', guess: false };
    const clean =
      branches.endingAt(request, 'now', true) ??
      (turnAgo > 0 ? branches.endingAt(request, 'turnAgo', true) : undefined);
    if (clean) return { earlier: clean.tip, relation: 'next', guess: false };

    const extended = turnAgo > 0 ? branches.endingAt(request, 'turnAgo', false) : undefined;
    const branch = extended && !isOtherAgent(extended.tip, request) ? extended : branches.closestTo(request);
    if (!branch) return turnAgo < 0 ? undefined : this.followEditedOpening(request, turnAgo, scripted);
    const { tip } = branch;
    const commonOpening = branches.isCommon(tip.prompt.history.blocks[0]);
    return judgeKinship(tip, request, { commonOpening, given: this.places.get(tip)?.given ?? 0, turnAgo });
  }

  /** A second request shares nothing with the first if the one message that they have in common was edited. */
  private followEditedOpening(
    request: CheckedRequest,
    turnAgo: number,
    scripted: CheckedRequest | undefined,
  ): Link | undefined {
    const { blocks } = request.prompt.history;
    if (scripted && !isOtherAgent(scripted, request)) return { earlier: scripted, relation: 'next', guess: false };
    const isOpening = (history: Block[]): boolean => history.every(({ role }) => role !== 'model');
    const opening = blocks.slice(0, turnAgo);
    const keys = new Set(blocks.map(({ callId }) => callId).filter(Boolean));
    const candidates = this.recent.filter((other) => other.conversation === request.conversation && !other.prompt.held);
    const answered = candidates.find(({ answer }) => answer?.blocks.some(({ callId }) => keys.has(callId)));
    if (answered) return { earlier: answered, relation: 'next', guess: isOtherAgent(answered, request) };
    const earlier = candidates.find(
      ({ tools, system }) => tools.key === request.tools.key && system.key === request.system.key,
    );
    const before = earlier?.prompt.history.blocks ?? [];
    const edited = earlier && isOpening(opening) && isOpening(before) && areAlike(before, opening);
    if (!edited) return undefined;
    return { earlier, relation: 'next', guess: request.conversation === undefined && !isRetouched(before, opening) };
  }

  private followHeld(request: CheckedRequest): Link | undefined {
    const { previousResponse, conversation, head } = request.prompt.held as NonNullable<
      CheckedRequest['prompt']['held']
    >;
    const found =
      this.held.get(previousResponse ?? conversation ?? '') ?? (previousResponse ? this.guessHeld(request) : undefined);
    if (!found) return undefined;
    if (previousResponse) this.held.set(previousResponse, found);
    Object.assign(request, head(request, found.earlier), { continues: found.earlier });
    return { ...found, relation: 'held' };
  }

  /** Where responses were not recorded, only order and likeness say whose response an id names. */
  private guessHeld(request: CheckedRequest): { earlier: CheckedRequest; guess: boolean } | undefined {
    const { format, held } = request.prompt;
    const asItWouldBe = (earlier: CheckedRequest): CheckedRequest => ({ ...request, ...held?.head(request, earlier) });
    const open = this.recent.filter(
      (other) =>
        other.prompt.format === format &&
        other.prompt.storesAnswer &&
        !other.answer?.id &&
        other.conversation === request.conversation,
    );
    const earlier =
      open.find(
        (other) =>
          other.tools.key === asItWouldBe(other).tools.key && other.system.key === asItWouldBe(other).system.key,
      ) ?? open.find((other) => !isOtherAgent(other, asItWouldBe(other)));
    return earlier && { earlier, guess: open.length > 1 };
  }

  private noticeForgotten({ prompt, tick }: CheckedRequest): void {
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
    this.recent = this.recent.filter((request) => request.tick >= tick);
  }
}
