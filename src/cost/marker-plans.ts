// Tries other cache markers on an agent's requests.
//
// A request pays for writing as far as its last marker, and markers before that one are free. So a plan has only two
// things to decide: how far the markers reach, and which of them ask for the long lifetime.
//
//   tools ─ rules │ today's date │ history … newest message │
//          shared-start       system                  newest-message
import { type Bill, BillTotal, dollarsFor } from '../check/cache/bill';
import { ProviderCache } from '../check/cache/cache';
import { type EntryPoint, PrefixPath } from '../check/cache/prefix-path';
import type { RequestContext } from '../check/rules/rule';
import type { MarkerOffer } from '../providers/marker-offer';
import { ensure } from '../support/collections';
import { compareBills } from './choose';
import { chargeUnder } from './comparable';
import type { LayoutMarker } from './report';
import { markableLength, pointerAt, SharedStart } from './shared-start';

interface MarkerPlan {
  reach: 'shared-start' | 'system' | 'newest-message';
  long: 'none' | 'shared-start' | 'all';
}

/** Of plans that cost the same the earlier is chosen, so the one that is easiest to build comes first. */
const PLANS: MarkerPlan[] = [
  { reach: 'shared-start', long: 'none' },
  { reach: 'system', long: 'none' },
  { reach: 'newest-message', long: 'none' },
  { reach: 'shared-start', long: 'all' },
  { reach: 'system', long: 'all' },
  { reach: 'newest-message', long: 'all' },
  { reach: 'newest-message', long: 'shared-start' },
];

/** The caches that one stream would have filled, had all of its agents followed a plan. */
export type PlanCaches = Map<MarkerPlan, ProviderCache>;

export interface BestMarkers {
  lifetime: number;
  markers: LayoutMarker[];
  bill: Bill;
}

/** The keys before the model's latest turn, if the newest marker may be too far on to find their entry. */
function distantPreviousRequest({ blocks }: PrefixPath, lookback: number = Number.POSITIVE_INFINITY): number {
  const turn = blocks.findLastIndex((block, at) => block?.role === 'model' && blocks[at - 1]?.role !== 'model');
  return turn > 0 && blocks.length - turn >= lookback ? turn : 0;
}

export class MarkerTrials {
  private readonly totals: Map<MarkerPlan, BillTotal>;
  private readonly shared = new SharedStart();
  private systemPointer: string | undefined;
  private systemEndsAfterShared = false;
  private needsPreviousRequest = false;

  constructor(
    readonly offer: MarkerOffer,
    private readonly caches: PlanCaches,
  ) {
    const plans = PLANS.filter(({ long }) => long === 'none' || offer.long);
    this.totals = new Map(plans.map((plan) => [plan, new BillTotal()]));
  }

  add(context: RequestContext): void {
    const { request, tokens, use, charge, price } = context;
    const path = new PrefixPath(request, tokens.before).extend(request, tokens.before);
    const entryPointsFor = this.placeMarkers(context, path);
    for (const [plan, total] of this.totals) {
      const cache = ensure(this.caches, plan, () => new ProviderCache());
      const alternative = cache.serve(request, tokens.input, { ...path, entryPoints: entryPointsFor(plan) });
      const billed = chargeUnder(alternative, use, charge);
      total.add(billed, price && dollarsFor(billed, price));
    }
  }

  /** The cheapest plan for each lifetime, the usual one first. */
  best(): BestMarkers[] {
    const tried = [...this.totals].flatMap(([plan, total]) => {
      const markers = this.markersOf(plan);
      return markers[0] ? { lifetime: markers[0].lifetime_seconds, markers, bill: total.toBill() } : [];
    });
    const ranked = tried.sort((a, b) => compareBills(a.bill, b.bill));
    return [this.offer.usual, this.offer.long].flatMap(
      (wanted) => ranked.find(({ lifetime }) => lifetime === wanted) ?? [],
    );
  }

  private lifetimeOf({ long }: MarkerPlan, isShared: boolean): number {
    const isLong = long === 'all' || (long === 'shared-start' && isShared);
    return (isLong && this.offer.long) || this.offer.usual;
  }

  private placeMarkers(context: RequestContext, path: PrefixPath): (plan: MarkerPlan) => EntryPoint[] {
    const { request, pair, opensConversation } = context;
    const { marksTools } = this.offer;
    const isFirst = this.shared.isBlank;
    const changesHead = pair?.broken !== undefined && pair.broken.at.section !== 'history';
    if (isFirst || opensConversation || changesHead) this.shared.learn(request, path, marksTools);

    const newest = path.keys.length;
    const system = markableLength(path.ends.system, path, request, marksTools);
    const shared = this.shared.lengthIn(path) ?? system;
    const previous = distantPreviousRequest(path, request.prompt.cache.lookback);
    if (system) this.systemPointer ??= pointerAt(system, path, request);
    this.systemEndsAfterShared ||= system > shared;
    this.needsPreviousRequest ||= previous > 0;

    // What conversations share is not known at the first of them, so any block but its last may end that part.
    const sharedEnds = isFirst ? [system, ...Array(newest).keys()] : [shared];
    const lastShared = isFirst ? Math.max(system, newest - 1) : shared;
    const lengths = {
      'shared-start': sharedEnds,
      system: [...sharedEnds, system],
      'newest-message': [...sharedEnds, system, previous, newest],
    };
    return (plan) =>
      lengths[plan.reach]
        .filter((length) => length > 0)
        .sort((a, b) => a - b)
        .map((length) => ({ length, lifetime: this.lifetimeOf(plan, length <= lastShared) }));
  }

  private markersOf(plan: MarkerPlan): LayoutMarker[] {
    const markers: LayoutMarker[] = [];
    const mark = (place: LayoutMarker['place'], isShared: boolean, pointer?: string): number =>
      markers.push({ place, pointer, lifetime_seconds: this.lifetimeOf(plan, isShared) });
    const { systemPointer } = this;
    const sharedPointer = this.shared.pointer;
    if (sharedPointer) mark('shared-start', true, sharedPointer);
    const marksSystem = !sharedPointer || (plan.reach !== 'shared-start' && this.systemEndsAfterShared);
    if (systemPointer && marksSystem) mark('system', !sharedPointer, systemPointer);
    if (plan.reach !== 'newest-message') return markers;
    if (this.needsPreviousRequest) mark('previous-request', false);
    mark('newest-message', false);
    return markers;
  }
}
