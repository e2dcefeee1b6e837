// What the rest of wirecheck may know about a model. It asks for a fact by name, and never looks at the model's id.
import type { CacheTerms } from '../cache-terms';

export type FamilyName =
  | 'claude'
  | 'gpt'
  | 'gemini'
  | 'kimi'
  | 'deepseek'
  | 'nova'
  | 'inference-profile'
  | 'grok'
  | 'qwen'
  | 'mistral'
  | 'llama';

/** Whether a provider holds a request to a rule. `likely` is second-hand or inferred, so it only ever warns. */
export type Enforced = 'yes' | 'likely' | 'no';

export interface ModelFacts {
  /** Absent for a name of no known family. */
  family?: FamilyName;
  /** What follows the model from host to host. */
  cache: Partial<CacheTerms>;
  /** Where a host, by its name, has other terms for this model. */
  cacheOn?: Record<string, Partial<CacheTerms>>;
  toolSearch: boolean;
  /** Adding a tool in the history: not at all, by reference to a deferred entry, or by definition too. */
  toolChanges: 'none' | 'unconfirmed' | 'reference' | 'definition';
  /** Takes `role: "system"` among Anthropic's messages. `ignored`: answers 200, and never reads the message. */
  systemRole: 'yes' | 'ignored' | 'no';
  /** Thinking blocks are tied to the prefix before them: on every account, or on newer accounts only. */
  thinkingBinding: 'none' | 'newer-accounts' | 'always';
  /** Takes thinking of type `enabled`, with a budget. */
  budgetedThinking: boolean;
  adaptiveThinking: boolean;
  /** Takes a last message that starts the assistant's answer. */
  prefill: boolean;
  forcedToolChoice: boolean;
  /** Anthropic's documented limits on strict schemas are known to hold. */
  strictLimitsKnown: boolean;
  /** Takes a top-level `cache_control` through Bedrock's InvokeModel. */
  topLevelMarkerOnBedrock: boolean;
  /** Takes a `ttl` on a Converse `cachePoint`. */
  markerLifetimes: boolean;
  /** Takes `prompt_cache_retention`. */
  cacheRetention: boolean;
  /** Where it takes a Converse `cachePoint`. */
  cachePoints: 'anywhere' | 'not-in-tools' | 'nowhere';
  /** At its vendor, a tool-calling turn must bring its `reasoning_content` back while the model thinks. */
  demandsReasoning: boolean;
  /** Takes Gemini's `thinkingLevel`. */
  thinkingLevels: boolean;
  /** Returns reasoning items. */
  reasons: boolean;
  /** Thinks unless the request turns that off. */
  thinksByDefault: Enforced;
  /** The effort of a request that states none. Absent where that is not known. */
  defaultEffort?: string;
  /** Efforts that other models of its family take, and it does not. */
  refusedEfforts: string[];
  /** Which turns' reasoning it reads, where a request does not say. */
  reasoningContext?: 'current_turn' | 'all_turns';
  /** What Chat Completions needs of `reasoning_effort` beside function tools. */
  chatTools: 'any-effort' | 'no-effort' | 'likely-no-effort' | 'effort-none' | 'unsupported';
  /** Calls of the current turn must come back with their thought signature. */
  signedCalls: Enforced;
  /** What Converse refuses in the same message as a tool result. */
  refusedBesideResult: 'nothing' | 'attachments' | 'anything';
  /** Refuses a call that has no result, on any host. */
  demandsResults: boolean;
  /** The most tokens of prompt that it takes on any host, with any beta. Absent where that is not known. */
  contextWindow?: number;
  /** The largest limit on output that a request may state. */
  outputLimit?: number;
  /** What it takes of `temperature` and `top_p`: any values, one of the two, any at effort `none`, or only defaults. */
  sampling: 'any' | 'one-of' | 'without-reasoning' | 'defaults';
  /** When its thinking can be turned off. */
  thinkingOff: 'always' | 'up-to-high-effort' | 'never';
  /** Takes function tools beside a JSON response or Google's own tools. */
  mixesTools: boolean;
}

/** A model of no known family is refused nothing, and is offered nothing that it might lack. */
export const UNKNOWN_MODEL: ModelFacts = {
  cache: {},
  toolSearch: false,
  toolChanges: 'none',
  systemRole: 'no',
  thinkingBinding: 'none',
  budgetedThinking: true,
  adaptiveThinking: true,
  prefill: true,
  forcedToolChoice: true,
  strictLimitsKnown: true,
  topLevelMarkerOnBedrock: true,
  markerLifetimes: true,
  cacheRetention: true,
  cachePoints: 'anywhere',
  demandsReasoning: false,
  thinkingLevels: true,
  reasons: true,
  thinksByDefault: 'no',
  refusedEfforts: [],
  chatTools: 'any-effort',
  signedCalls: 'no',
  refusedBesideResult: 'nothing',
  demandsResults: false,
  sampling: 'any',
  thinkingOff: 'always',
  mixesTools: true,
};

/** Facts that hold from a version on, for one line of a family or for all. Later rows override earlier ones. */
export interface ModelRow extends Partial<Omit<ModelFacts, 'family'>> {
  /** Such as `opus`. */
  line?: string;
  /** Such as `4.10`, which is later than `4.9`. */
  since?: string;
  /** For facts of a few models that no version separates from the rest. */
  ids?: RegExp;
}

export interface Family {
  name: FamilyName;
  /** Each may have the groups `line`, `major` and `minor`. An id with no version counts as the oldest. */
  ids: RegExp[];
  source: string;
  rows: ModelRow[];
}
