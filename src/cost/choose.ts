// Orders layouts by their bills, and picks the one to recommend.
import type { Bill } from '../check/cache/bill';
import type { Layout } from './report';

/** Tokens are predicted to within a few percent, so a smaller share of the bill is no reason to change anything. */
const SMALLEST_SAVING = 0.02;

export function writtenIn(layouts: Layout[]): Layout {
  return layouts.find(({ layout }) => layout === 'as-written') as Layout;
}

/** Bills with no price come last, by the tokens that are not read from the cache. */
export function compareBills(a: Bill, b: Bill): number {
  if (a.usd !== null && b.usd !== null) return a.usd - b.usd;
  const unpriced = Number(a.usd === null) - Number(b.usd === null);
  return unpriced || a.input - a.read - (b.input - b.read) || a.written - b.written;
}

/** Of equal bills the earlier stays first. */
export function cheapestFirst(layouts: Layout[]): Layout[] {
  return layouts.toSorted((a, b) => compareBills(a.bill, b.bill));
}

export function savesEnough(usd: number | null, before: number | null): boolean {
  return usd !== null && before !== null && usd < before * (1 - SMALLEST_SAVING);
}

/** A doubt that the user lives with already does not count against a layout. */
function isUsable({ problems }: Layout, written: Layout): boolean {
  return problems.every(
    ({ kind, cause }) => kind === 'may-be-refused' && written.problems.some((known) => known.cause === cause),
  );
}

/** Real traffic is partly warm, so a change must not lose more there than it saves cold. */
function holdsWhenWarm(layout: Layout, written: Layout): boolean {
  const coldAndWarm = ({ bill, warm_usd = 0 }: Layout): number => (bill.usd ?? 0) + warm_usd;
  return coldAndWarm(layout) < coldAndWarm(written);
}

/** Marks one of the layouts of a target or an agent. */
export function recommend(written: Layout, others: Layout[]): void {
  const { usd } = written.bill;
  if (usd === null) return;
  const dollarsOf = (layout: Layout): number => layout.bill.usd ?? usd;
  const [cheapest] = others
    .filter((layout) => layout.change && isUsable(layout, written))
    .sort((a, b) => dollarsOf(a) - dollarsOf(b));
  const isWorthIt = cheapest && savesEnough(dollarsOf(cheapest), usd) && holdsWhenWarm(cheapest, written);
  const chosen = isWorthIt || !isUsable(written, written) ? cheapest : written;
  if (chosen) chosen.recommended = true;
}
