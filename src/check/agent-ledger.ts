// What one agent's requests add up to, over a whole stream.

import type { Price } from '../providers/prices';
import type { Prompt } from '../wire/prompt';
import { type Charge, dollarsFor } from './cache/bill';
import type { FoldedFinding } from './findings';
import type { CheckedRequest } from './request';

/** It keeps none of the prompt, since a log may have an agent for each request. */
export interface FirstWrite extends Pick<CheckedRequest, 'source' | 'number'> {
  prompt: Pick<Prompt, 'model' | 'format' | 'cacheTerms' | 'cache'>;
  price: Price;
}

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
  firstWrite: FirstWrite | undefined;

  constructor(readonly agent: number) {}

  addCharge({ source, number, prompt }: CheckedRequest, charge: Charge, price: Price | undefined): void {
    this.written += charge.written;
    this.read += charge.read;
    if (!price) return;
    this.surcharge += dollarsFor(charge, price) - (charge.input * price.ratesAt(charge.input).input) / 1e6;
    if (!charge.written || this.firstWrite) return;
    const { model, format, cacheTerms, cache } = prompt;
    this.firstWrite = { source, number, prompt: { model, format, cacheTerms, cache }, price };
  }
}
