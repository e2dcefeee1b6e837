// What `diff` returns.
import type { Bill } from '../check/cache/bill';
import type { Unreadable } from '../check/report';
import type { Finding } from '../check/rules/finding';
import type { Place } from '../support/input-error';

export const CHANGE_KINDS = [
  'run-added',
  'run-removed',
  'search-mode',
  'request-count',
  'model',
  'url',
  'betas',
  'setting',
  'cache-markers',
  'tool-added',
  'tool-removed',
  'tool-changed',
  'tools-reordered',
  'key-order',
  'first-appearance',
  'system-changed',
  'message-added',
  'message-removed',
  'message-changed',
  'messages-reordered',
  'bytes',
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** A run of words that both sides have, or that only one has. */
export interface WordChange {
  change: 'same' | 'removed' | 'added';
  text: string;
}

/** Which run of the "after" side something is about; of the "before" side, if only that one has it. */
export interface RunName {
  source: string;
  target: string | null;
}

export interface Change extends RunName {
  kind: ChangeKind;
  /** Where it first shows, on the "after" side. Null for a change to a whole run. */
  request: number | null;
  step?: number;
  pointer: string;
  /** As in a finding: names, and never prompt text. That goes in `before`, `after` and `words`. */
  message: string;
  before?: string;
  after?: string;
  words?: WordChange[];
  location?: Place;
}

export type RunFinding = Finding & RunName;

/** A unified diff of two requests, by their numbers. It leaves out what an earlier one showed. */
export interface BodyDiff {
  before: number;
  after: number;
  lines: string[];
}

export interface ComparedRun extends RunName {
  requests: number;
  /** How many conversations `bill` is for. Of joined files, each has those that began in it. */
  conversations?: number;
  /** For files that were judged as one stream: the first of them. */
  stream?: string;
  bill?: Bill;
}

export interface ComparedRuns {
  before: ComparedRun | null;
  after: ComparedRun | null;
  /** With `--bodies`. */
  bodies?: BodyDiff[];
}

export interface DiffReport {
  version: 1;
  ok: boolean;
  compared: ComparedRuns[];
  changes: Change[];
  introduced: RunFinding[];
  resolved: RunFinding[];
  unreadable: Unreadable[];
  /** Scenarios of "after" that have no targets, and so no requests to compare. */
  skipped_files?: number;
  /** With `--base`: imports that git does not track. Both sides read them from the disk, so no edit shows. */
  untracked_files?: string[];
}
