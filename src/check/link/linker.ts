// Finds the request that each one goes on from, through interleaving, retries, side calls and forks. The first of
// these that applies decides:
//
// 1. Server-held history, or the script, names it.
// 2. The prompt repeats it, extends it by one model turn, or differs only in its newest message. Each is one lookup, and
//    together they settle nearly every request.
// 3. Otherwise something changed, and evidence.ts weighs the few requests that have anything in common with this one.

import { sameHead } from '../../wire/prompt';
import { type CheckedRequest, isFirstRequest } from '../request';
import { type Agent, Agents } from './agents';
import { Evidence, sharedPrefixLength, type Verdict } from './evidence';
import { HeldHistories } from './held-history';
import { Branch, headHashOf, type MemoryBudget, type Remembered, RequestMemory, traceOf } from './memory';
import { LINK_REASONS, type Link, type LinkReason, linkTo } from './reasons';
import { RewrittenHeads } from './rewritten-heads';

/** Where a request stands among the others. */
export interface Placement {
  link: Link | undefined;
  agent: Agent;
  /** Its tools and system text are like none before. */
  isNewAgent: boolean;
  /** The same object for the requests of one conversation. */
  conversation: object;
  /** It is a first request, or the first that the log shows of its conversation. */
  opensConversation: boolean;
  /** It opens with the whole history of another agent's conversation, as a side call does. */
  takesOver: boolean;
  /** How many history blocks it starts with that the linked request starts with too. */
  sharedBlocks: number;
  /** For a fork under its own label: the request whose history it starts with. */
  parent?: CheckedRequest;
}

/** How far back to look where a request shares no block with the one before it. */
const MOST_RECENT = 16;

/** A label says whose conversation it is. It cannot rule out a side call, or a user's edit that the log lacks. */
const UNSETTLED_BY_LABELS = new Set<LinkReason>(['head-dropped', 'head-replaced', 'across-gap']);

export class Linker {
  /** Counts requests whose predecessor had been forgotten to save memory. */
  missed = 0;
  private readonly agents = new Agents();
  private readonly rewritten = new RewrittenHeads();
  private readonly held = new HeldHistories();
  private readonly memory: RequestMemory;
  /** The latest first. */
  private readonly recent: Remembered[] = [];
  /** The latest request under each label, and the latest that played a step. */
  private readonly labelled = new Map<string, Remembered>();
  private readonly scripted = new Map<string | undefined, CheckedRequest>();

  constructor(budget?: MemoryBudget) {
    this.memory = new RequestMemory((request) => this.forget(request), budget);
  }

  /** Bytes, roughly. */
  get size(): number {
    return this.memory.size;
  }

  /** Finds the place of `request`, and remembers it for the requests to come. */
  place(request: CheckedRequest): Placement {
    const { held } = request.prompt;
    const named = (held && this.held.follow(request, held, this.openRequests(request))) ?? this.byScript(request);
    const headHash = headHashOf(request);
    const exact = named || held ? undefined : this.byPrompt(request, headHash);
    const own = (exact && this.memory.get(exact.earlier)?.agent) ?? this.agents.of(request);
    const found = named ?? exact;
    const { link: shown, parent } = found || held ? { link: found } : this.byEvidence(request, own, headHash);
    const tookOver = shown || held ? undefined : this.takenOver(request);
    const isNewAgent = own.requests++ === 0;
    const rewriter = tookOver && isNewAgent ? this.rewritten.agentOf(request, tookOver) : undefined;
    const link = tookOver && rewriter ? linkTo(tookOver.request, 'head-replaced') : shown;
    const agent = rewriter ?? own;
    const opensConversation = !link || (link.relation !== 'held' && isFirstRequest(request) && !named);
    if (!link && this.memory.wasLost(request.prompt.history.signatureTurnAgo)) this.missed++;
    if (!held && !isFirstRequest(request)) agent.goesOn(!found && (!link || link.reason === 'extends'));
    if (opensConversation) agent.opensWith(request);
    const sharedBlocks =
      link && link.relation !== 'held'
        ? sharedPrefixLength(link.earlier.prompt.history.blocks, request.prompt.history.blocks)
        : 0;
    const branch = this.remember(request, link, agent, headHash, sharedBlocks);
    if (tookOver) branch.tookOver = tookOver;
    const { conversation } = branch;
    return {
      link,
      agent,
      isNewAgent,
      conversation,
      opensConversation,
      takesOver: tookOver !== undefined,
      sharedBlocks,
      parent,
    };
  }

  /** The open request of another agent that this one extends by a turn. */
  private takenOver({ prompt: { history }, conversation }: CheckedRequest): Remembered | undefined {
    if (history.turnAgo <= 0) return undefined;
    return this.memory
      .withHistory(history.signatureTurnAgo)
      .findLast(
        ({ request, waiting }) =>
          waiting > 0 &&
          request.conversation === conversation &&
          sharedPrefixLength(request.prompt.history.blocks, history.blocks) === history.turnAgo,
      );
  }

  private openRequests({ conversation }: CheckedRequest): CheckedRequest[] {
    const isOpen = (it: Remembered): boolean => it.branch.tip === it && it.request.conversation === conversation;
    return this.recent.filter(isOpen).map(({ request }) => request);
  }

  private byScript({ step, conversation, prompt }: CheckedRequest): Link | undefined {
    const earlier = step === undefined || prompt.held ? undefined : this.scripted.get(conversation);
    return earlier && (earlier.step as number) < (step as number) ? linkTo(earlier, 'script') : undefined;
  }

  private byPrompt(request: CheckedRequest, headHash: number): Link | undefined {
    const { memory } = this;
    const { blocks, signature, turnAgo, signatureTurnAgo, signatureAfterTurn } = request.prompt.history;
    // A hash only picks the candidate.
    const shares = (found: Remembered | undefined, length: number): found is Remembered =>
      found !== undefined &&
      found.request.conversation === request.conversation &&
      sameHead(found.request, request) &&
      sharedPrefixLength(found.request.prompt.history.blocks, blocks) >= length;
    const repeated = memory.withPrompt(headHash, signature);
    if (shares(repeated, blocks.length)) return linkTo(repeated.request, 'repeats');
    if (turnAgo < 0) return undefined;
    const extended = turnAgo ? memory.withPrompt(headHash, signatureTurnAgo) : undefined;
    if (shares(extended, turnAgo)) return linkTo(extended.request, 'extends');
    const sibling = memory.withLastTurn(headHash, signatureAfterTurn);
    if (!shares(sibling, blocks.findLastIndex(({ role }) => role === 'model') + 1)) return undefined;
    const before = sibling.request.prompt.history.blocks;
    return linkTo(sibling.request, sharedPrefixLength(before, blocks) === before.length ? 'extends' : 'branches');
  }

  private candidates({ prompt: { history }, conversation }: CheckedRequest): Set<Remembered> {
    const { memory } = this;
    const found = new Set(memory.withHistory(history.signature));
    if (history.turnAgo > 0) for (const it of memory.withHistory(history.signatureTurnAgo)) found.add(it);
    for (const block of history.blocks) {
      const trace = traceOf(block);
      if (trace !== undefined) for (const { tip } of memory.holdersOf(trace)) if (tip) found.add(tip);
    }
    if (history.blocks.length > 1) for (const it of this.recent) if (it.waiting > 0) found.add(it);
    const sameLabel = conversation === undefined ? undefined : this.labelled.get(conversation);
    return sameLabel ? found.add(sameLabel) : found;
  }

  private byEvidence(request: CheckedRequest, agent: Agent, headHash: number): Partial<Placement> {
    const isLabelled = request.conversation !== undefined;
    const [first, second] = request.prompt.history.blocks;
    // A lone message that no conversation holds has nothing to be weighed against.
    if (!second && !isLabelled && !this.memory.holdersOf((first && traceOf(first)) ?? '').length) return {};
    const evidence = new Evidence(request, agent, headHash, this.memory);
    const verdicts = [...this.candidates(request)]
      .filter((candidate) => !agent.isStrangerTo(candidate.agent))
      .flatMap((candidate) => evidence.weigh(candidate) ?? []);
    const rank = ({ reach, reason, candidate }: Verdict): number[] => [
      reach,
      Number(!LINK_REASONS[reason].guess),
      Number(candidate.headHash === headHash),
      Number(candidate.agent === agent),
      candidate.request.tick,
    ];
    verdicts.sort((a, b) => rank(b).reduce((order, value, i) => order || value - (rank(a)[i] as number), 0));
    const best = verdicts.find(({ candidate }) => candidate.request.conversation === request.conversation);
    if (!best && isFirstRequest(request)) return {};
    if (!best) return { parent: verdicts.find(({ reason }) => !LINK_REASONS[reason].guess)?.candidate.request };
    const staysGuess = UNSETTLED_BY_LABELS.has(best.reason);
    const isSettled = isLabelled && LINK_REASONS[best.reason].guess && !staysGuess;
    return { link: linkTo(best.candidate.request, isSettled ? 'same-label' : best.reason) };
  }

  private remember(
    request: CheckedRequest,
    link: Link | undefined,
    agent: Agent,
    headHash: number,
    sharedBlocks: number,
  ): Branch {
    const earlier = link && this.memory.get(link.earlier);
    const { blocks } = request.prompt.history;
    // A fork or a guess leaves the earlier request open for its real successor.
    const goesOn = earlier && link.relation !== 'fork' && (!link.guess || link.relation === 'held');
    const branch =
      goesOn && earlier.branch.tip === earlier
        ? earlier.branch
        : new Branch(link?.guess ? earlier?.branch.conversation : undefined);
    const isRepeat = link?.reason === 'repeats';
    const waiting = 1 + (isRepeat ? Math.max(0, earlier?.waiting ?? 0) : 0);
    if (goesOn) earlier.waiting = isRepeat ? 0 : earlier.waiting - 1;
    const hasNewHead = !sameHead(link?.earlier ?? agent.head, request);
    const remembered = this.memory.add(
      { request, agent, branch, waiting, headHash },
      blocks.slice(sharedBlocks),
      hasNewHead,
    );
    if (!link || link.relation === 'fork') branch.openingTraces = branch.traces.length;
    if (this.recent.unshift(remembered) > MOST_RECENT) this.recent.pop();
    if (request.conversation !== undefined) this.labelled.set(request.conversation, remembered);
    if (request.step !== undefined) this.scripted.set(request.conversation, request);
    this.held.remember(request);
    return branch;
  }

  private forget(request: CheckedRequest): void {
    const { conversation } = request;
    if (conversation !== undefined && this.labelled.get(conversation)?.request === request)
      this.labelled.delete(conversation);
    this.held.forget(request);
  }
}
