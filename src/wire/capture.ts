import type { Json } from '../json/value';
import type { Body } from './body';

/** Why a scripted request starts the cache afresh on purpose. */
export type Restart = 'switch' | 'compact' | 'handoff';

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
}
