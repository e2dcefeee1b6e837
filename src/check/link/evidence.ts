// A request that neither repeats nor extends another may still go on from one, with a fault in between. This weighs
// one candidate. The danger is the stranger, who shares words with it by chance:
//
//   earlier    "Hi"  "Hello!"  "Is order 1042 late?"
//   edited           "Hello!"  "Is order 1042 late?"  "Yes."  "Why?"     goes on, with its first message dropped
//   stranger   "Hi"  "Hello!"  "Do you sell tyres?"   "Yes."  "Which?"   shares only what everybody says
//
// So only blocks that a single conversation holds are evidence, and the later request must carry on from the
// earlier one's newest message.
//
// The other danger is the request that the log lacks, in which a user took a message back:
//
//   earlier    "Hi"  "Hello!"  "Is order 1042 late?"  "Yes."  "Why?"
//   (missing)  "Hi"  "Hello!"  "Is order 1042 late?"  "Yes."  "Cancel it."
//   branch     "Hi"  "Hello!"  "Is order 1042 late?"  "Yes."  "Cancel it."  "Done."  "Thanks."
//
// So a shared start, however long, shows only that two requests are related. In a log with gaps, a fault is certain
// only when something from after the place where they part has come back.
import type { Block } from '../../wire/block';
import { type CheckedRequest, isFirstRequest, writtenHistory } from '../request';
import { type Agent, isSideCall } from './agents';
import { type Remembered, type RequestMemory, traceOf, uniqueCallId } from './memory';
import type { LinkReason } from './reasons';
import { compareMessages } from './similarity';

export interface Verdict {
  candidate: Remembered;
  reason: LinkReason;
  /** How far into the later history the candidate's blocks reach. The farthest one is the predecessor. */
  reach: number;
}

/** One message of this many tokens is evidence enough. A shorter one, which may be canned, needs a second. */
const LONG_MESSAGE = 12;
/** A result's tokens include its tool's name and the JSON around it. */
const LONG_RESULT = 32;

export function sharedPrefixLength(a: Block[], b: Block[]): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && (a[length] === b[length] || a[length]?.key === b[length]?.key)) length++;
  return length;
}

const isModel = ({ role }: Block): boolean => role === 'model';
const isLong = ({ kind, tally }: Block): boolean => kind !== 'text' || tally.text >= LONG_MESSAGE;
const isThin = (blocks: Block[]): boolean => blocks.length < 2 && !blocks.some(isLong);

function userRepliesIn(blocks: Block[]): number {
  const isReply = ({ role, kind }: Block, index: number): boolean =>
    role === 'user' && kind === 'text' && blocks[index - 1]?.role === 'model';
  return blocks.filter(isReply).length;
}

/** A tool gives strangers the same "ok", and without a call id nothing tells theirs apart. */
function isStockResult(block: Block): boolean {
  return block.kind === 'result' && !uniqueCallId(block) && block.tally.text < LONG_RESULT;
}

function isStock(block: Block): boolean {
  return traceOf(block) === undefined || isStockResult(block);
}

/** Whether `fresh` is the same message, changed. Two strangers' short messages may well differ by a word. */
function isRetouched(old: Block | undefined, fresh: Block | undefined): boolean {
  if (!old || fresh?.role !== old.role) return false;
  const likeness = compareMessages(old, fresh);
  return likeness === 'trimmed' ? traceOf(old) !== undefined : likeness === 'retouched' && isLong(old);
}

/** What the request has in common with a candidate. */
interface Overlap {
  candidate: Remembered;
  /** The candidate's history, and how many of its blocks the request starts with. */
  before: Block[];
  shared: number;
  /** The candidate's blocks that the request holds anywhere. */
  kept: Block[];
  /** Of those, the ones that no other conversation holds. */
  own: Block[];
  /** Of those, the ones that both have after the shared start. */
  carried: Block[];
}

/** Leaves out what the conversation opened with, which may be examples that all conversations share. */
function sinceOpening({ candidate: { branch }, own }: Overlap): Block[] {
  const opening = new Set(branch.traces.slice(0, branch.openingTraces));
  return own.filter((block) => !opening.has(traceOf(block) as string));
}

export class Evidence {
  private readonly blocks: Block[];
  /** The last place of each block's key, and of each call's id. */
  private readonly places = new Map<string, number>();

  constructor(
    private readonly request: CheckedRequest,
    private readonly agent: Agent,
    private readonly headHash: number,
    private readonly memory: RequestMemory,
  ) {
    this.blocks = request.prompt.history.blocks;
    for (const [index, block] of this.blocks.entries()) this.places.set(uniqueCallId(block) ?? block.key, index);
  }

  weigh(candidate: Remembered): Verdict | undefined {
    if (isSideCall(candidate.request, this.request)) return undefined;
    const before = writtenHistory(candidate.request).blocks;
    const shared = sharedPrefixLength(before, this.blocks);
    const kept = before.filter((block) => this.placeOf(block) >= 0);
    const own = kept.filter((block) => this.isUncommon(block));
    const isIntact = shared === before.length && candidate.headHash === this.headHash && candidate.waiting > 0;
    // One short block may turn up anywhere in a stranger's history, so it shows a fault only in the very next turn.
    if (!isIntact && isThin(own) && this.skipsTurns(candidate.request)) return undefined;
    const carried = before.slice(shared).filter((block) => this.placeOf(block) >= shared && this.isUncommon(block));
    const overlap = { candidate, before, shared, kept, own, carried };
    const found = shared === before.length ? this.underOtherHead(overlap) : this.withOtherHistory(overlap);
    if (!found) return undefined;
    const reach = own.reduce((most, block) => Math.max(most, this.placeOf(block) + 1), shared);
    return { candidate, reason: this.lostHead(candidate) && found !== 'branches' ? 'head-dropped' : found, reach };
  }

  /** Whether the user spoke more than once since. Model turns say less, as a library adds its own to load a tool. */
  private skipsTurns({ prompt, continues, conversation }: CheckedRequest): boolean {
    // A label, or history that the server held, accounts for turns that the log does not show.
    if (continues || conversation !== undefined) return false;
    return userRepliesIn(this.blocks) > userRepliesIn(prompt.history.blocks) + 1;
  }

  private placeOf(block: Block): number {
    return this.places.get(uniqueCallId(block) ?? block.key) ?? -1;
  }

  /** Side calls copy a conversation's words, which does not make them common. */
  private isUncommon(block: Block): boolean {
    if (isStock(block)) return false;
    return (
      this.memory.holdersOf(traceOf(block) as string).filter(({ tip }) => tip && !this.agent.isStrangerTo(tip.agent))
        .length <= 1
    );
  }

  /** That is as likely a side call that was given no instructions. */
  private lostHead({ request: { tools, system } }: Remembered): boolean {
    const hasNone = !this.request.tools.blocks.length && !this.request.system.blocks.length;
    return hasNone && tools.blocks.length > 0 && system.blocks.length > 0;
  }

  /** The request holds the candidate's whole history. */
  private underOtherHead({ candidate, own }: Overlap): LinkReason | undefined {
    if (candidate.headHash === this.headHash) return 'extends';
    const isSameAgent = candidate.agent === this.agent;
    // A first request that is sent again under another head is a retry only if its label says so.
    if (isFirstRequest(this.request)) return this.request.conversation === undefined ? undefined : 'same-history';
    const grew = this.blocks.length > candidate.request.prompt.history.blocks.length;
    // Where each user has a system text of their own, one short opening may be two users' who pressed the same button.
    const mayBeStranger = this.agent.variesByConversation && candidate.request.system.key !== this.request.system.key;
    const isOwnHistory = mayBeStranger ? !isThin(own) : own.length > 0;
    if (grew ? isOwnHistory : own.some((block) => isModel(block) && isLong(block))) return 'same-history';
    if (candidate.waiting <= 0) return undefined;
    if (grew && isSameAgent && !this.agent.variesByConversation) return 'same-history';
    return grew || !this.agent.variesByConversation ? 'stock-words' : undefined;
  }

  /** The two histories part after `shared` blocks. */
  private withOtherHistory(overlap: Overlap): LinkReason | undefined {
    const { candidate, before, shared } = overlap;
    const { turnAgo, modelTurns } = this.request.prompt.history;
    const newestStart = before.findLastIndex(isModel) + 1;
    const isAnswered = (block: Block): boolean => this.placeOf(block) >= shared && this.placeOf(block) < turnAgo;
    const answered = before.slice(newestStart).filter(isAnswered);
    if (answered.some((block) => !isStock(block) || this.isInPlace(block, overlap)))
      return this.withNewestAnswered(overlap, answered);

    const lastTurn = before[newestStart - 1];
    // In a sliding window the count of turns stays the same, yet a new one follows the candidate's last.
    const hasNewTurn =
      modelTurns > candidate.request.prompt.history.modelTurns || (lastTurn !== undefined && isAnswered(lastTurn));
    return (hasNewTurn ? this.withNewTurn(overlap, newestStart) : undefined) ?? this.resentOrBranched(overlap);
  }

  /** Every history has a "yes" somewhere. The candidate's follows the same block, or is what the very next turn answers. */
  private isInPlace(block: Block, { candidate, before }: Overlap): boolean {
    const { turnAgo, modelTurns } = this.request.prompt.history;
    const [place, previous] = [this.placeOf(block), before[before.lastIndexOf(block) - 1]];
    if (previous && previous.key === this.blocks[place - 1]?.key) return true;
    return place === turnAgo - 1 && modelTurns <= candidate.request.prompt.history.modelTurns + 1;
  }

  /** The model has answered the candidate's newest message, and something before that message changed. */
  private withNewestAnswered(overlap: Overlap, answered: Block[]): LinkReason | undefined {
    const { candidate, before, shared, kept, own, carried } = overlap;
    if (own.some(uniqueCallId)) return 'shared-calls';
    // A short opening or a short reply may be canned, even if the log shows it only once.
    const isTelling = (block: Block): boolean => !isModel(block) && (kept.length > 1 || answered.includes(block));
    if (own.some(isLong) || carried.length > 1 || carried.some(isTelling)) return 'shared-text';
    if (isRetouched(before[shared], this.blocks[shared])) return 'retouched';
    return candidate.waiting > 0 && candidate.headHash === this.headHash ? 'stock-words' : undefined;
  }

  /** The model has spoken again, but the candidate's newest message, from block `newestStart` on, is not there. */
  private withNewTurn(overlap: Overlap, newestStart: number): LinkReason | undefined {
    const { candidate, before, shared, carried } = overlap;
    const { answer, prompt } = candidate.request;
    if (answer?.blocks.some((block) => uniqueCallId(block) && this.placeOf(block) >= 0)) return 'shared-calls';
    const grown = sinceOpening(overlap);
    const sameConversation = grown.some(uniqueCallId) ? 'shared-calls' : grown.length > 1 ? 'shared-text' : undefined;
    if (sameConversation && carried.length) return sameConversation;

    const isInNewest = shared >= newestStart;
    const edit = isInNewest ? this.newestMessageEdit(overlap) : undefined;
    if (sameConversation && (edit === 'retouched' || isRetouched(before[shared], this.blocks[shared])))
      return sameConversation;
    const isNextTurn = this.request.prompt.history.modelTurns === prompt.history.modelTurns + 1;
    if (!isNextTurn || candidate.waiting <= 0 || !(isInNewest || sameConversation)) return undefined;
    if (sameConversation && !this.agent.hasGaps) return sameConversation;
    return edit ?? (grown.length ? 'replaced-message' : undefined);
  }

  /** Nothing shows that the conversation has moved on from the candidate. */
  private resentOrBranched(overlap: Overlap): LinkReason | undefined {
    const { candidate, before, shared, own } = overlap;
    const grown = sinceOpening(overlap);
    const { turnAgo, modelTurns } = this.request.prompt.history;
    const newest = this.blocks.at(-1) as Block;
    // After more turns, "yes" is only said again.
    const isSaidAgain = modelTurns > candidate.request.prompt.history.modelTurns && isStock(newest);
    const isResent = turnAgo >= 0 && before.at(-1)?.key === newest.key && !isSaidAgain;
    // Examples end with the user's question, so a result at the very end is the conversation's own.
    if (isResent && (before.at(-1)?.kind === 'result' ? own : grown).some(uniqueCallId)) return 'shared-calls';
    const sharesStart = before.slice(0, shared).some(traceOf);
    return sharesStart && (candidate.headHash === this.headHash || grown.some(isLong)) ? 'branches' : undefined;
  }

  /** The histories part within the candidate's newest message, and the model has answered what stands there now. */
  private newestMessageEdit({ before, shared, own }: Overlap): LinkReason | undefined {
    const [old, fresh] = [before[shared] as Block, this.blocks[shared] as Block];
    const isDropped = isModel(fresh) && shared > 0 && !isModel(before[shared - 1] as Block);
    // A stub has no word in common with the result or the attachment that it replaces.
    const isStub = old.kind === 'result' ? fresh.kind === 'result' : old.kind === 'media' && old.index > 0;
    if (isDropped || isStub) return 'retouched';
    const likeness = compareMessages(old, fresh);
    if (likeness === 'different') return undefined;
    const isBackedUp = likeness !== 'alike' && (shared > 0 || own.length > 0);
    return isBackedUp || isRetouched(old, fresh) ? 'retouched' : 'similar-message';
  }
}
