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
// In a log with gaps the other danger is the missing request, in which a user took a message back:
//
//   (missing)  "Hi"  "Hello!"  "Cancel order 1042."
//   branch     "Hi"  "Hello!"  "Cancel order 1042."  "Done."  "Thanks."
//
// There a shared start shows only that two requests are related, and it takes more to show a fault.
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
    const overlap = { candidate, before, shared, kept, own };
    const found = shared === before.length ? this.underOtherHead(overlap) : this.withOtherHistory(overlap);
    if (!found) return undefined;
    const reach = own.reduce((most, block) => Math.max(most, this.placeOf(block) + 1), shared);
    if (found === 'branches') return { candidate, reason: found, reach };
    const isDoubtful = found !== 'extends' && this.agent.hasGaps && !this.holdsAcrossGaps(overlap);
    return { candidate, reason: this.asSideCall(candidate.request) ?? (isDoubtful ? 'across-gap' : found), reach };
  }

  /** Where the histories part, the same message has come back changed, or something from after it has. */
  private holdsAcrossGaps({ before, shared, own }: Overlap): boolean {
    if (shared === before.length) return !isThin(own) || !this.agent.variesByConversation;
    const [old, fresh] = [before[shared] as Block, this.blocks[shared]];
    const isStub = old.kind === 'result' && fresh?.kind === 'result' && old.callId === fresh.callId;
    const carried = own.filter((block) => this.placeOf(block) >= shared);
    const isTelling = (block: Block): unknown => uniqueCallId(block) || block.tally.text >= LONG_MESSAGE;
    return isStub || carried.length > 1 || carried.some(isTelling) || (shared > 0 && isRetouched(old, fresh));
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
    const trace = traceOf(block);
    if (trace === undefined || isStockResult(block)) return false;
    return this.memory.holdersOf(trace).filter(({ tip }) => tip && !this.agent.isStrangerTo(tip.agent)).length <= 1;
  }

  /** The guess for a request whose head would suit a side call as well. */
  private asSideCall({ tools, system, prompt }: CheckedRequest): LinkReason | undefined {
    const { request } = this;
    if (request.tools.blocks.length) return undefined;
    const [hadSystem, hasSystem] = [system.blocks.length > 0, request.system.blocks.length > 0];
    if (!tools.blocks.length) return hasSystem && !hadSystem ? 'head-replaced' : undefined;
    return (hadSystem && !hasSystem) || prompt.model !== request.prompt.model ? 'head-dropped' : undefined;
  }

  /** The request holds the candidate's whole history. */
  private underOtherHead({ candidate, own }: Overlap): LinkReason | undefined {
    if (candidate.headHash === this.headHash) return 'extends';
    const isSameAgent = candidate.agent === this.agent;
    // A first request that is sent again under another head is a retry only if its label says so.
    if (isFirstRequest(this.request)) return this.request.conversation === undefined ? undefined : 'same-history';
    const grew = this.blocks.length > candidate.request.prompt.history.blocks.length;
    if (grew && own.length) return 'same-history';
    if (!grew && own.some((block) => isModel(block) && isLong(block)))
      return candidate.branch.previous || own.some(uniqueCallId) ? 'same-history' : 'resent';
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
    if (answered.length) return this.withNewestAnswered(overlap, answered);

    const lastTurn = before[newestStart - 1];
    // In a sliding window the count of turns stays the same, yet a new one follows the candidate's last.
    const hasNewTurn =
      modelTurns > candidate.request.prompt.history.modelTurns || (lastTurn !== undefined && isAnswered(lastTurn));
    return (hasNewTurn ? this.withNewTurn(overlap, newestStart) : undefined) ?? this.resentOrBranched(overlap);
  }

  /** The model has answered the candidate's newest message, and something before that message changed. */
  private withNewestAnswered(overlap: Overlap, answered: Block[]): LinkReason | undefined {
    const { candidate, before, shared, kept, own } = overlap;
    if (own.some(uniqueCallId)) return 'shared-calls';
    if (own.some((block) => kept.length > 1 || isLong(block) || answered.includes(block))) return 'shared-text';
    if (isRetouched(before[shared], this.blocks[shared])) return 'retouched';
    return candidate.waiting > 0 && candidate.headHash === this.headHash ? 'stock-words' : undefined;
  }

  /** The model has spoken again, but the candidate's newest message, from block `newestStart` on, is not there. */
  private withNewTurn(overlap: Overlap, newestStart: number): LinkReason | undefined {
    const { candidate, shared } = overlap;
    const { answer, prompt } = candidate.request;
    const grown = sinceOpening(overlap);
    const wasCalled = answer?.blocks.some((block) => uniqueCallId(block) && this.placeOf(block) >= 0);
    if (wasCalled || grown.some(uniqueCallId)) return 'shared-calls';
    if (grown.length > 1) return 'shared-text';
    const isNextTurn = this.request.prompt.history.modelTurns === prompt.history.modelTurns + 1;
    if (!isNextTurn || candidate.waiting <= 0 || shared < newestStart) return undefined;
    // With no likeness, the message was either rewritten or sent in a request that the log lacks.
    return this.newestMessageEdit(overlap) ?? (grown.length ? 'similar-message' : undefined);
  }

  /** Nothing shows that the conversation has moved on from the candidate. */
  private resentOrBranched(overlap: Overlap): LinkReason | undefined {
    const { candidate, before, shared, own } = overlap;
    const grown = sinceOpening(overlap);
    const isResent = this.request.prompt.history.turnAgo >= 0 && before.at(-1)?.key === this.blocks.at(-1)?.key;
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
