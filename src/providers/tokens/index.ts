// How a model counts tokens.
import { remembering } from '../../support/remember';
import type { Service } from '..';
import type { Route } from '../host';
import { COLUMNS, FITTED_RATES } from './fitted';
import { type Media, mediaTokens } from './media';
import type { TokenRates } from './rates';
import { templateOf } from './templates';

export interface Counting {
  rates: TokenRates;
  keepsThinking: boolean;
  mediaTokens(media: Media): number;
}

function countingFor(service: Service): Counting {
  const { name, keepsThinking = false } = templateOf(service);
  const { model } = service;
  const rates = Object.fromEntries(COLUMNS.map((column, i) => [column, FITTED_RATES[name][i]])) as TokenRates;
  return { rates, keepsThinking, mediaTokens: (media) => mediaTokens(media, model) };
}

/** A route is one format on one host. */
const countingsByRoute = remembering(() => new WeakMap<Route, Counting>());

export function countingOf(service: Service): Counting {
  const known = countingsByRoute(service.model);
  const counting = known.get(service.route) ?? countingFor(service);
  known.set(service.route, counting);
  return counting;
}
