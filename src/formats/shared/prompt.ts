// Puts a prompt together from where its request went and what a format's reader made of it.

import { asObject, asString, type MaybeJson } from '../../json/value';
import { homeOf, hostAt, hostNameIn, serviceOf } from '../../providers';
import type { FormatName } from '../../providers/format-names';
import { remembering } from '../../support/remember';
import type { Body } from '../../wire/body';
import type { CacheRules, Destination, Prompt, SectionName } from '../../wire/prompt';
import type { Endpoint } from '../format';

/** A log names few URLs and models, and repeats them on every line. */
const destinationAt = remembering((url) =>
  remembering((model) =>
    remembering((name): Destination => {
      const format = name as FormatName;
      const host = url.includes('//') ? hostAt(url) : homeOf(format, model);
      const cacheName = `${hostNameIn(url) || host.name} ${model} ${format}`;
      return { url: url || undefined, cacheName, ...serviceOf(host, format, model) };
    }),
  ),
);

export function destinationOf({ fields }: Body, { format, url, model }: Endpoint): Destination {
  return destinationAt(url ?? '')(model || (asString(fields.model) ?? asString(fields.modelId) ?? ''))(format);
}

export const TOOLS_FIRST: readonly SectionName[] = ['tools', 'system', 'history'];
export const SYSTEM_FIRST: readonly SectionName[] = ['system', 'tools', 'history'];

/** Every field is set, in one order, so that the checks see a single object shape in all formats. */
export function promptOf(to: Destination, read: Omit<Prompt, keyof Destination>): Prompt {
  return {
    provider: to.provider,
    host: to.host,
    format: to.format,
    route: to.route,
    model: to.model,
    facts: to.facts,
    cacheTerms: to.cacheTerms,
    firstParty: to.firstParty,
    url: to.url,
    cacheName: to.cacheName,
    body: read.body,
    tools: read.tools,
    system: read.system,
    history: read.history,
    settings: read.settings,
    cache: read.cache,
    sameFrameAs: undefined,
    betas: read.betas,
    apiVersion: read.apiVersion,
    held: read.held,
    storesAnswer: read.storesAnswer,
    allowedTools: read.allowedTools,
    showsDeferredNames: read.showsDeferredNames,
  } satisfies Record<keyof Prompt, unknown>;
}

interface OwnCacheRules extends Partial<Pick<CacheRules, 'messageEndsCount' | 'writes' | 'lifetime' | 'off'>> {
  order: CacheRules['order'];
  /** The request's top-level cache marker. */
  marker?: MaybeJson;
  /** The name of a cache that the client made beforehand. It holds the start of the prompt, so no minimum applies. */
  explicitCache?: MaybeJson;
}

/** The host's terms with a format's and a request's own, in a single shape too. */
export function cacheRulesOf({ cacheTerms: terms }: Destination, own: OwnCacheRules): CacheRules {
  return {
    order: own.order,
    messageEndsCount: own.messageEndsCount ?? false,
    automaticMarker: own.marker ? { ttl: asString(asObject(own.marker).ttl) } : undefined,
    off: own.off,
    writes: own.writes ?? terms.writes,
    lifetime: own.lifetime ?? terms.lifetime,
    minimumTokens: own.explicitCache ? undefined : terms.minimumTokens,
    lookback: terms.lookback,
    step: terms.step,
    usualLifetime: terms.usualLifetime,
    longestLifetime: terms.longestLifetime,
    mayNeedMarkers: terms.mayNeedMarkers,
    oftenMisses: terms.oftenMisses,
    stripsThinking: terms.stripsThinking,
    keyedOnImages: terms.keyedOnImages,
  } satisfies Record<keyof CacheRules, unknown>;
}
