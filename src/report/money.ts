// Bills added up, and the words for them.
import type { Bill } from '../check/cache/bill';
import type { Run } from '../check/report';
import { sumOf } from '../support/collections';
import { counted, formatNumber } from '../support/text';
import { formatDollars } from './wording';

/** Several bills as one. The dollars are those of the bills that have a price, and null if none has. */
export interface Total extends Bill {
  unpricedTokens: number;
}

export function totalOf(all: Bill[]): Total {
  const bills = all.filter(({ input }) => input);
  const priced = bills.filter(({ usd }) => usd !== null);
  const [basis = 'predicted', ...otherBases] = new Set(bills.map((bill) => bill.basis));
  const input = sumOf(bills, (bill) => bill.input);
  return {
    input,
    read: sumOf(bills, ({ read }) => read),
    written: sumOf(bills, ({ written }) => written),
    usd: priced.length ? sumOf(priced, ({ usd }) => usd) : null,
    avoidable_usd: priced.length ? sumOf(priced, ({ avoidable_usd }) => avoidable_usd) : null,
    basis: otherBases.length ? 'mixed' : basis,
    unpricedTokens: input - sumOf(priced, (bill) => bill.input),
  };
}

/** Added up by agent, so that one agent with no price does not hide what the others cost. */
export function billOf(runs: Run[]): Total {
  return totalOf(runs.flatMap(({ agents = [] }) => agents.map(({ bill }) => bill)));
}

export function readsAreUpperBound(runs: Run[]): boolean {
  return runs.some(({ coverage }) => coverage?.reads_at_most);
}

export function formatShare(part: number, whole: number): string {
  return `${Math.round((100 * part) / (whole || 1))}%`;
}

/** For a table or a heading. Empty with no price. */
export function shortDollars(dollars: number | null | undefined): string {
  return typeof dollars === 'number' ? formatDollars(dollars).replace('under ', '<') : '';
}

export interface UsageCheck {
  requests: number;
  /** Shares of the input that was read from the cache. */
  reported: string;
  predicted: string;
}

/** Both figures, over the requests whose response says what was read. */
export function usageCheckOf(runs: Run[]): UsageCheck | undefined {
  const rows = runs.flatMap(({ requests }) => requests.filter(({ usage }) => usage?.cached_tokens !== undefined));
  if (!rows.length) return undefined;
  return {
    requests: rows.length,
    reported: formatShare(
      sumOf(rows, ({ usage }) => usage?.cached_tokens),
      sumOf(rows, ({ usage }) => usage?.input_tokens),
    ),
    predicted: formatShare(
      sumOf(rows, ({ tokens }) => tokens?.read),
      sumOf(rows, ({ tokens }) => tokens?.input),
    ),
  };
}

export function describeUsageCheck(runs: Run[]): string | undefined {
  const check = usageCheckOf(runs);
  if (!check) return undefined;
  return `${counted(check.requests, 'response')} reported ${check.reported} from cache, where ${check.predicted} was predicted`;
}

const BASES = { predicted: 'predicted', reported: 'as reported', mixed: 'partly predicted' };

/** How far the figures can be trusted. */
export function describeBasis({ basis, usd, input, unpricedTokens }: Total): string {
  if (!unpricedTokens) return BASES[basis];
  return `${BASES[basis]}; ${usd === null ? 'no price is known' : `no price for ${formatNumber(unpricedTokens)} of ${counted(input, 'token')}`}`;
}

export function avoidableTokensIn(runs: Run[]): number {
  return sumOf(runs, ({ requests }) => sumOf(requests, ({ avoidable }) => avoidable?.tokens));
}

/** Such as `input $412.80, 71% from cache; $96.10 avoidable (predicted)`. Nothing for a report without bills. */
export function describeBill(runs: Run[]): string | undefined {
  const bill = billOf(runs);
  const { input, read, usd, avoidable_usd } = bill;
  if (!input) return undefined;
  const spent = usd === null ? counted(input, 'token') : formatDollars(usd);
  const cached = `${readsAreUpperBound(runs) ? 'at most ' : ''}${formatShare(read, input)} from cache`;
  const lost = avoidable_usd ?? avoidableTokensIn(runs);
  const avoidable = lost ? `; ${usd === null ? counted(lost, 'token') : formatDollars(lost)} avoidable` : '';
  return `input ${spent}, ${cached}${avoidable} (${describeBasis(bill)})`;
}
