import type { RuleId } from '../../scenario/rule-ids';
import type { Place } from '../../support/input-error';
import type { Culprit } from '../compare/culprits';

/** error: documented, measured, or a change to what the model reads. warning: likely, or undecidable. info: harmless. */
export type Severity = 'error' | 'warning' | 'info';

/** An estimate of what a fault costs. */
export interface Cost {
  /** In this run, over all the requests that the finding stands for. */
  usd?: number;
  /** For a thousand conversations that have the fault. */
  usd_per_1000_conversations: number;
  source: 'scenario' | 'catalogue';
  /** The catalogue's id for the model, or the key in the scenario's `prices`. */
  priced_as: string;
}

export interface Finding {
  rule: RuleId;
  cause?: string;
  severity: Severity;
  /** What it is about, such as a tool or a setting. With the rule and the cause, it tells one fault from another. */
  subject?: string;
  /** How many requests it stands for. Absent in a report that 0.1.0 stored. */
  count?: number;
  /** Null for a finding about a whole run. */
  request: number | null;
  against?: number;
  /** The file of `against`, if it is another. */
  against_source?: string;
  /** How many conversations it stands for, and the number of their agent. */
  conversations?: number;
  agent?: number;
  /** The label of the conversation that played `step`. */
  conversation?: string;
  step?: number;
  /** The step as people would name it, such as `load refunds`. */
  step_label?: string;
  pointer: string;
  /** Names tools, ids and fields, but never quotes the prompt: that goes in `before` and `after`. */
  message: string;
  before?: string;
  after?: string;
  culprit?: Culprit;
  fix?: string;
  /** The reason that an `allow` gives. */
  allowed?: string;
  /** An estimate of the tokens that are billed in full again: in all, and at first as a share of the earlier request. */
  lost?: { tokens: number; share: number };
  /** Absent where the model's price is unknown. */
  cost?: Cost;
  /** The line of the scenario or recording to look at. */
  location?: Place;
}

/** What a rule says; the checker adds which rule and request it is about. */
export interface Draft<Cause extends string = string>
  extends Omit<Finding, 'rule' | 'cause' | 'request'>,
    Partial<Pick<Finding, 'request'>> {
  cause?: Cause;
  /** Like findings become one, with a count: those of one conversation, or all of one agent. */
  foldsFor?: 'conversation' | 'agent';
  /** Tells apart faults of one conversation that have the same cause and subject. */
  identity?: string;
  /** A warning that is an error once it has happened twice. */
  escalates?: boolean;
  /** To read the lost tokens, the request would have had to write the rest of its prompt. */
  needsWrites?: boolean;
}
