// The price that applies to a request: the scenario's own, or else the host's list price.
import type { Service } from '../providers';
import type { Host } from '../providers/host';
import { listPrice, type Price } from '../providers/prices';
import { tieredRates } from '../providers/prices/rates';
import type { Price as WrittenPrice } from '../scenario/schema';
import { coversTarget } from '../scenario/target';
import { remembering } from '../support/remember';

type ScenarioPrices = Record<string, WrittenPrice>;

const NO_PRICES: ScenarioPrices = {};

/** What a key of `prices` may call a `provider:model`: it may leave the provider out. */
export function priceNames(label: string): string[] {
  return [label, label.slice(label.indexOf(':') + 1)];
}

/** A key without `*` wins; otherwise the first that matches. */
function scenarioPrice({ provider, model, facts }: Service, prices: ScenarioPrices): Price | undefined {
  const names = priceNames(`${provider}:${model}`);
  const matching = Object.entries(prices).filter(([glob]) => names.some((name) => coversTarget([glob], name)));
  const best = matching.find(([glob]) => !glob.includes('*')) ?? matching[0];
  if (!best) return undefined;
  const [priced_as, { input, cache_read, cache_write }] = best;
  return { source: 'scenario', priced_as, ratesAt: tieredRates([[0, input, cache_read, cache_write]], facts.family) };
}

interface Known {
  host: Host;
  provider: string;
  price: Price | undefined;
}

/** For each scenario's prices, and each model's name, the routes on which it was met. */
const known = new WeakMap<ScenarioPrices, (model: string) => Known[]>();

/** Called for every request, so each answer is kept. */
export function priceFor(service: Service, scenarioPrices: ScenarioPrices = NO_PRICES): Price | undefined {
  const { host, provider, model } = service;
  if (!known.has(scenarioPrices))
    known.set(
      scenarioPrices,
      remembering(() => []),
    );
  const routes = known.get(scenarioPrices)?.(model) as Known[];
  const met = routes.find((route) => route.host === host && route.provider === provider);
  if (met) return met.price;
  const price = scenarioPrice(service, scenarioPrices) ?? listPrice(service);
  routes.push({ host, provider, price });
  return price;
}
