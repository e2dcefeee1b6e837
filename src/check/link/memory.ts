// The requests that a later one may go on from, indexed so that finding one never means trying them all.

import { digest, shortHashOf } from '../../json/digest';
import { unlist } from '../../support/collections';
import { MIB } from '../../support/limits';
import { remembering } from '../../support/remember';
import type { Block } from '../../wire/block';
import { mixHash } from '../../wire/section';
import { settingsKey } from '../cache/prefix-path';
import type { CheckedRequest } from '../request';
import type { Agent } from './agents';

export interface Remembered {
  request: CheckedRequest;
  agent: Agent;
  branch: Branch;
  /** How many senders of this very prompt have not gone on yet. Strangers who both say "hi" send the same one. */
  waiting: number;
  /** The hash of all but the history. */
  headHash: number;
  /** Bytes of memory, without the blocks. */
  size: number;
}

/** One line of a conversation. */
export class Branch {
  /** Its newest request, which holds all that the older ones did, and the one before that. */
  tip: Remembered | undefined = undefined;
  previous: Remembered | undefined = undefined;
  /** The keys and call ids that it is listed under. */
  readonly traces: string[] = [];
  /** How many of those its first request had. These may be examples that every conversation opens with. */
  openingTraces = 0;
  size = 0;
  /** The request of another agent whose history it opened with. */
  tookOver: Remembered | undefined = undefined;

  /** `conversation` is one object for all the branches that are taken to be one conversation. */
  constructor(readonly conversation: object = {}) {}
}

export interface MemoryBudget {
  /** Beyond this many bytes, requests that were continued or have expired are forgotten. */
  soft: number;
  /** Beyond this many, so are the conversations that have been quiet longest. */
  hard: number;
}

const DEFAULT_BUDGET: MemoryBudget = { soft: 8 * MIB, hard: 96 * MIB };
/** Roughly what a request and a block take on the heap, beside their text. */
const REQUEST_SIZE = 2000;
const BLOCK_SIZE = 900;
/** Where a host promises no lifetime, a conversation that has been quiet this long counts as over. */
const QUIET_SECONDS = 3600;
/** A longer list would only say again that a block is common. */
const MOST_LISTED = 8;
/** Ids this short are counters, such as `call_0`, that every conversation repeats. */
const SHORTEST_UNIQUE_ID = 8;
/** "Hi", "yes" and "Anything else?" are no longer than this. */
const MOST_STOCK_TOKENS = 3;

export function uniqueCallId({ callId }: Block): string | undefined {
  return callId && callId.length >= SHORTEST_UNIQUE_ID ? callId : undefined;
}

/** What a block is known again by, or nothing if any conversation could hold it. */
export function traceOf(block: Block): string | undefined {
  const isStock = block.kind === 'text' && block.tally.text <= MOST_STOCK_TOKENS;
  return isStock || block.unread ? undefined : (uniqueCallId(block) ?? block.key);
}

const hashOf = remembering((text) => shortHashOf(digest('', text).key));

export function headHashOf({ tools, system, prompt, conversation = '' }: CheckedRequest): number {
  const envelope = mixHash(mixHash(hashOf(prompt.cacheName), hashOf(settingsKey(prompt))), hashOf(conversation));
  return mixHash(mixHash(envelope, tools.signature), system.signature);
}

function list<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (!values) map.set(key, [value]);
  else if (values.push(value) > MOST_LISTED) values.shift();
}

const NONE: never[] = [];

export class RequestMemory {
  /** Bytes, roughly. */
  size = 0;
  /** The oldest first. */
  private readonly all = new Map<CheckedRequest, Remembered>();
  private readonly byPrompt = new Map<number, Remembered>();
  private readonly byLastTurn = new Map<number, Remembered>();
  private readonly byHistory = new Map<number, Remembered[]>();
  private readonly holders = new Map<string, Branch[]>();
  /** The histories of conversations that were forgotten while they could still go on. */
  private readonly lost = new Set<number>();
  private sweepAt: number;

  constructor(
    private readonly onForget: (request: CheckedRequest) => void,
    private readonly budget: MemoryBudget = DEFAULT_BUDGET,
  ) {
    this.sweepAt = budget.soft;
  }

  get(request: CheckedRequest): Remembered | undefined {
    return this.all.get(request);
  }

  /** The latest request with this head and this history. */
  withPrompt(headHash: number, historySignature: number): Remembered | undefined {
    return this.byPrompt.get(mixHash(headHash, historySignature));
  }

  /** The latest request with this head and this history, up to the end of its last model turn. */
  withLastTurn(headHash: number, signatureAfterTurn: number): Remembered | undefined {
    return this.byLastTurn.get(mixHash(headHash, signatureAfterTurn));
  }

  /** The latest request of each head that had this history. */
  withHistory(signature: number): Remembered[] {
    return this.byHistory.get(signature) ?? NONE;
  }

  holdersOf(trace: string): Branch[] {
    return this.holders.get(trace) ?? NONE;
  }

  wasLost(historySignature: number): boolean {
    return this.lost.delete(historySignature);
  }

  /** `fresh` are the blocks that its branch does not hold yet. */
  add(entry: Omit<Remembered, 'size'>, fresh: Block[], hasNewHead: boolean): Remembered {
    const { request, agent, branch, waiting, headHash } = entry;
    const { history, held } = request.prompt;
    const size =
      REQUEST_SIZE + 24 * history.blocks.length + (hasNewHead ? request.tools.size + request.system.size : 0);
    const remembered: Remembered = { request, agent, branch, waiting, headHash, size };
    this.all.set(request, remembered);
    this.size += size;
    if (!held) {
      const replaced = this.withPrompt(headHash, history.signature);
      if (replaced) unlist(this.byHistory, history.signature, replaced);
      this.byPrompt.set(mixHash(headHash, history.signature), remembered);
      // Where the head stayed, a rewritten message extends the request before this one, which is found first.
      if (hasNewHead && history.turnAgo >= 0)
        this.byLastTurn.set(mixHash(headHash, history.signatureAfterTurn), remembered);
      list(this.byHistory, history.signature, remembered);
    }
    for (const block of fresh) this.hold(branch, block);
    branch.previous = branch.tip;
    branch.tip = remembered;
    if (this.size > this.sweepAt) this.sweep(request.time);
    return remembered;
  }

  private hold(branch: Branch, block: Block): void {
    const trace = traceOf(block);
    const isKnown = trace !== undefined && this.holdersOf(trace).includes(branch);
    if (isKnown && trace === block.key) return;
    branch.size += BLOCK_SIZE + block.size;
    this.size += BLOCK_SIZE + block.size;
    if (trace === undefined || isKnown) return;
    list(this.holders, trace, branch);
    branch.traces.push(trace);
  }

  private sweep(now: number | undefined): void {
    const { soft, hard } = this.budget;
    const isOver = ({ request: { time, outcome } }: Remembered): boolean =>
      now !== undefined && time !== undefined && now - time > 1000 * (outcome?.use.keptFor ?? QUIET_SECONDS);
    const isContinued = (it: Remembered): boolean =>
      it.waiting <= 0 && it.branch.tip !== it && it.branch.previous !== it;
    for (const it of this.all.values()) if (this.size > soft / 2 && (isContinued(it) || isOver(it))) this.forget(it);
    const goal = this.size > hard ? 0.75 * hard : this.size;
    for (const it of this.all.values()) {
      if (this.size <= goal) break;
      if (it.waiting > 0) this.lost.add(it.request.prompt.history.signature);
      this.forget(it);
    }
    this.sweepAt = Math.max(soft, 1.25 * this.size);
  }

  private forget(remembered: Remembered): void {
    const { request, branch, headHash } = remembered;
    const { signature, signatureAfterTurn } = request.prompt.history;
    this.all.delete(request);
    this.size -= remembered.size;
    if (this.withPrompt(headHash, signature) === remembered) this.byPrompt.delete(mixHash(headHash, signature));
    if (this.withLastTurn(headHash, signatureAfterTurn) === remembered)
      this.byLastTurn.delete(mixHash(headHash, signatureAfterTurn));
    unlist(this.byHistory, signature, remembered);
    this.onForget(request);
    if (branch.previous === remembered) branch.previous = undefined;
    if (branch.tip !== remembered) return;
    branch.tip = branch.tookOver = undefined;
    for (const trace of branch.traces.splice(0)) unlist(this.holders, trace, branch);
    this.size -= branch.size;
    branch.size = 0;
  }
}
