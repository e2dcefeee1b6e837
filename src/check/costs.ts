// What a break costs. docs/reports.md gives the method.

import { cataloguePrice, type KnownPrice } from '../providers/prices/catalogue';
import type { Price } from '../scenario/schema';
import { coversTarget } from '../scenario/target';
import type { Cost, Finding } from './rules/finding';

interface PricedRun {
  requests: { request: number; model: string }[];
  findings: Finding[];
}

/** A key may leave the provider out. One without `*` wins; otherwise the first that matches. */
function scenarioPrice(model: string, prices: Record<string, Price>): KnownPrice | undefined {
  const names = [model, model.slice(model.indexOf(':') + 1)];
  const matching = Object.entries(prices).filter(([glob]) => names.some((name) => coversTarget([glob], name)));
  const best = matching.find(([glob]) => !glob.includes('*')) ?? matching[0];
  return best && { ...best[1], source: 'scenario', priced_as: best[0] };
}

function costOf(tokens: number, { input, cache_read, cache_write, source, priced_as }: KnownPrice): Cost {
  const extraPerMillion = Math.max(0, (cache_write ?? input) - cache_read);
  const dollars = (tokens * extraPerMillion) / 1000;
  return { usd_per_1000_conversations: Number(dollars.toPrecision(6)), source, priced_as };
}

/** Adds a cost to each finding that lost tokens, where the model's price is known. */
export async function priceBreaks(runs: PricedRun[], prices: Record<string, Price> = {}): Promise<void> {
  const known = new Map<string, KnownPrice | undefined>();
  for (const { requests, findings } of runs) {
    let models: Map<number | null, string> | undefined;
    for (const finding of findings) {
      if (!finding.lost?.tokens) continue;
      models ??= new Map(requests.map(({ request, model }) => [request, model]));
      const model = models.get(finding.request);
      if (model === undefined) continue;
      if (!known.has(model)) known.set(model, scenarioPrice(model, prices) ?? (await cataloguePrice(model)));
      const price = known.get(model);
      if (price) finding.cost = costOf(finding.lost.tokens, price);
    }
  }
}
