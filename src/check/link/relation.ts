// Given two requests that share something, decides whether the later one goes on from the earlier one.

import type { Block } from '../../wire/block';
import type { Head } from '../../wire/prompt';
import { type CheckedRequest, writtenHistory } from '../request';
import { areAlike, isTouchUp, shareTemplate } from './similarity';

export interface Link {
  earlier: CheckedRequest;
  /** `next` is the same conversation going on; a `fork` is another branch of it; `held` names its response. */
  relation: 'next' | 'fork' | 'held';
  /** The evidence is too thin for an error. */
  guess: boolean;
}

/** Ids this short are counters, such as `call_0`, that every conversation repeats. */
const SHORTEST_UNIQUE_ID = 8;
/** A text block of about 40 letters. Shorter ones, such as "yes" or "Anything else?", stand in many conversations. */
const HEAVIEST_COMMON_TEXT = 64;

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

const isUserText = ({ role, kind }: Block): boolean => role === 'user' && kind === 'text';

/** Two histories, cut where they part. */
interface Parting {
  prefix: Block[];
  gone: Block[];
  added: Block[];
  /** The blocks of `added` that are also in `gone`. */
  reappearing: Block[];
}

/** Whether what differs looks like an edit, and not like another user's words around the same canned turns. */
function looksEdited({ prefix, gone, added, reappearing }: Parting, given: number): boolean {
  const [old, fresh] = [gone[0], added[0]];
  if (!old || !fresh || (isModel(fresh) && !isModel(old))) return true;
  if (old.itemId && old.itemId === fresh.itemId) return true;
  // A stub has no word in common with the result or the attachment that it replaces.
  if (old.kind === 'result' && fresh.kind === 'result' && prefix.slice(given).some(isModel)) return true;
  if (old.kind === 'media' && isUserText(fresh) && (old.index > 0 || reappearing.length > 0)) return true;
  if (reappearing.some(isModel) && modelTurns(prefix) + modelTurns(reappearing) > 1) return true;
  if (modelTurns(prefix.slice(given)) > 1) return reappearing.length > 0 || areAlike([old], [fresh]);
  if (reappearing.some(({ kind, weight }) => kind !== 'text' || weight > HEAVIEST_COMMON_TEXT)) return true;
  if (reappearing.some(isModel) && (reappearing[0] === fresh || reappearing[0]?.key === old.key)) return true;
  const inserted = prefix.length > 0 && added.find((block) => isModel(block) || block.key === old.key)?.key === old.key;
  const stock = isUserText(old) && isUserText(fresh) && !reappearing.some(isModel);
  return inserted || (stock ? isTouchUp(old, fresh) : areAlike([old], [fresh]));
}

/** Whether an opening too long to be common was only stamped anew, trimmed or added to. */
export function isRetouched(before: Block[], after: Block[]): boolean {
  const isLong = ({ weight }: Block): boolean => weight > HEAVIEST_COMMON_TEXT;
  const isKept = (old: Block, index: number): boolean => isTouchUp(old, after[index] as Block);
  return before.length === after.length && before.some(isLong) && before.every(isKept);
}

interface Evidence {
  forks: boolean;
  /** How many blocks the two histories open with. */
  shared: number;
  /** The later request holds a model turn that the earlier one lacks. */
  advanced: boolean;
  sharesCall: boolean;
  /** The same history again, with a model turn that is neither canned nor an example. */
  retried: boolean;
  sharesModelTurn: boolean;
  explained: boolean;
}

function weigh(before: Block[], after: Block[], moreMessages: boolean, given: number): Evidence {
  const shared = sharedPrefixLength(before, after);
  const prefix = before.slice(0, shared);
  const gone = before.slice(shared);
  const added = after.slice(shared);
  const goneKeys = new Set(gone.map(({ key }) => key));
  const reappearing = added.filter(({ key }) => goneKeys.has(key));
  const modelReappears = reappearing.some(isModel);

  // Examples end with the user's question, so calls after it, or in a history that is sent on whole, are its own.
  const endReappears = reappearing.some(({ key }) => key === gone.at(-1)?.key);
  const ownFrom = endReappears && modelReappears ? 0 : Math.min(given, before.findLastIndex(isUserText) + 1);
  const goneCalls = new Set(before.slice(Math.max(shared, ownFrom)).map((block) => uniqueId(block) ?? block.key));
  const callReappears = added.some((block) =>
    goneCalls.has(uniqueId(block) ?? (block.kind === 'call' ? block.key : '')),
  );

  // In a sliding window the number of turns stays the same, yet a new one follows the earlier request's end.
  const ends = [gone.at(-1)?.key, gone.findLast(isModel)?.key];
  const end = added.findIndex(({ key }) => ends.includes(key));
  const slid =
    end >= 0 &&
    modelTurns(added.slice(end + 1)) > (added[end]?.role === 'model' && added[end + 1]?.role === 'model' ? 1 : 0);
  const advanced = slid || modelTurns(after) > modelTurns(before);
  const resent = modelReappears && gone.at(-1)?.key === added.at(-1)?.key;
  return {
    forks: gone.length > 0 && ((!moreMessages && !reappearing.length) || (!advanced && !callReappears && !resent)),
    shared,
    advanced,
    sharesCall: callReappears || prefix.slice(ownFrom).some(uniqueId),
    retried:
      !gone.length &&
      !added.length &&
      prefix.slice(given).some((block) => isModel(block) && block.weight > HEAVIEST_COMMON_TEXT),
    sharesModelTurn: modelReappears || prefix.some(isModel),
    explained: looksEdited({ prefix, gone, added, reappearing }, given),
  };
}

/** Another agent, as far as tools and system text can tell. */
export function isOtherAgent(earlier: Head, later: Head): boolean {
  if (earlier.system.key === later.system.key) return false;
  if (earlier.tools.key !== later.tools.key) return true;
  const [before, after] = [earlier.system.blocks, later.system.blocks];
  const toolless = !later.tools.blocks.length && before.length > 0 && after.length > 0;
  return toolless && !areAlike(before, after) && !shareTemplate(before, after);
}

/** What the other requests of a log say about a pair. */
export interface Surroundings {
  /** Other conversations in flight open with the same words. */
  commonOpening: boolean;
  /** The history that the earlier conversation had when first seen, in blocks. It may be examples that all share. */
  given: number;
  /** The history that the later request had one model turn ago, in blocks. */
  turnAgo: number;
}

/** Nothing is returned for a side call, or for another user's conversation. */
export function judgeKinship(
  earlier: CheckedRequest,
  later: CheckedRequest,
  { commonOpening, given, turnAgo }: Surroundings,
): Link | undefined {
  const scripted = earlier.step !== undefined && later.step !== undefined && later.step > earlier.step;
  if (scripted) return { earlier, relation: 'next', guess: false };
  const { history } = later.prompt;
  const moreMessages = earlier.continues !== undefined || history.itemCount > earlier.prompt.history.itemCount;
  const { forks, shared, advanced, sharesCall, retried, sharesModelTurn, explained } = weigh(
    writtenHistory(earlier).blocks,
    history.blocks,
    moreMessages,
    given,
  );
  const sameHead = earlier.tools.key === later.tools.key && earlier.system.key === later.system.key;
  const otherAgent = isOtherAgent(earlier, later);
  const sure =
    !otherAgent &&
    (later.conversation !== undefined ||
      sharesCall ||
      retried ||
      (advanced && explained && (sharesModelTurn || !commonOpening)));
  // Two users who open with the same request become one line. The second to go on then forks from the first.
  const goesOnFromIt = !otherAgent && turnAgo > 0 && given <= turnAgo && turnAgo <= shared;
  if (forks)
    return sameHead || goesOnFromIt || (sure && sharesCall) ? { earlier, relation: 'fork', guess: !sure } : undefined;
  if (!advanced && !sameHead && !sure && (otherAgent || commonOpening)) return undefined;
  return { earlier, relation: 'next', guess: !sure };
}
