// What a request costs, and what it would have cost had it read more. Output tokens are not counted.
import type { Price } from '../../providers/prices';
import type { CheckedRequest } from '../request';
import type { CacheUse } from './cache';

/** The input of a run or of an agent. */
export interface Bill {
  input: number;
  read: number;
  written: number;
  /** Null if a model's price is unknown. */
  usd: number | null;
  /** The sum of what the findings cost. */
  avoidable_usd: number | null;
  /** Whether the tokens are the providers' own figures. */
  basis: 'reported' | 'predicted' | 'mixed';
}

/** The tokens that a request is billed for. */
export interface Charge extends Pick<CacheUse, 'input' | 'read' | 'written' | 'longWritten' | 'longLifetime'> {
  basis: Bill['basis'];
}

const HOUR = 3600;

/** Reported figures win. What a response leaves out is predicted, in proportion to the size that it reports. */
export function chargeOf({ answer, prompt }: CheckedRequest, use: CacheUse): Charge {
  const { longLifetime } = use;
  const usage = answer?.usage;
  if (!usage) {
    const { input, read, written, longWritten } = use;
    return { input: answer?.failure ? 0 : input, read, written, longWritten, longLifetime, basis: 'predicted' };
  }
  const input = usage.input_tokens;
  const scaled = (tokens: number): number => Math.round((tokens * input) / (use.input || 1));
  const read = Math.min(input, usage.cached_tokens ?? scaled(use.read));
  const written = usage.written_tokens ?? Math.max(0, use.written && scaled(use.read + use.written) - read);
  const longWritten = answer.longWrittenTokens ?? Math.round((written * use.longWritten) / (use.written || 1));
  return {
    input,
    read,
    written: Math.min(written, input - read),
    longWritten,
    longLifetime: longLifetime ?? prompt.cache.longestLifetime ?? HOUR,
    basis: usage.cached_tokens === undefined && read ? 'mixed' : 'reported',
  };
}

export function dollarsFor({ input, read, written, longWritten, longLifetime }: Charge, price: Price): number {
  const rates = price.ratesAt(input);
  const long = Math.min(longWritten, written);
  const forWrites = (written - long) * rates.write(undefined) + (long && long * rates.write(longLifetime));
  return ((input - read - written) * rates.input + read * rates.read + forWrites) / 1e6;
}

/** The charge with `tokens` more read. `mustWrite`: to get there, the request would have to write all the rest. */
export function readingMore(charge: Charge, tokens: number, mustWrite: boolean): Charge {
  const read = Math.min(charge.input, charge.read + tokens);
  const written = mustWrite ? charge.input - read : Math.max(0, charge.written - tokens);
  return { ...charge, read, written };
}

/** Sums of floating-point numbers end in noise, which would make two equal reports differ. */
export function roundedDollars(dollars: number): number {
  return Number(dollars.toPrecision(9));
}

export class BillTotal {
  private input = 0;
  private read = 0;
  private written = 0;
  private usd = 0;
  private avoidable = 0;
  private isPriced = true;
  private basis: Bill['basis'] | undefined;

  add({ input, read, written, basis }: Charge, dollars: number | undefined): void {
    if (!input) return;
    this.input += input;
    this.read += read;
    this.written += written;
    this.usd += dollars ?? 0;
    this.isPriced &&= dollars !== undefined;
    this.basis = (this.basis ?? basis) === basis ? basis : 'mixed';
  }

  addAvoidable(dollars: number): void {
    this.avoidable += dollars;
  }

  toBill(): Bill {
    const { input, read, written, isPriced, basis = 'predicted' } = this;
    const ifPriced = (dollars: number): number | null => (isPriced ? roundedDollars(dollars) : null);
    return { input, read, written, usd: ifPriced(this.usd), avoidable_usd: ifPriced(this.avoidable), basis };
  }
}
