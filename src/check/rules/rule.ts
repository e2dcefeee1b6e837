import type { Price } from '../../providers/prices';
import type { RuleId } from '../../scenario/rule-ids';
import type { Scenario } from '../../scenario/scenario';
import type { Charge } from '../cache/bill';
import type { CacheUse } from '../cache/cache';
import type { TokenCounts } from '../cache/tokens';
import type { Comparison } from '../compare/compare';
import type { Link } from '../link/reasons';
import type { RequestRow } from '../report';
import type { CheckedRequest } from '../request';
import type { ToolView } from '../tools/tool-tracker';
import type { Draft } from './finding';

export interface RequestContext {
  request: CheckedRequest;
  /** Absent for the first request of a conversation. */
  pair?: Link & Comparison;
  /** For a request that opens a conversation: an unexpired one whose start it should be able to read. */
  peer?: CheckedRequest;
  /** The peer is the request that this one forks, under a label of its own. */
  isLabelledFork: boolean;
  tokens: TokenCounts;
  /** What the cache would do, and what the request is billed for: the provider's figures, where there are any. */
  use: CacheUse;
  charge: Charge;
  /** The charge without the loss that a finding accounts for. Set once that finding is made. */
  mended?: Charge;
  price: Price | undefined;
  row: RequestRow;
  opensConversation: boolean;
  view: ToolView;
  /** History blocks before this index were judged with an earlier request. */
  firstNew: number;
  /** How many history blocks are the whole history of the request before, unchanged. Zero if it was changed. */
  repeated: number;
  /** The tools on offer, or the capabilities loaded, differ from those of the request before. */
  offerChanged: boolean;
  scenario?: Scenario;
  /** `--bytes`: differences that providers ignore count too. */
  exactBytes: boolean;
  /** The requests come from an agent that `run` started. */
  live: boolean;
  headers?: Record<string, string>;
  userAgent?: string;
  isAllowed(rule: RuleId, cause: string): boolean;
  /** True only the first time that a conversation shows this fault, so that one carried along is reported once. */
  isNew(identity: string): boolean;
}

/** A rule can report only the causes that it explains. */
export interface Rule<Cause extends string = string> {
  summary: string;
  /** Paragraphs for `wirecheck explain`. */
  explanation: string[];
  causes?: Record<Cause, string>;
  /** Rules about a whole run or report have a function of their own instead. */
  judge?(context: RequestContext): Draft<Cause>[];
}
