// What a format's reader hands to the analysis. Provider differences travel in here as data.
import type { Block } from './block';
import type { Body } from './body';
import type { Section } from './section';

export type FormatName = 'responses' | 'chat' | 'anthropic' | 'gemini' | 'converse';
export type SectionName = 'tools' | 'system' | 'history';

/** A field outside the blocks that the provider keys its cache on. */
export interface Setting {
  /** A JSON Pointer into the body; empty for a header. */
  pointer: string;
  name: string;
  /** Canonical JSON. Absent if the field is unset or has its default value. */
  value?: string;
  /** The first section that a change loses. */
  loses: SectionName;
  /** Whether the provider documents the effect. */
  certain: boolean;
  /** The value may be this model's default, and so equal to leaving it out. */
  mayBeDefault?: boolean;
  /** Recordings do not always show it, so it is compared only where both requests do. */
  optional?: boolean;
}

export interface CacheRules {
  order: readonly SectionName[];
  /** Nothing is cached beyond the last marker. */
  markersOnly: boolean;
  /** A marker for the whole request, which the provider puts on the last block. */
  automaticMarker?: { ttl?: string };
  /** How many positions back from a marker the provider looks for an entry. */
  lookback?: number;
  /** Seconds that an entry lasts, where no marker says otherwise. */
  lifetime?: number;
  minimumTokens?: number;
  bytesPerToken: number;
  /** Two messages render differently from one message with both contents. */
  messageEndsCount: boolean;
  /** The provider drops earlier thinking once a new user turn starts. */
  stripsThinking?: boolean;
  /** The first image anywhere, or the removal of the last, loses the whole history. */
  keyedOnImages?: boolean;
}

export type Head = Record<'tools' | 'system', Section>;

/** The request holds only what is new; the server holds the rest. */
export interface HeldHistory {
  previousResponse?: string;
  conversation?: string;
  /** The tools and system text that the model gets, given those of the request that this one continues. */
  head(own: Head, earlier: Head): Head;
}

export interface Prompt extends Record<SectionName, Section> {
  format: FormatName;
  /** As in a target's `provider:model`. */
  provider: string;
  model: string;
  /** Empty if the model is named in the URL. */
  modelPointer: string;
  /** The request went to the vendor whose rules we know, not to a compatible service. */
  firstParty: boolean;
  url?: string;
  /** Absent if the recording does not show them. */
  betas?: string[];
  body: Body;
  settings: Setting[];
  cache: CacheRules;
  held?: HeldHistory;
  /** A later request can name this one's response. */
  storesAnswer?: boolean;
  /** The only tools that this request lets the model call. */
  allowedTools?: string[];
  /** The model can read the names of deferred tools. */
  showsDeferredNames?: boolean;
}

export interface Usage {
  /** The whole prompt, cached part included. */
  input_tokens: number;
  cached_tokens?: number;
}

/** What a recorded response tells us. */
export interface Answer {
  id?: string;
  usage?: Usage;
  /** The model's turn, read only where the server holds it for later requests. */
  blocks: Block[];
}

/** A reason for the provider to answer 400. */
export interface Problem {
  cause: string;
  pointer: string;
  message: string;
  fix: string;
  certain: boolean;
  /** Equal in later requests that merely carry the problem along. */
  identity: string;
}
