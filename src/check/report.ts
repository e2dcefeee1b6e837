// The report as data. docs/reports.md describes it, and every reporter is a function of it.

import type { RuleId } from '../scenario/rule-ids';
import type { Place } from '../support/input-error';
import type { Usage } from '../wire/prompt';
import type { SearchMode } from '../wire/search-mode';
import type { Bill } from './cache/bill';
import type { PrefixVerdict } from './compare/compare';
import type { Ignored } from './compare/ignored';
import type { LinkReason } from './link/reasons';
import type { Finding, Severity } from './rules/finding';
import type { Appearance, ToolHistory } from './tools/timeline';

export interface RequestRow {
  request: number;
  step: number | null;
  against: number | null;
  /** The file of `against`, if it is another. */
  against_source?: string;
  /** Why the two were compared. */
  link?: LinkReason;
  prefix: PrefixVerdict;
  ignored: Ignored[];
  /** The size of the body, the part of it that the cache can serve, and the part that a break lost. */
  bytes: number;
  reused_bytes: number;
  lost_bytes: number;
  /** `provider:model`, as read from the wire. */
  model: string;
  /** Predicted from bodies alone. `input` is the whole prompt, as the provider counts it. */
  tokens?: { input: number; read: number; written: number };
  /** The tokens that a finding accounts for, and what they cost. */
  avoidable?: { tokens: number; usd?: number; rule: RuleId; cause?: string };
  /** Milliseconds since the epoch. */
  time?: number;
  /** The number of its agent. */
  agent?: number;
  /** The recording's label for its conversation, and under `run` the script that answered it. */
  conversation?: string;
  script?: string;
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

/** The requests that have most of their tools and system text in common. */
export interface AgentRow {
  /** From 1. Files that were joined number their agents alike. */
  agent: number;
  /** `provider:model`, and the names of the first few tools. */
  model: string;
  tools: string[];
  requests: number;
  conversations: number;
  bill: Bill;
}

/** What a run could not judge in full. */
export interface Coverage {
  /** First requests that were compared with another for a shared start. */
  shared_starts: number;
  /** Requests with a model turn that go on from none in the log. */
  unlinked: number;
  /** A host that often misses a valid prefix served some, so predicted reads are upper bounds. */
  reads_at_most: boolean;
}

export interface Run {
  source: string;
  /** The scenario that a recording's entries say they came from. */
  origin?: string;
  /** For files that were judged as one stream: the first of them. */
  stream?: string;
  target: string | null;
  search: SearchMode;
  /** Where in its records a log holds the requests, as JSON pointers. */
  found_at?: string[];
  requests: RequestRow[];
  /** Lines that hold no request, and requests that generate nothing or are not for an LLM. */
  skipped: number;
  tools: ToolRow[];
  findings: Finding[];
  bill?: Bill;
  /** Where `run` started the command again: the first start alone, which found the cache cold. */
  first_start?: { conversations: number; bill?: Bill };
  agents?: AgentRow[];
  coverage?: Coverage;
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
