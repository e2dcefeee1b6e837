// What a break costs. docs/reports.md gives the method.

import { PROVIDERS, serviceNamed } from '../providers';
import type { Price } from '../providers/prices';
import type { Price as WrittenPrice } from '../scenario/schema';
import { priceFor } from './prices';
import type { Cost, Finding } from './rules/finding';

interface PricedRun {
  requests: { request: number; model: string }[];
  findings: Finding[];
}

function costOf(tokens: number, { ratesAt, source, priced_as }: Price): Cost {
  const { read, write } = ratesAt(tokens);
  const dollars = (tokens * Math.max(0, write(undefined) - read)) / 1000;
  return { usd_per_1000_conversations: Number(dollars.toPrecision(6)), source, priced_as };
}

/** Adds a cost to each finding that lost tokens, where the model's price is known. */
export async function priceBreaks(runs: PricedRun[], prices?: Record<string, WrittenPrice>): Promise<void> {
  for (const { requests, findings } of runs) {
    let models: Map<number | null, string> | undefined;
    for (const finding of findings) {
      if (!finding.lost?.tokens) continue;
      models ??= new Map(requests.map(({ request, model }) => [request, model]));
      const [provider = '', ...name] = models.get(finding.request)?.split(':') ?? [];
      const service = PROVIDERS.includes(provider) ? serviceNamed(provider, name.join(':')) : undefined;
      const price = service && priceFor(service, prices);
      if (price) finding.cost = costOf(finding.lost.tokens, price);
    }
  }
}
