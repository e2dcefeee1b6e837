// The JSON report's schema. Only the build reads this file, and it stops compiling if the report's types change.

import * as z from 'zod/mini';
import type { Bill } from '../check/cache/bill';
import { CULPRITS } from '../check/compare/culprits';
import { LINK_REASONS, type LinkReason } from '../check/link/reasons';
import type { AgentRow, Coverage, Report, RequestRow, Run, ToolRow, Unreadable } from '../check/report';
import type { Cost, Finding } from '../check/rules/finding';
import type { Appearance } from '../check/tools/timeline';
import {
  type CostReport,
  LAYOUT_NAMES,
  type Layout,
  type LayoutMarker,
  type LayoutProblem,
  MARKER_PLACES,
} from '../cost/report';
import {
  type BodyDiff,
  CHANGE_KINDS,
  type Change,
  type ComparedRun,
  type ComparedRuns,
  type DiffReport,
  type RunFinding,
  type WordChange,
} from '../diff/report';
import { RULE_IDS } from '../scenario/rule-ids';
import type { Place } from '../support/input-error';
import { CHANNELS } from '../wire/block';
import type { Usage } from '../wire/prompt';

type Same<A, B> = [A, B] extends [B, A] ? true : false;
type Shape = Record<string, z.ZodMiniType>;
type Described<S extends Shape> = z.infer<z.ZodMiniObject<S>>;

/** Takes a shape only if it describes exactly `T`. Keys are compared too, since a missing optional one is assignable. */
function objectOf<T>(id: string) {
  return <S extends Shape>(
    shape: S & (Same<[Described<S>, keyof S], [T, keyof T]> extends true ? unknown : never),
  ): z.ZodMiniObject<S> => {
    const schema = z.object<S>(shape);
    z.globalRegistry.add(schema, { id });
    return schema;
  };
}

const count = z.int().check(z.minimum(0));
const position = z.int().check(z.minimum(1));
const dollars = z.number().check(z.minimum(0));
const text = z.string();
const optionalText = z.optional(text);
const placeFields = { file: text, line: z.optional(position), column: z.optional(position) };
const runName = { source: text, target: z.nullable(text) };

const place = objectOf<Place>('place')(placeFields);
const unreadable = z.array(objectOf<Unreadable>('unreadable')({ ...placeFields, message: text }));

const difference = {
  request: z.nullable(position),
  step: z.optional(count),
  pointer: text,
  message: text,
  before: optionalText,
  after: optionalText,
  location: z.optional(place),
};

const findingFields = {
  rule: z.enum(RULE_IDS),
  cause: optionalText,
  severity: z.enum(['error', 'warning', 'info']),
  subject: optionalText,
  count: z.optional(position),
  ...difference,
  against: z.optional(position),
  against_source: optionalText,
  conversations: z.optional(count),
  agent: z.optional(position),
  conversation: optionalText,
  step_label: optionalText,
  culprit: z.optional(z.enum(CULPRITS)),
  fix: optionalText,
  allowed: optionalText,
  lost: z.optional(objectOf<NonNullable<Finding['lost']>>('lost')({ tokens: count, share: z.number() })),
  cost: z.optional(
    objectOf<Cost>('cost')({
      usd: z.optional(dollars),
      usd_per_1000_conversations: z.number().check(z.minimum(0)),
      source: z.enum(['scenario', 'catalogue']),
      priced_as: text,
    }),
  ),
};

const request = objectOf<RequestRow>('request')({
  request: position,
  step: z.nullable(count),
  against: z.nullable(position),
  against_source: optionalText,
  link: z.optional(z.enum(Object.keys(LINK_REASONS) as LinkReason[])),
  prefix: z.enum(['first', 'identical', 'extends', 'continues', 'forks', 'breaks']),
  ignored: z.array(
    z.enum([
      'cache-marker',
      'text-shorthand',
      'json-spelling',
      'key-order',
      'unrendered-fields',
      'message-grouping',
      'item-reference',
      'deferred-tools',
      'billing-block',
      'throwaway-tail',
    ]),
  ),
  bytes: count,
  reused_bytes: count,
  lost_bytes: count,
  model: text,
  tokens: z.optional(
    objectOf<NonNullable<RequestRow['tokens']>>('tokens')({ input: count, read: count, written: count }),
  ),
  avoidable: z.optional(
    objectOf<NonNullable<RequestRow['avoidable']>>('avoidable')({
      tokens: count,
      usd: z.optional(dollars),
      rule: z.enum(RULE_IDS),
      cause: optionalText,
    }),
  ),
  time: z.optional(z.number()),
  agent: z.optional(position),
  conversation: optionalText,
  script: optionalText,
  usage: z.optional(
    objectOf<Usage>('usage')({
      input_tokens: z.number(),
      cached_tokens: z.optional(z.number()),
      written_tokens: z.optional(z.number()),
    }),
  ),
  line: z.optional(position),
});

const appearance = objectOf<Appearance>('appearance')({
  request: position,
  step: z.nullable(count),
  pointer: text,
  channel: z.enum(CHANNELS),
});

const stateChange = objectOf<ToolRow['states'][number]>('state_change')({
  request: position,
  state: z.enum(['absent', 'deferred', 'held-back', 'callable']),
});

const tool = objectOf<ToolRow>('tool')({
  name: text,
  capability: z.nullable(text),
  declared: z.nullable(appearance),
  available: z.nullable(appearance),
  states: z.array(stateChange),
});

const bill = objectOf<Bill>('bill')({
  input: z.number(),
  read: z.number(),
  written: z.number(),
  usd: z.nullable(dollars),
  avoidable_usd: z.nullable(dollars),
  basis: z.enum(['reported', 'predicted', 'mixed']),
});

const agent = objectOf<AgentRow>('agent')({
  agent: position,
  model: text,
  tools: z.array(text),
  requests: count,
  conversations: count,
  bill,
});

const run = objectOf<Run>('run')({
  ...runName,
  origin: optionalText,
  stream: optionalText,
  search: z.enum(['none', 'local', 'client', 'server']),
  found_at: z.optional(z.array(text)),
  requests: z.array(request),
  skipped: count,
  tools: z.array(tool),
  findings: z.array(objectOf<Finding>('finding')(findingFields)),
  bill: z.optional(bill),
  first_start: z.optional(
    objectOf<NonNullable<Run['first_start']>>('first_start')({ conversations: count, bill: z.optional(bill) }),
  ),
  agents: z.optional(z.array(agent)),
  coverage: z.optional(
    objectOf<Coverage>('coverage')({ shared_starts: count, unlinked: count, reads_at_most: z.boolean() }),
  ),
});

const change = objectOf<Change>('change')({
  ...runName,
  kind: z.enum(CHANGE_KINDS),
  ...difference,
  words: z.optional(z.array(objectOf<WordChange>('words')({ change: z.enum(['same', 'removed', 'added']), text }))),
});

const side = z.nullable(
  objectOf<ComparedRun>('side')({
    ...runName,
    requests: count,
    conversations: z.optional(count),
    stream: z.optional(text),
    bill: z.optional(bill),
  }),
);
const bodyDiff = objectOf<BodyDiff>('body_diff')({ before: position, after: position, lines: z.array(text) });
const runFindings = z.array(objectOf<RunFinding>('run_finding')({ ...runName, ...findingFields }));
const verdict = { version: z.literal(1), ok: z.boolean(), unreadable };

const layout = objectOf<Layout>('layout')({
  source: text,
  target: text,
  agent: z.optional(position),
  model: optionalText,
  tools: z.optional(z.array(text)),
  layout: z.enum(LAYOUT_NAMES),
  requests: count,
  bill,
  warm_usd: z.optional(dollars),
  warm_needs: optionalText,
  lifetime_seconds: z.optional(position),
  markers: z.optional(
    z.array(
      objectOf<LayoutMarker>('layout_marker')({
        place: z.enum(MARKER_PLACES),
        pointer: optionalText,
        lifetime_seconds: position,
      }),
    ),
  ),
  change: optionalText,
  at_best: z.optional(z.boolean()),
  problems: z.array(
    objectOf<LayoutProblem>('layout_problem')({
      kind: z.enum(['refused', 'may-be-refused', 'leaks']),
      cause: text,
      message: text,
    }),
  ),
  recommended: z.boolean(),
});

export const reportSchema: z.ZodMiniType<Report | DiffReport | CostReport> = z.union([
  objectOf<Report>('check_report')({ ...verdict, runs: z.array(run), skipped_files: count }),
  objectOf<DiffReport>('diff_report')({
    ...verdict,
    compared: z.array(
      objectOf<ComparedRuns>('compared')({ before: side, after: side, bodies: z.optional(z.array(bodyDiff)) }),
    ),
    changes: z.array(change),
    introduced: runFindings,
    resolved: runFindings,
    skipped_files: z.optional(count),
    untracked_files: z.optional(z.array(text)),
  }),
  objectOf<CostReport>('cost_report')({
    ...verdict,
    layouts: z.array(layout),
    notes: z.array(text),
    skipped_files: count,
  }),
]);
