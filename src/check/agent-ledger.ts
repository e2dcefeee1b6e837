// What one agent's requests add up to, over a whole stream.

import type { Price } from '../providers/prices';
import { ensure } from '../support/collections';
import type { Prompt } from '../wire/prompt';
import { type Charge, dollarsFor } from './cache/bill';
import type { FoldedFinding } from './findings';
import { type CheckedRequest, hasExpired } from './request';

/** Fewer conversations may well be a test, whose last writes are never read either. */
const FEWEST_WASTEFUL_CONVERSATIONS = 5;

export class AgentLedger {
  /** The findings that stand for all of the agent's requests. */
  readonly findings = new Map<string, FoldedFinding>();
  conversations = 0;
  written = 0;
  read = 0;
  /** What its requests cost beyond what they would have with no cache at all. */
  surcharge = 0;
  /** Some finding accounts for tokens of this agent. */
  hasLosses = false;
  firstWrite: { source: string; number: number; prompt: Prompt; price: Price } | undefined;
  /** For each cache, the latest request that opened a conversation, and the latest of any kind. */
  private readonly latest = new Map<string, { opening?: CheckedRequest; any: CheckedRequest }>();

  /** An unexpired request whose start `request` should be able to read. */
  peerOf(request: CheckedRequest): CheckedRequest | undefined {
    const { opening, any } = this.latest.get(request.prompt.cacheName) ?? {};
    return [opening, any].find((peer) => peer && !hasExpired(peer, request));
  }

  remember(request: CheckedRequest, opensConversation: boolean): void {
    if (request.answer?.failure) return;
    const latest = ensure(this.latest, request.prompt.cacheName, () => ({ any: request }));
    latest.any = request;
    if (opensConversation) latest.opening = request;
    this.conversations += Number(opensConversation);
  }

  addCharge({ source, number, prompt }: CheckedRequest, charge: Charge, price: Price | undefined): void {
    this.written += charge.written;
    this.read += charge.read;
    if (!price) return;
    this.surcharge += dollarsFor(charge, price) - (charge.input * price.ratesAt(charge.input).input) / 1e6;
    if (charge.written) this.firstWrite ??= { source, number, prompt, price };
  }

  /** Caching costs the agent more than it saves, and no other finding says why. */
  get wastesWrites(): boolean {
    return (
      this.written > 0 && this.surcharge > 0 && !this.hasLosses && this.conversations >= FEWEST_WASTEFUL_CONVERSATIONS
    );
  }
}
