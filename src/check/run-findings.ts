// Turns what the rules say into a run's findings: placed, folded, and with their cost.
import type { RuleId } from '../scenario/rule-ids';
import type { Scenario } from '../scenario/scenario';
import type { AgentLedger } from './agent-ledger';
import { dollarsFor, readingMore, roundedDollars } from './cache/bill';
import { FoldedFinding } from './findings';
import type { Placement } from './link/linker';
import type { RequestRow } from './report';
import type { CheckedRequest, Outcome } from './request';
import type { Draft, Finding } from './rules/finding';
import { asFarAsSupported, isHeldBack } from './rules/partial-recording';
import type { RequestContext } from './rules/rule';
import type { RunTotals } from './run-totals';

const RESTART_REASONS = {
  switch: 'A switch of model starts the cache afresh.',
  compact: 'Compaction replaces the history.',
  handoff: 'Another agent takes over, with its own tools and system text.',
};

function excused(rule: RuleId, draft: Draft, { restart }: CheckedRequest): Draft {
  if (!restart || (rule !== 'prefix-break' && rule !== 'deferred-tools-changed')) return draft;
  const allowed = RESTART_REASONS[restart];
  return { ...draft, severity: 'info', allowed, fix: undefined, lost: undefined, foldsFor: undefined };
}

/** A request that is being judged. */
export interface Judgement {
  context: RequestContext;
  placement: Placement;
  ledger: AgentLedger;
  /** The index of the `allow` that covers such a finding on this request, or -1. */
  allowance(rule: RuleId, cause: string | undefined): number;
}

export class RunFindings {
  readonly all: Finding[] = [];

  constructor(
    private readonly source: string,
    private readonly totals: RunTotals,
    private readonly onFinding: ((finding: Finding) => void) | undefined,
  ) {}

  /** `row` is that of the draft's request, and `scenario` the one that binds it. */
  add(rule: RuleId, draft: Draft, row: RequestRow | undefined, scenario: Scenario | undefined): Finding {
    const { source } = this;
    const {
      cause,
      severity,
      against,
      request = null,
      count = 1,
      foldsFor,
      identity,
      escalates,
      needsWrites,
      ...rest
    } = draft;
    const step = draft.step ?? row?.step ?? undefined;
    const played = step === undefined ? undefined : scenario?.steps[step - 1];
    const inScenario = played && scenario?.source === source;
    const location =
      draft.location ??
      (inScenario ? scenario.locate(['steps', played.position - 1]) : { file: source, line: row?.line });
    const finding = {
      rule,
      cause,
      severity,
      count,
      request,
      against,
      conversation: step === undefined ? undefined : row?.conversation,
      step,
      step_label: played?.label,
      ...rest,
      location,
    };
    this.all.push(finding);
    return finding;
  }

  /** Makes a finding of what a rule says about a request, or adds that to the like one that stands already. */
  record(rule: RuleId, said: Draft, judgement: Judgement): void {
    const { context, placement, ledger, allowance } = judgement;
    const { request, row, scenario } = context;
    if (isHeldBack(rule, said.cause, context)) return;
    const draft = asFarAsSupported(rule, excused(rule, said, request), request.losses);
    const { cause, subject, culprit, severity, escalates, foldsFor } = draft;
    const { faults } = request.outcome as Outcome;
    const allowed = allowance(rule, cause);
    const kind = `${rule} ${cause} ${severity} ${allowed}`;
    const identity = foldsFor === 'agent' ? `${kind} ${escalates}` : `${kind} ${subject} ${culprit} ${draft.identity}`;
    const known = foldsFor && (foldsFor === 'agent' ? ledger.findings : faults).get(identity);
    if (known) {
      this.count(rule, draft, known, judgement);
      return;
    }
    const { against = row.against ?? undefined, against_source = draft.against ? undefined : row.against_source } =
      draft;
    const placed = { ...draft, request: request.number, against, against_source, agent: placement.agent.number };
    const folded = new FoldedFinding(this.add(rule, placed, row, scenario));
    if (foldsFor === 'agent') ledger.findings.set(identity, folded);
    else if (foldsFor) faults.add(identity, folded);
    this.count(rule, draft, folded, judgement);
    if (allowed < 0) this.onFinding?.(folded.finding);
  }

  /** Every avoidable token belongs to one finding: the first that claims the request's. */
  private count(rule: RuleId, draft: Draft, folded: FoldedFinding, { context, placement, ledger }: Judgement): void {
    const { request, charge, row, price } = context;
    const { cause, lost, needsWrites = false } = draft;
    folded.count(placement.conversation, request.time, draft);
    if (!lost || row.avoidable) return;
    const mended = readingMore(charge, lost.tokens, needsWrites);
    const saved = price ? dollarsFor(charge, price) - dollarsFor(mended, price) : 0;
    const usd = Math.max(0, saved);
    folded.addLoss(lost, usd, price);
    row.avoidable = { tokens: lost.tokens, usd: price && roundedDollars(usd), rule, cause };
    if (saved >= 0) context.mended = mended;
    ledger.hasLosses = true;
    this.totals.addAvoidable(placement.agent.number, usd);
  }
}
