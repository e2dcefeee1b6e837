// What one agent's requests to one model cost, and what they would have under each other layout.
import { BillTotal, type Charge, dollarsFor, roundedDollars } from '../check/cache/bill';
import { markerName } from '../check/rules/break-advice';
import type { Finding } from '../check/rules/finding';
import type { RequestContext } from '../check/rules/rule';
import type { CacheTerms } from '../providers/cache-terms';
import { markerOffer } from '../providers/marker-offer';
import { ensure } from '../support/collections';
import { listed } from '../support/text';
import { cheapestFirst, recommend } from './choose';
import { FixedBill } from './fixed-bill';
import { markerAdvice, noCacheAdvice, ttlOf } from './marker-advice';
import { MarkerTrials, type PlanCaches } from './marker-plans';
import type { Layout, LayoutName, LayoutProblem } from './report';

/** `best-markers` mends these too, and says where each marker goes. */
const MARKER_CAUSES = new Set<string | undefined>([
  'no-marker',
  'marker-behind',
  'marker-position',
  'lookback-exceeded',
  'expired',
]);
const MOST_CAUSES_NAMED = 3;

type Loss = Pick<Finding, 'rule' | 'cause'> & { usd: number; tokens: number };

/** What is known of the agent only once the whole stream is checked. */
export interface AgentFacts extends Pick<Layout, 'source' | 'target' | 'agent' | 'model' | 'tools'> {
  findings: Finding[];
}

export class AgentForecast {
  readonly agent: number;
  readonly model: string;
  hasTimes = false;
  /** The server holds part of the history, where no marker of ours could go. */
  holdsHistory = false;
  readonly trials: MarkerTrials | undefined;
  private requests = 0;
  private readonly written = new BillTotal();
  private readonly uncached = new BillTotal();
  private readonly mended: FixedBill;
  private readonly losses = new Map<string, Loss>();
  private readonly writes: CacheTerms['writes'];
  private readonly markerName: string;

  constructor(first: RequestContext, caches: PlanCaches) {
    const { prompt } = first.request;
    const offer = markerOffer(prompt);
    this.agent = first.row.agent ?? 1;
    this.model = first.row.model;
    this.trials = offer && new MarkerTrials(offer, caches);
    this.mended = new FixedBill(offer?.refusesLong ? undefined : offer?.long);
    this.writes = prompt.cacheTerms.writes;
    this.markerName = markerName(prompt);
  }

  add(context: RequestContext): void {
    const { request, charge, mended, price, row } = context;
    const bill = (total: BillTotal, billed: Charge): void => total.add(billed, price && dollarsFor(billed, price));
    this.requests++;
    this.hasTimes ||= request.time !== undefined;
    this.holdsHistory ||= request.prompt.held !== undefined;
    bill(this.written, charge);
    bill(this.uncached, { ...charge, read: 0, written: 0 });
    this.mended.add(context);
    if (mended && row.avoidable) {
      const { rule, cause, tokens, usd = 0 } = row.avoidable;
      const loss = ensure(this.losses, `${rule} ${cause}`, () => ({ rule, cause, usd: 0, tokens: 0 }));
      loss.usd += usd;
      loss.tokens += tokens;
      this.written.addAvoidable(usd);
    }
    if (!this.holdsHistory && !request.answer?.failure) this.trials?.add(context);
  }

  /** Cheapest first, with one of them recommended. */
  layouts({ findings, ...names }: AgentFacts): Layout[] {
    const { requests } = this;
    const layoutOf = (layout: LayoutName, rest: Pick<Layout, 'bill'> & Partial<Layout>): Layout => ({
      ...names,
      layout,
      requests,
      problems: [],
      recommended: false,
      ...rest,
    });
    const written = layoutOf('as-written', { bill: this.written.toBill() });
    const noCache = layoutOf('no-cache', {
      bill: { ...this.uncached.toBill(), avoidable_usd: null },
      change: noCacheAdvice(this.writes, this.markerName),
    });
    const marked = this.markerLayouts().map((fields) => layoutOf('best-markers', fields));

    const losses = [...this.losses.values()].sort((a, b) => b.usd - a.usd || b.tokens - a.tokens);
    const fixed = layoutOf('findings-fixed', { bill: this.mended.toBill(), change: fixAdvice(losses, findings) });
    const surcharge = (written.bill.usd ?? 0) - (noCache.bill.usd ?? 0);
    const unread = surcharge > 0 && findings.find(({ cause }) => cause === 'unread-writes');
    if (unread) {
      // That finding is about all of the agent's requests, and costs what caching adds to their bill.
      written.bill.avoidable_usd = roundedDollars(surcharge);
      Object.assign(fixed, { bill: { ...noCache.bill, avoidable_usd: 0 }, change: unread.fix });
    }

    if (this.mended.isBestCase && !unread) fixed.at_best = true;
    const isAboutMarkers = marked.length > 0 && !unread && losses.every(({ cause }) => MARKER_CAUSES.has(cause));
    recommend(written, isAboutMarkers ? [noCache, ...marked] : [noCache, fixed, ...marked]);
    return cheapestFirst([written, noCache, fixed, ...marked]);
  }

  private markerLayouts(): (Pick<Layout, 'bill'> & Partial<Layout>)[] {
    const { trials } = this;
    if (!trials || this.holdsHistory) return [];
    return trials.best().map(({ lifetime, markers, bill }) => {
      const message = `${this.model} takes no lifetime of ${ttlOf(lifetime)} here.`;
      const refusal: LayoutProblem = { kind: 'refused', cause: 'unsupported-on-model', message };
      return {
        bill: { ...bill, avoidable_usd: null },
        lifetime_seconds: lifetime,
        markers,
        change: markerAdvice(this.writes, this.markerName, markers),
        problems: lifetime === trials.offer.long && trials.offer.refusesLong ? [refusal] : [],
      };
    });
  }
}

/** `losses` are dearest first. */
function fixAdvice(losses: Loss[], findings: Finding[]): string | undefined {
  const [dearest] = losses;
  if (!dearest) return undefined;
  const titles = losses.map(({ rule, cause }) => (cause ? `${rule} (${cause})` : rule));
  const { fix } = findings.find(({ rule, cause }) => rule === dearest.rule && cause === dearest.cause) ?? {};
  const mend = `Mend what "wirecheck check" reports: ${listed(titles, MOST_CAUSES_NAMED)}.`;
  return fix ? `${mend} ${losses.length > 1 ? 'For the first: ' : ''}${fix}` : mend;
}
