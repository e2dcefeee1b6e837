import type { Block } from '../wire/block';
import type { Capture } from '../wire/capture';
import type { Answer, Head, Prompt } from '../wire/prompt';
import type { Charge } from './cache/bill';
import type { CacheUse } from './cache/cache';
import type { Lookup } from './cache/lookup';
import type { KnownFaults } from './findings';
import type { ToolView } from './tools/tool-tracker';

/** One request, read, with what is known of its place in a conversation. */
export interface CheckedRequest extends Head, Pick<Capture, 'step' | 'time' | 'restart' | 'conversation' | 'losses'> {
  /** The file or scenario that it came from. */
  source: string;
  /** Its position from 1 among the entries of its file. */
  number: number;
  /** Its position in the order in which requests are judged. */
  tick: number;
  prompt: Prompt;
  answer?: Answer;
  /** The latest of the exchanges that the server holds for this one. */
  continues?: HeldExchange;
  /** Set once it has been judged. */
  outcome?: Outcome;
}

/** A request's own messages and its answer. It keeps nothing else of the request, since a chain of these may be long. */
export interface HeldExchange {
  sent: Block[];
  answered: Block[];
  continues: HeldExchange | undefined;
}

export function exchangeOf({ prompt, answer, continues }: CheckedRequest): HeldExchange {
  return { sent: prompt.history.blocks, answered: answer?.blocks ?? [], continues };
}

/** What a request leaves for those that go on from it. */
export interface Outcome {
  use: CacheUse;
  charge: Charge;
  /** The tokens of its tools and system text. */
  headTokens: number;
  /** Until the request that extends this one takes it over. */
  lookup: Lookup | undefined;
  view: ToolView;
  faults: KnownFaults;
}

/** The history as far as the client wrote it, which for a server-held one spans several requests. */
export function writtenHistory(request: CheckedRequest): { blocks: Block[]; heldFrom?: number } {
  if (!request.continues) return { blocks: request.prompt.history.blocks };
  const chain: Block[][] = [];
  for (let link: HeldExchange | undefined = exchangeOf(request); link; link = link.continues) chain.push(link.sent);
  const root = chain.pop() as Block[];
  const later = chain.reverse().flatMap((blocks) => blocks.filter(({ role }) => role !== 'model'));
  return { blocks: [...root, ...later], heldFrom: root.length };
}

/** A request with no model turn opens a conversation, even if it repeats another. */
export function isFirstRequest({ prompt }: CheckedRequest): boolean {
  return prompt.history.turnAgo < 0 && !prompt.held;
}

/** Whether more time passed between the two than the earlier one's entry lasts, or would have lasted if it left none. */
export function hasExpired(earlier: CheckedRequest, later: CheckedRequest): boolean {
  const { outcome, prompt } = earlier;
  const lifetime = outcome?.use.kept ? outcome.use.keptFor : prompt.cache.lifetime;
  return lifetime !== undefined && idleSeconds(earlier, later) > lifetime;
}

/** Seconds between two requests. Zero if either has no time. */
export function idleSeconds(earlier: CheckedRequest, { time }: CheckedRequest): number {
  return time === undefined || earlier.time === undefined ? 0 : (time - earlier.time) / 1000;
}

/** Where a host states no longest lifetime: OpenAI's extended retention, the longest that any host promises. */
const LONGEST_LIFETIME = 86_400;

/** No lifetime that the host offers would have kept the earlier request's entry. */
export function isBeyondAnyLifetime(earlier: CheckedRequest, later: CheckedRequest): boolean {
  return idleSeconds(earlier, later) > (later.prompt.cache.longestLifetime ?? LONGEST_LIFETIME);
}
