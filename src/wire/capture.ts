import type { Json } from '../json/value';
import type { Body } from './body';
import type { Usage } from './prompt';

/** Why a scripted request starts the cache afresh on purpose. */
export type Restart = 'switch' | 'compact' | 'handoff';

/** What a log did not keep of a request. The rule `partial-recording` explains each. */
export type Loss =
  | 'request-missing'
  | 'several-requests'
  | 'refused-request'
  | 'system-missing'
  | 'tools-missing'
  | 'text-cut'
  | 'wire-format'
  | 'host'
  | 'markers'
  | 'keys-sorted'
  | 'keys-unordered'
  | 'time';

/** One request as it went over the wire, with what its recorder knew about it. */
export interface Capture {
  /** From a streaming reader this is a view that the next entry overwrites. */
  body: Buffer;
  /** The body already cut into pieces, where the reader had to walk it anyway. */
  pieces?: Body;
  url?: string;
  method?: string;
  /** Lower-case names; only those that `safeHeaders` keeps. */
  headers?: Record<string, string>;
  /** Milliseconds since the epoch. */
  time?: number;
  /** A JSON value, or the raw bytes of a body or stream. A function, where getting them takes work. */
  response?: Json | (() => Buffer | undefined);
  /** Token counts that a log keeps beside the request. The response's own come first. */
  usage?: Usage;
  /** The HTTP status of the response. */
  status?: number;
  /** Requests with a `step` and the same label follow one another, whatever they hold. */
  conversation?: string;
  /** Under `run`: the entry of `scripts` that answered, if not the main agent's steps. */
  script?: string;
  /** The scenario and target that the request was made for. */
  source?: string;
  target?: string;
  /** The last scenario step played before the request. */
  step?: number;
  restart?: Restart;
  /** The line of its file on which the entry starts. */
  line?: number;
  /** Where in its record the request was, as a JSON pointer. Absent in the layouts that `--emit` and HAR use. */
  foundAt?: string;
  losses?: Loss[];
  /** For an entry with no body: what to tell the user if the file has no request at all. */
  whyUnread?: string;
}
