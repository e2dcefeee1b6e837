// Turns the figures of a price list into the rates that one request pays.
import type { FamilyName } from '../models/facts';

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  read: number;
  /** Equals `input` where a write has no surcharge. No lifetime means the host's default. */
  write(lifetimeSeconds: number | undefined): number;
}

export interface Price {
  source: 'catalogue' | 'scenario';
  /** The catalogue's id, or the scenario's key. */
  priced_as: string;
  /** A long prompt may cost more for every one of its tokens. */
  ratesAt(promptTokens: number): Rates;
}

/** The figures for prompts of more than `above` tokens. `write` is for the default lifetime. */
export type Tier = [above: number, input: number, read: number, write?: number];

/** Where writes have a surcharge, keeping one beyond the default lifetime costs this multiple of the input price. */
const LONG_WRITES: Partial<Record<FamilyName, { beyondSeconds: number; timesInput: number }>> = {
  // One hour in place of five minutes. Source: Anthropic's page on prompt caching (2026-08-22).
  claude: { beyondSeconds: 300, timesInput: 2 },
  // Twelve hours in place of 30 minutes, from GPT-5.6. The lifetimes are in openai 7.83.0; the price is second-hand.
  gpt: { beyondSeconds: 1800, timesInput: 2.5 },
};

function ratesOf([, input, read, write = input]: Tier, family: FamilyName | undefined): Rates {
  const long = family && write > input ? LONG_WRITES[family] : undefined;
  return {
    input,
    read,
    write: (lifetimeSeconds = 0) => (long && lifetimeSeconds > long.beyondSeconds ? input * long.timesInput : write),
  };
}

/** `tiers` rise in size, and the first covers the smallest prompts. */
export function tieredRates(tiers: Tier[], family: FamilyName | undefined): Price['ratesAt'] {
  const rates = tiers.map((tier) => ratesOf(tier, family));
  return (promptTokens) => rates[tiers.findLastIndex(([above], index) => index === 0 || promptTokens > above)] as Rates;
}
