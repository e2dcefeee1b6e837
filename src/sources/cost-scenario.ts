// Replays a scenario once for each target and each layout of its tools.
import { type Bill, dollarsFor, readingMore, roundedDollars } from '../check/cache/bill';
import { servedOf } from '../check/cache/cache';
import { markerName } from '../check/rules/break-advice';
import type { RequestContext } from '../check/rules/rule';
import { cheapestFirst, recommend } from '../cost/choose';
import { problemsIn } from '../cost/problems';
import type { CostReport, Layout, LayoutName } from '../cost/report';
import { toolLayouts } from '../cost/tool-layouts';
import type { Scenario, Target } from '../scenario/scenario';
import { InputError } from '../support/input-error';
import type { Prompt } from '../wire/prompt';
import { transientRequests } from './simulated-requests';
import { targetCheckers } from './target-checkers';

/** What a first request saves if another conversation has cached its tools and system text. */
function warmSaving({ request, use, charge, price }: RequestContext): number {
  const head = servedOf(Math.min(request.outcome?.headTokens ?? 0, use.kept), request.prompt.cache);
  return price ? dollarsFor(charge, price) - dollarsFor(readingMore(charge, head, false), price) : 0;
}

/** Where the host caches at markers or message ends, conversations share a start only if a marker ends it. */
function lackingMarker(prompt: Prompt): string | undefined {
  const { blocks, markers } = prompt.system.blocks.length ? prompt.system : prompt.tools;
  const isShared = prompt.cache.writes === 'everywhere' || markers.some(({ covers }) => covers === blocks.length);
  return isShared ? undefined : markerName(prompt);
}

function layoutPricer(scenario: Scenario, layout: LayoutName, change?: string): (target: Target) => Layout {
  const checkerFor = targetCheckers(scenario, false);
  return (target) => {
    const checker = checkerFor(target);
    let saving: number | undefined;
    let marker: string | undefined;
    for (const capture of transientRequests(scenario, target)) {
      const context = checker.add(capture);
      if (!context || saving !== undefined) continue;
      saving = warmSaving(context);
      if (saving) marker = lackingMarker(context.request.prompt);
    }
    const run = checker.finish();
    const bill = run.bill as Bill;
    return {
      source: scenario.source,
      target: target.label,
      layout,
      requests: run.requests.length,
      bill,
      warm_usd: bill.usd === null ? undefined : roundedDollars(bill.usd - (saving ?? 0)),
      warm_needs: marker,
      change,
      problems: problemsIn(run.findings),
      recommended: false,
    };
  };
}

export function costScenario(scenario: Scenario, targets: Target[]): Pick<CostReport, 'layouts' | 'notes'> {
  const priceAsWritten = layoutPricer(scenario, 'as-written');
  const alternatives = toolLayouts(scenario).map(({ layout, scenario: rewritten, change }) => ({
    layout,
    price: rewritten && layoutPricer(rewritten, layout, change),
  }));
  const notes: string[] = [];
  const layouts = targets.flatMap((target) => {
    const written = priceAsWritten(target);
    const others = alternatives.flatMap(({ layout, price }) => {
      try {
        return price?.(target) ?? { ...written, layout };
      } catch (error) {
        // The scenario itself is sound, so one layout that its settings rule out should not hide the others.
        if (!(error instanceof InputError)) throw error;
        notes.push(`${target.label} has no ${layout} layout: ${error.reason}`);
        return [];
      }
    });
    recommend(written, others);
    return [written, ...others];
  });
  return { layouts: cheapestFirst(layouts), notes };
}
