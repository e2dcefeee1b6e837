// What an agent's requests would cost once their findings are mended.
//
// `check` says how much more each request would read. But a fix has a price too. Some request must write what the next
// one reads, and a marker on the newest message, or a longer lifetime, goes on every request, with a finding or not.
import { type Bill, BillTotal, type Charge, dollarsFor } from '../check/cache/bill';
import { servedOf } from '../check/cache/cache';
import { type CheckedRequest, hasExpired } from '../check/request';
import type { RequestContext } from '../check/rules/rule';
import type { Price } from '../providers/prices';
import { predictedFrom } from './comparable';

/** The fixes that change every request. */
interface Fixes {
  marksNewest: boolean;
  keepsLong: boolean;
}

interface Total extends Fixes {
  total: BillTotal;
}

interface Booking {
  charge: Charge;
  price: Price | undefined;
  /** The host bills writes, and the prompt is long enough for one. */
  canWrite: boolean;
}

function negated(charge: Charge): Charge {
  return { ...charge, input: -charge.input, read: -charge.read, written: -charge.written };
}

export class FixedBill {
  private readonly needed: Fixes = { marksNewest: false, keepsLong: false };
  /** Which fixes are needed is known only at the end, so there is a total for each choice. */
  private readonly totals: Total[] = [false, true].flatMap((marksNewest) =>
    [false, true].map((keepsLong) => ({ marksNewest, keepsLong, total: new BillTotal() })),
  );
  private readonly bookings = new WeakMap<CheckedRequest, Booking>();

  /** `longLifetime` is the one that the host offers for long pauses, in seconds. */
  constructor(private readonly longLifetime: number | undefined) {}

  add({ request, pair, peer, charge, mended, price, row }: RequestContext): void {
    const { cache } = request.prompt;
    const canWrite = cache.writes !== 'everywhere' && servedOf(charge.input, cache) > 0;
    const booking = { charge: mended ? { ...mended, basis: predictedFrom(charge) } : charge, price, canWrite };
    this.bookings.set(request, booking);
    this.book(booking, 'add');
    if (!mended) return;
    this.needed.marksNewest ||= mended.read + mended.written > charge.read + charge.written && mended.written > 0;
    const writer = row.avoidable?.rule === 'shared-prefix' ? peer : pair?.earlier;
    if (!writer) return;
    this.needed.keepsLong ||= canWrite && hasExpired(writer, request);
    this.makeWrite(this.bookings.get(writer), mended.read);
  }

  /** No lifetime on offer outlasts the pauses, and the requests that would keep an entry alive are not priced. */
  get isBestCase(): boolean {
    return this.needed.keepsLong && this.longLifetime === undefined;
  }

  toBill(): Bill {
    const { marksNewest, keepsLong } = this.needed;
    const [{ total }] = this.totals.filter((it) => it.marksNewest === marksNewest && it.keepsLong === keepsLong) as [
      Total,
    ];
    return total.toBill();
  }

  /** Books an earlier request anew, if it left fewer than `tokens` in the cache. */
  private makeWrite(booking: Booking | undefined, tokens: number): void {
    if (!booking?.canWrite) return;
    const { charge } = booking;
    const written = Math.min(tokens, charge.input) - charge.read;
    if (written <= charge.written) return;
    this.book(booking, 'take-back');
    booking.charge = { ...charge, written, basis: predictedFrom(charge) };
    this.book(booking, 'add');
  }

  private book(booking: Booking, way: 'add' | 'take-back'): void {
    const { price } = booking;
    for (const { total, ...fixes } of this.totals) {
      const charge = this.chargeWith(fixes, booking);
      const dollars = price && dollarsFor(charge, price);
      if (way === 'add') total.add(charge, dollars);
      else total.add(negated(charge), dollars && -dollars);
    }
  }

  private chargeWith({ marksNewest, keepsLong }: Fixes, { charge, canWrite }: Booking): Charge {
    const { longLifetime } = this;
    const written = marksNewest && canWrite ? charge.input - charge.read : charge.written;
    const lifetime = keepsLong && longLifetime !== undefined && { longWritten: written, longLifetime };
    return { ...charge, written, ...lifetime };
  }
}
