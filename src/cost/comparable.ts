// Keeps a layout's bill comparable with one that the provider reported.
//
// A provider may read more than the model predicts (from traffic outside the log), or less (a miss). So the model only
// says how a layout differs from what was sent. If it predicts a read of 5,000 tokens for both, and the provider read
// none, the layout reads none either.
import type { Charge } from '../check/cache/bill';
import type { CacheUse } from '../check/cache/cache';

/** Each argument is a length of the same prompt's start. */
function moved(billed: number, predicted: number, alternative: number): number {
  if (alternative < predicted) return Math.min(billed, alternative);
  const missed = Math.max(0, predicted - billed);
  return Math.max(billed, alternative - missed);
}

export function predictedFrom(charge: Charge): Charge['basis'] {
  return charge.basis === 'predicted' ? 'predicted' : 'mixed';
}

/** The charge for a request that was billed `charge` and predicted as `sent`, had it been `alternative`. */
export function chargeUnder(alternative: CacheUse, sent: CacheUse, charge: Charge): Charge {
  const { input } = charge;
  const scaled = (tokens: number): number => Math.min(input, Math.round((tokens * input) / (sent.input || 1)));
  const cachedBy = ({ read, written }: CacheUse): number => scaled(read + written);
  const read = moved(charge.read, scaled(sent.read), scaled(alternative.read));
  const cached = moved(charge.read + charge.written, cachedBy(sent), cachedBy(alternative));
  const written = Math.max(0, cached - read);
  // Where the model predicts no write, one that was billed gets the lifetime of the layout's last marker.
  const longShare = alternative.written
    ? alternative.longWritten / alternative.written
    : Number(alternative.longLifetime !== undefined && alternative.keptFor === alternative.longLifetime);
  return {
    input,
    read,
    written,
    longWritten: Math.round(written * longShare),
    longLifetime: alternative.longLifetime,
    basis: predictedFrom(charge),
  };
}
