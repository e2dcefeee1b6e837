// List prices, looked up by whole model name, so that a model never gets the price of one that it merely resembles.

import table from '#price-table';
import { remembering } from '../../support/remember';
import type { Service } from '..';
import { HOSTS } from '../hosts';
import { withoutRelease } from '../models';
import { type Price, type Tier, tieredRates } from './rates';

export type { Price, Rates } from './rates';

/** A model whose cache reads have no listed price has no tiers. */
type Row = [id: string, names: string[], ...tiers: Tier[]];

const rowsOf: (catalogue: string) => Row[] = remembering((catalogue) => JSON.parse(table[catalogue] ?? '[]'));

/** A target may name Anthropic with an id of Bedrock or Vertex AI, which take its format and set their own prices. */
function catalogueOf({ host, model }: Service): string | undefined {
  const ownerOfId = HOSTS.find(({ homeFor }) => homeFor?.ids?.test(model));
  return host.prices && (ownerOfId ?? host).prices;
}

/** The name as written, then without Bedrock's first revision, then without a release date. */
function spellingsOf(name: string): string[] {
  const unrevised = name.replace(/-v1(:0)?$/, '');
  return [name, unrevised, withoutRelease(unrevised)];
}

export function listPrice(service: Service): Price | undefined {
  const catalogue = catalogueOf(service);
  if (!catalogue) return undefined;
  for (const spelling of spellingsOf(service.model.toLowerCase())) {
    const row = rowsOf(catalogue).find(([, names]) => names.includes(spelling));
    if (!row) continue;
    const [id, , ...tiers] = row;
    if (!tiers.length) return undefined;
    return { source: 'catalogue', priced_as: id, ratesAt: tieredRates(tiers, service.facts.family) };
  }
  return undefined;
}

/** Whether any host lists this name. It parses nothing, so it suits every run. */
export function isListedModel(name: string): boolean {
  return Object.values(table).some((rows) => rows.includes(JSON.stringify(name)));
}

export function listedModels(): string[] {
  return Object.keys(table).flatMap((catalogue) => rowsOf(catalogue).flatMap(([, names]) => names));
}
