// The report as data. docs/reports.md describes it, and every reporter is a function of it.

import type { Place } from '../support/input-error';
import type { Usage } from '../wire/prompt';
import type { SearchMode } from '../wire/search-mode';
import type { PrefixVerdict } from './compare/compare';
import type { Ignored } from './compare/ignored';
import type { Finding, Severity } from './rules/finding';
import type { Appearance, ToolHistory } from './tools/timeline';

export interface RequestRow {
  request: number;
  step: number | null;
  against: number | null;
  prefix: PrefixVerdict;
  ignored: Ignored[];
  /** The size of the body, the part of it that the cache can serve, and the part that a break lost. */
  bytes: number;
  reused_bytes: number;
  lost_bytes: number;
  /** `provider:model`, as read from the wire. */
  model: string;
  /** What the provider reported, where the response was recorded. */
  usage?: Usage;
  line?: number;
}

export interface ToolRow {
  name: string;
  capability: string | null;
  declared: Appearance | null;
  available: Appearance | null;
  states: ToolHistory['states'];
}

export interface Run {
  source: string;
  /** The scenario that a recording's entries say they came from. */
  origin?: string;
  target: string | null;
  search: SearchMode;
  requests: RequestRow[];
  /** Entries that generate nothing, or that are not for an LLM. */
  skipped: number;
  tools: ToolRow[];
  findings: Finding[];
}

/** An entry or a file that could not be read. The rest is still checked, and the exit code is 2. */
export interface Unreadable extends Place {
  message: string;
}

export interface Report {
  version: 1;
  ok: boolean;
  runs: Run[];
  unreadable: Unreadable[];
  /** Files in a folder that are not recordings. */
  skipped_files: number;
}

export type FailOn = 'error' | 'warning';

export function fails(severity: Severity, failOn: FailOn = 'error'): boolean {
  return severity === 'error' || severity === failOn;
}

/** What a scenario's `targets` globs are matched against. */
export function labelOf({ target, requests }: Pick<Run, 'target' | 'requests'>): string {
  return target ?? requests[0]?.model ?? '';
}

export function pairsIn({ requests }: Run): number {
  return requests.filter(({ against }) => against !== null).length;
}
