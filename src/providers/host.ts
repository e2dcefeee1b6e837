// A host is who serves a request, and a format is the shape of its body. This is what a row of `HOSTS` holds.
import type { JsonObject } from '../json/value';
import type { CacheTerms } from './cache-terms';
import type { FormatName } from './format-names';
import type { FamilyName } from './models/facts';

/** A value that sends requests to the same cache. */
export interface CacheKey {
  in: 'body' | 'header';
  name: string;
  /**
   * - `required`: nothing is cached without it.
   * - `advised`: without it, a request may reach a server that lacks the entry.
   * - `optional`: the host routes by the start of the prompt anyway. `simulate` sends none.
   */
  need: 'required' | 'advised' | 'optional';
}

export const PROMPT_CACHE_KEY: CacheKey = { in: 'body', name: 'prompt_cache_key', need: 'optional' };

/** One format on one host. */
export interface Route {
  /** The URL up to the format's own path, as a client library takes it. */
  baseUrl: string;
  /** The name before the colon in a target, if it is not the host's own. */
  provider?: string;
  /** The family that the route is meant for. Other models get the safest profile there. */
  family?: FamilyName;
  /** The format's 400 rules are known to hold: for every model, or only for the route's family. */
  vendorRules?: 'always' | 'for-family';
  /** Whether a tool can be added in the history. By default it cannot. `by-reference`: never by its definition. */
  addsTools?: 'always' | 'per-model' | 'by-reference';
  /** Where a model that caches at markers gets them: once in the body, or on the last part of a message. */
  markers?: 'top-level' | 'in-content';
  cacheKey?: CacheKey;
  /** Passes tool search and deferral on, to the models that have them. */
  toolSearch?: boolean;
  /** The entries of the tools that the host runs itself, by the name that a scenario gives them. */
  nativeTools?: Record<string, JsonObject>;
  /** Claude's body names the API version here, and the URL names the model. */
  versionInBody?: string;
  /** The most function tools in one request. */
  mostTools?: number;
  /** The call ids that it takes, and the same in words. */
  callIds?: { pattern: RegExp; rule: string };
  /** Where the profile comes from, if not from the host's source. */
  source?: string;
}

/** Ways in which a host differs from the general rules of its formats. */
export interface Quirks {
  /** Answers to other vendors' model names with models of this family. */
  onlyFamily?: FamilyName;
  /** Strips Claude Code's billing line from the system text. */
  stripsBillingLine?: boolean;
  /** Refuses a call without its result. Local servers and small hosts render one without complaint. */
  demandsPairing?: boolean;
  /** Holds strict schemas to OpenAI's rules, whatever the model is called. */
  strictSchemas?: boolean;
  /** Returns `reasoning_content` on Chat Completions. `required`: a tool-calling turn must bring it back. */
  reasoningContent?: 'replayed' | 'required';
  /** Takes a system message after the start of a Chat Completions history. Many chat templates refuse one. */
  laterSystemMessages?: boolean;
  /** Refuses a user message directly after a Chat Completions result: mistralai/mistral-common#169. */
  refusesUserAfterResult?: boolean;
  /** Refuses an assistant message with no text and no calls. Source: refusals quoted in public issues. */
  refusesEmptyTurns?: boolean;
  /** Refuses the `developer` role on Chat Completions: github.com/theopenco/llmgateway/pull/3462. */
  refusesDeveloperRole?: boolean;
  /** Refuses a tool's schema that is not of type object: github.com/farion1231/cc-switch/issues/5490. */
  demandsObjectSchemas?: boolean;
  /** Takes a file in a Chat Completions result. */
  filesInResults?: boolean;
  /** Takes a PDF as a `document_url` part, where others take a `file`. */
  documentUrls?: boolean;
  /** Takes a Chat Completions message that carries `tools`. */
  messageTools?: boolean;
  /** Demands Gemini's thought signatures on Chat Completions too: discuss.ai.google.dev/t/109823. */
  signsChatCalls?: boolean;
  /** Its guide allows tool names of 64 characters at most, with no colon. */
  shortToolNames?: boolean;
  /** Gemini's `parameters` may hold `additionalProperties` and references: Vertex AI's reference for `Schema`. */
  widerSchemas?: boolean;
  /** Refuses Anthropic's `tool_reference` blocks: github.com/farion1231/cc-switch/issues/2941. */
  refusesToolReferences?: boolean;
  /** Refuses a forced tool while the model thinks. Source: recorded refusals in public test suites. */
  refusesForcedToolWhileThinking?: boolean;
  /** On Responses, refuses a message between a turn's calls and their outputs. The source is the same. */
  outputsFollowCalls?: boolean;
  /** Refuses a last message from the assistant unless it has `prefix`: the request validator of mistral-common. */
  marksPrefill?: boolean;
}

/** What client libraries read from the environment. */
export interface Variables {
  /** Each base URL, with the path that clients expect in it. */
  baseUrls: Record<string, string>;
  keys: string[];
  /** Most agents use such a host, so `run` gives it a dummy key unasked. */
  common?: boolean;
  /** A user who has set a variable of such a name means to use this host. */
  askedForBy?: RegExp;
  /** Programs choose this host when they find its base URL set. */
  chosenByBaseUrl?: boolean;
  /** The address depends on the account or the region, so `record` cannot know it unless the user sets it. */
  addressVaries?: boolean;
  /** Its client prefers this other host's base URL variable to its own, and sends its own key there. */
  prefersBaseUrlOf?: string;
  /** A request is signed for the host's own address, so it cannot be forwarded. */
  signsRequests?: boolean;
  /** What else a client needs before it sends anything, with a value that will do. */
  required?: Record<string, string>;
}

export interface Host {
  name: string;
  /** Matches the host name of a URL. */
  address?: RegExp;
  /** Marks of a request that was logged without its address: a model family, a style of model id, or a format. */
  homeFor?: { family?: FamilyName; ids?: RegExp; format?: FormatName };
  /** A target that names no format gets the first. */
  routes: Partial<Record<FormatName, Route>>;
  /** Such a target gets the route for its model's family instead, if there is one. */
  formatFollowsModel?: boolean;
  /** Terms for any model, which a model's own override, and then terms for one family. */
  cache?: Partial<Record<'any' | FamilyName, Partial<CacheTerms>>>;
  /** The provider's id in @pydantic/genai-prices. */
  prices?: string;
  variables: Variables;
  /** The ends of paths that show by themselves that a request was meant for this host, and the URL before them. */
  ownPaths?: { end: RegExp; base: string };
  quirks: Quirks;
  source: string;
}
