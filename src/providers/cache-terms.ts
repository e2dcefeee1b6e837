/** How a host caches one model's prompts. */
export interface CacheTerms {
  /**
   * Where an entry is left for later requests to read.
   * - `everywhere`: any start of the prompt can be read again.
   * - `at-markers`: only where the request puts a marker.
   * - `at-message-ends`: at markers, and at the end of the newest message.
   */
  writes: 'everywhere' | 'at-markers' | 'at-message-ends';
  /** How many positions back from a marker the host looks for an entry. */
  lookback?: number;
  /** A shorter prefix is not cached. */
  minimumTokens?: number;
  /** Reads are rounded down to a multiple of this many tokens. */
  step?: number;
  /** Seconds that an unused entry lasts, where the request does not say. Absent if the host promises none. */
  lifetime?: number;
  /** The host's default lifetime and the longest that a request can ask for, where a longer one costs more. */
  usualLifetime?: number;
  longestLifetime?: number;
  /** Some of its models cache only at markers, and a marker is harmless on the others. */
  mayNeedMarkers?: boolean;
  /** Public recordings show valid prefixes that got no read, so a prediction is an upper bound. */
  oftenMisses?: boolean;
  /** Earlier thinking is dropped once a new user turn starts. */
  stripsThinking?: boolean;
  /** The first image anywhere, or the removal of the last, loses the whole history. */
  keyedOnImages?: boolean;
}

/** Source: Anthropic's page on prompt caching (2026-08-22). Bedrock and Qwen document the same for their markers. */
export const MARKER_TERMS: CacheTerms = {
  writes: 'at-markers',
  lookback: 20,
  lifetime: 300,
  usualLifetime: 300,
  longestLifetime: 3600,
  minimumTokens: 1024,
};
