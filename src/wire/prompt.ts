// What a format's reader hands to the analysis. Provider differences travel in here as data.
import type { Service } from '../providers';
import type { CacheTerms } from '../providers/cache-terms';
import type { Block } from './block';
import type { Body } from './body';
import type { Section } from './section';

export type SectionName = 'tools' | 'system' | 'history';

/** A field outside the blocks that the provider keys its cache on. */
export interface Setting {
  /** A JSON Pointer into the body; empty for a header. */
  pointer: string;
  name: string;
  /** Canonical JSON. A field that is unset or has its default value makes no setting. */
  value: string;
  /** The first section that a change loses. */
  loses: SectionName;
  /** Whether the provider documents the effect. */
  certain: boolean;
  /** The value may be this model's default, and so equal to leaving it out. */
  mayBeDefault?: boolean;
  /** Its absence says nothing, so it is compared only where both requests do. */
  optional?: boolean;
}

/** The host's terms, with what the format and the request itself add to them. */
export interface CacheRules extends CacheTerms {
  order: readonly SectionName[];
  /** A marker for the whole request, which the provider puts on the last block. */
  automaticMarker?: { ttl?: string };
  /** The request turns writes off, or lacks the key that turns the host's cache on. */
  off?: 'writes' | 'unkeyed';
  /** Two messages render differently from one message with both contents. */
  messageEndsCount: boolean;
}

export type Head = Record<'tools' | 'system', Section>;

/** Whether the model reads the same tools and system text in both. */
export function sameHead(a: Head, b: Head): boolean {
  return a.tools.key === b.tools.key && a.system.key === b.system.key;
}

/** The request holds only what is new; the server holds the rest. */
export interface HeldHistory {
  previousResponse?: string;
  conversation?: string;
  /** The tools and system text that the model gets, given those of the request that this one continues. */
  head(own: Head, earlier: Head): Head;
}

/** Where a request went. */
export interface Destination extends Service {
  url?: string;
  /** Each host and model has a cache of its own. So has each region and resource, which the host's name shows. */
  cacheName: string;
}

/** All of a prompt but its history. */
export interface PromptFrame extends Destination, Head {
  /** Absent if the recording does not show them. */
  betas?: string[];
  /** The `anthropic-version` header. */
  apiVersion?: string;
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

export interface Prompt extends PromptFrame {
  history: Section;
  /** An earlier prompt that differs from this one in its history alone. */
  sameFrameAs?: Prompt;
}

/** Empty if only the URL names the model. */
export function modelPointerOf({ body, model }: Prompt): string {
  return body.fields.model === model ? '/model' : '';
}

export interface Usage {
  /** The whole prompt, cached part included. */
  input_tokens: number;
  cached_tokens?: number;
  /** The part that was written to the cache, where the host reports it. */
  written_tokens?: number;
}

/** What a recorded response tells us. */
export interface Answer {
  id?: string;
  usage?: Usage;
  /** The model's turn, read only where the server holds it for later requests. */
  blocks: Block[];
  /** The request was refused or failed, so it cached nothing. `invalid`: the provider blamed the request itself. */
  failure?: { invalid: boolean; message?: string };
  /** A real server took the request, and not a script or a stub. */
  accepted: boolean;
  /** Of the written tokens, those for the longer lifetime that the host offers. */
  longWrittenTokens?: number;
  /** The provider's own diagnosis of a miss, such as `tools_changed`. */
  missReason?: string;
  /** The provider that a router sent the request to. */
  upstream?: string;
  /** An edit that the server made to the history, such as `clear_tool_uses_20250919`. */
  serverEdit?: string;
}
