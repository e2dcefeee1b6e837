// Finds a host and a model's facts, from a target's name or from a request's URL.
import { remembering } from '../support/remember';
import type { CacheTerms } from './cache-terms';
import type { FormatName } from './format-names';
import type { Host, Route } from './host';
import { HOSTS, UNKNOWN_HOST } from './hosts';
import { factsOf, isRouted } from './models';
import { type ModelFacts, UNKNOWN_MODEL } from './models/facts';

/** A model on a host, in one format. */
export interface Service {
  /** As in a target's `provider:model`. */
  provider: string;
  host: Host;
  format: FormatName;
  route: Route;
  model: string;
  facts: ModelFacts;
  cacheTerms: CacheTerms;
  /** The format's 400 rules are known to hold here, as they do at its vendor. */
  firstParty: boolean;
}

const ROUTES = HOSTS.flatMap((host) =>
  (Object.keys(host.routes) as FormatName[]).map((format) => ({ host, format, route: host.routes[format] as Route })),
);

/** The unknown host borrows the names of the others for its routes, so only its own name leads to it. */
function routesNamed(provider: string): typeof ROUTES {
  return ROUTES.filter(
    ({ host, route }) => provider === (host === UNKNOWN_HOST ? host.name : (route.provider ?? host.name)),
  );
}

/** The names that a target can have before its colon. */
export const PROVIDERS: string[] = [...new Set(ROUTES.map(({ host, route }) => route.provider ?? host.name))];

export function serviceOf(host: Host, format: FormatName, model: string): Service {
  const route = host.routes[format] ?? { baseUrl: '' };
  const named = factsOf(model);
  const { onlyFamily } = host.quirks;
  const facts = onlyFamily && named.family !== onlyFamily ? UNKNOWN_MODEL : named;
  const forFamily = facts.family && host.cache?.[facts.family];
  return {
    provider: route.provider ?? host.name,
    host,
    format,
    route,
    model,
    facts,
    cacheTerms: {
      writes: 'everywhere',
      ...host.cache?.any,
      ...facts.cache,
      ...forFamily,
      ...facts.cacheOn?.[host.name],
    },
    firstParty:
      route.vendorRules === 'always' ||
      (route.vendorRules === 'for-family' && facts.family === route.family && !isRouted(model)),
  };
}

/** `provider` is one of `PROVIDERS`. Nothing if its host lacks the format that is asked for. */
export function serviceNamed(provider: string, model: string, format?: FormatName): Service | undefined {
  const routes = routesNamed(provider);
  const { family } = factsOf(model);
  const byFamily = routes[0]?.host.formatFollowsModel && routes.find(({ route }) => family && route.family === family);
  const { host, format: usualFormat } = byFamily || (routes[0] as (typeof routes)[number]);
  if (format && !host.routes[format]) return undefined;
  return { ...serviceOf(host, format ?? usualFormat, model), provider };
}

/** Opens Claude Code's first system block, which varies from request to request. Anthropic's own API strips it. */
export const BILLING_LINE = 'x-anthropic-billing-header:';

/** Bedrock's InvokeModel takes Claude's betas in the body, so no recorder can have hidden one. */
export function takesBetasInBody(anthropicVersion: string | undefined): boolean {
  return anthropicVersion?.startsWith('bedrock') === true;
}

/** In lower case, without the port. Works on text, since recorders leave placeholders that `URL` refuses. */
export const hostNameIn: (url: string) => string = remembering(
  (url) => /^\w+:\/\/([^/?]*?)(?::\d+)?(?:[/?]|$)/.exec(url)?.[1]?.toLowerCase() ?? '',
);

export function hostAt(url: string): Host {
  const name = hostNameIn(url);
  return HOSTS.find(({ address }) => address?.test(name)) ?? UNKNOWN_HOST;
}

/** Where a request with no address most likely went: to the vendor of its model, if that takes its format. */
export function homeOf(format: FormatName, model: string): Host {
  const { family } = factsOf(model);
  const isHome = ({ homeFor, routes }: Host): boolean =>
    format in routes &&
    (homeFor?.ids?.test(model) || (!isRouted(model) && family !== undefined && homeFor?.family === family));
  const ownsFormat = ({ homeFor }: Host): boolean => homeFor?.format === format;
  return HOSTS.findLast(isHome) ?? HOSTS.find(ownsFormat) ?? UNKNOWN_HOST;
}
