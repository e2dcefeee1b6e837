// Given two requests that share something, decides whether the later one goes on from the earlier one.
import type { Block } from '../wire/block';
import { type Sent, writtenHistory } from './sent';
import { areAlike } from './similarity';

export interface Link {
  earlier: Sent;
  /** `next` is the same conversation going on; a `fork` is another branch of it; `held` names its response. */
  relation: 'next' | 'fork' | 'held';
  /** The evidence is too thin for an error. */
  guess: boolean;
}

/** Ids this short are counters, such as `call_0`, that every conversation repeats. */
const SHORTEST_UNIQUE_ID = 8;

export function sharedPrefixLength(a: Block[], b: Block[]): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && (a[length] === b[length] || a[length]?.key === b[length]?.key)) length++;
  return length;
}

function modelTurns(blocks: Block[]): number {
  let turns = 0;
  for (let i = 0; i < blocks.length; i++) if (blocks[i]?.role === 'model' && blocks[i - 1]?.role !== 'model') turns++;
  return turns;
}

const isModel = ({ role }: Block): boolean => role === 'model';
const uniqueId = ({ callId }: Block): string | undefined =>
  callId && callId.length >= SHORTEST_UNIQUE_ID ? callId : undefined;

interface Evidence {
  forks: boolean;
  /** The later request holds a model turn that the earlier one lacks. */
  advanced: boolean;
  sharesCall: boolean;
  sharesModelTurn: boolean;
  /** What differs looks like an edit, not like another user's words. */
  explained: boolean;
}

function weigh(before: Block[], after: Block[], moreMessages: boolean): Evidence {
  const shared = sharedPrefixLength(before, after);
  const prefix = before.slice(0, shared);
  const gone = before.slice(shared);
  const added = after.slice(shared);
  const goneKeys = new Set(gone.map(({ key }) => key));
  const goneIds = new Set(gone.map(uniqueId));
  const reappearing = added.filter(({ key }) => goneKeys.has(key));
  const callReappears = added.some((block) =>
    uniqueId(block) ? goneIds.has(block.callId) : block.kind === 'call' && goneKeys.has(block.key),
  );
  const modelReappears = reappearing.some(isModel);

  // In a sliding window the number of turns stays the same, yet a new one follows the earlier request's end.
  const ends = [gone.at(-1)?.key, gone.findLast(isModel)?.key];
  const end = added.findIndex(({ key }) => ends.includes(key));
  const slid =
    end >= 0 &&
    modelTurns(added.slice(end + 1)) > (added[end]?.role === 'model' && added[end + 1]?.role === 'model' ? 1 : 0);
  const advanced = slid || modelTurns(after) > modelTurns(before);
  const resent = modelReappears && gone.at(-1)?.key === added.at(-1)?.key;
  const [old, fresh] = [gone[0], added[0]];
  return {
    forks: gone.length > 0 && ((!moreMessages && !reappearing.length) || (!advanced && !callReappears && !resent)),
    advanced,
    sharesCall: callReappears || prefix.some(uniqueId),
    sharesModelTurn: modelReappears || prefix.some(isModel),
    explained:
      !old || !fresh || reappearing.length > 0 || (isModel(fresh) && !isModel(old)) || areAlike([old], [fresh]),
  };
}

/** Another agent, as far as tools and system text can tell. */
export function isOtherAgent(earlier: Sent, later: Sent): boolean {
  if (earlier.system.key === later.system.key) return false;
  if (earlier.tools.key !== later.tools.key) return true;
  const toolless = !later.tools.blocks.length && earlier.system.blocks.length > 0 && later.system.blocks.length > 0;
  return toolless && !areAlike(earlier.system.blocks, later.system.blocks);
}

/** `commonOpening`: other conversations in flight open with the same words. Nothing is returned for a side call. */
export function judgeKinship(earlier: Sent, later: Sent, commonOpening: boolean): Link | undefined {
  const scripted = earlier.step !== undefined && later.step !== undefined && later.step > earlier.step;
  if (scripted) return { earlier, relation: 'next', guess: false };
  const { history } = later.prompt;
  const moreMessages = earlier.continues !== undefined || history.itemCount > earlier.prompt.history.itemCount;
  const { forks, advanced, sharesCall, sharesModelTurn, explained } = weigh(
    writtenHistory(earlier).blocks,
    history.blocks,
    moreMessages,
  );
  const sameHead = earlier.tools.key === later.tools.key && earlier.system.key === later.system.key;
  const otherAgent = isOtherAgent(earlier, later);
  const sure =
    !otherAgent &&
    (later.conversation !== undefined || sharesCall || (advanced && explained && (sharesModelTurn || !commonOpening)));
  if (forks) return sameHead || (sure && sharesCall) ? { earlier, relation: 'fork', guess: !sure } : undefined;
  if (!advanced && !sameHead && !sure && (otherAgent || commonOpening)) return undefined;
  return { earlier, relation: 'next', guess: !sure };
}
