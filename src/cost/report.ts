// What `cost` answers, as data. docs/cost.md describes it.
import type { Bill } from '../check/cache/bill';
import type { Unreadable } from '../check/report';

export const LAYOUT_NAMES = [
  'as-written',
  'eager',
  'searchable',
  'no-cache',
  'findings-fixed',
  'best-markers',
] as const;
export type LayoutName = (typeof LAYOUT_NAMES)[number];

export const MARKER_PLACES = ['shared-start', 'system', 'previous-request', 'newest-message'] as const;

export interface LayoutMarker {
  place: (typeof MARKER_PLACES)[number];
  /** The block that takes it, for the places that do not move. */
  pointer?: string;
  lifetime_seconds: number;
}

export interface LayoutProblem {
  kind: 'refused' | 'may-be-refused' | 'leaks';
  cause: string;
  message: string;
}

export interface Layout {
  /** The scenario or recording. For joined logs, the first of them. */
  source: string;
  /** A scenario's target, or the `provider:model` of a recorded agent. */
  target: string;
  /** For a recording: the agent's number, as `check` gives it, its `provider:model` and its first few tools. */
  agent?: number;
  model?: string;
  tools?: string[];
  layout: LayoutName;
  /** Round trips. */
  requests: number;
  bill: Bill;
  /** For a scenario: the dollars if the first request finds its tools and system text cached. */
  warm_usd?: number;
  /** The marker that those must end in for that, if the simulated requests lack it. */
  warm_needs?: string;
  /** For `best-markers`: the longest lifetime that it asks for, and the markers in cache order. */
  lifetime_seconds?: number;
  markers?: LayoutMarker[];
  /** How to get it. Absent if the requests are like this already. */
  change?: string;
  /** For `findings-fixed`: no lifetime outlasts the pauses, and requests that would keep entries alive are not priced. */
  at_best?: boolean;
  problems: LayoutProblem[];
  /** True for one layout of each target or agent, unless there is no price or each has a problem. */
  recommended: boolean;
}

export interface CostReport {
  version: 1;
  /** False only if something could not be read. */
  ok: boolean;
  layouts: Layout[];
  /** What was left out or assumed. */
  notes: string[];
  unreadable: Unreadable[];
  skipped_files: number;
}
