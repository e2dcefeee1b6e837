// The choices that a request has where markers decide what is cached.
import type { Service } from '.';

export interface MarkerOffer {
  /** Lifetimes in seconds. */
  usual: number;
  long?: number;
  /** The route has the long lifetime, but not for this model. */
  refusesLong: boolean;
  /** A tool's definition can hold a marker. */
  marksTools: boolean;
}

/**
 * Nothing for a host that caches without markers. A longer lifetime is documented for Claude (on Converse from 4.5), and
 * for GPT on Responses, whose markers go on content parts only. Sources: Anthropic's and OpenAI's pages on prompt
 * caching, and the types of their SDKs and of AWS's.
 */
export function markerOffer({ cacheTerms, facts, format }: Service): MarkerOffer | undefined {
  const { writes, usualLifetime, longestLifetime } = cacheTerms;
  if (writes === 'everywhere' || usualLifetime === undefined) return undefined;
  const hasLong = facts.family === 'claude' || (facts.family === 'gpt' && format === 'responses');
  return {
    usual: usualLifetime,
    long: hasLong ? longestLifetime : undefined,
    refusesLong: format === 'converse' && !facts.markerLifetimes,
    marksTools: facts.family === 'claude',
  };
}
