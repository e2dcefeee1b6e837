// Takes one source's requests in time order, as bytes, and judges each. `simulate`, `check` and `run` all come through here.
import { FORMATS } from '../formats';
import { endpointOf } from '../formats/endpoint';
import { readAnswer } from '../formats/read-answer';
import { readBody } from '../formats/read-body';
import { RULE_IDS, type RuleId } from '../scenario/rule-ids';
import { DEFAULT_SEARCH_TOOL, type Scenario, scenarioFor } from '../scenario/scenario';
import { ensure } from '../support/collections';
import type { Capture } from '../wire/capture';
import type { PieceStore } from '../wire/pieces';
import { type SearchMode, searchModeOf } from '../wire/search-mode';
import { allowanceFor } from './allow';
import { dollarsFor, readingMore, roundedDollars } from './cache/bill';
import { costOf, FoldedFinding } from './findings';
import type { Placement } from './link/linker';
import { priceFor } from './prices';
import { labelOf, type RequestRow, type Run } from './report';
import type { CheckedRequest, Outcome } from './request';
import { requestRow } from './request-row';
import { RequestStream } from './request-stream';
import { RULES } from './rules';
import { unreadWrites } from './rules/cache-unused';
import { judgeExpectations } from './rules/expectation-failed';
import type { Draft, Finding } from './rules/finding';
import { outOfOrder, tooFarApart } from './rules/nothing-compared';
import { asFarAsSupported, isHeldBack, LossTally } from './rules/partial-recording';
import type { RequestContext } from './rules/rule';
import { RunTotals } from './run-totals';
import { joinTimelines, Timeline } from './tools/timeline';
import { toolRows } from './tools/tool-rows';

export interface CheckerOptions {
  source: string;
  /** The scenario that a recording's entries say they came from. */
  origin?: string;
  target?: string;
  store: PieceStore;
  scenario?: Scenario;
  exactBytes?: boolean;
  /** The requests come from an agent that `run` started. */
  live?: boolean;
  /** Shared by the files of one log. By default the run is a stream of its own. */
  stream?: RequestStream;
  /** Sees a finding when it is first made, unless an `allow` covers it. */
  onFinding?(finding: Finding): void;
}

const RESTART_REASONS = {
  switch: 'A switch of model starts the cache afresh.',
  compact: 'Compaction replaces the history.',
  handoff: 'Another agent takes over, with its own tools and system text.',
};

function excused(rule: RuleId, draft: Draft, { restart }: CheckedRequest): Draft {
  if (!restart || (rule !== 'prefix-break' && rule !== 'deferred-tools-changed')) return draft;
  return {
    ...draft,
    severity: 'info',
    allowed: RESTART_REASONS[restart],
    fix: undefined,
    lost: undefined,
    foldsFor: undefined,
  };
}

/** A request that is being judged. */
interface InHand {
  context: RequestContext;
  placement: Placement;
  allowance(rule: RuleId, cause: string | undefined): number;
}

export class RunChecker {
  readonly stream: RequestStream;
  private readonly requests: RequestRow[] = [];
  private readonly findings: Finding[] = [];
  private readonly totals = new RunTotals();
  private readonly timeline = new Timeline();
  private readonly loads = new Map<string, number>();
  private readonly scriptScenarios = new Map<string | undefined, Scenario>();
  private readonly losses: LossTally;
  private readonly places = new Set<string>();
  private search: SearchMode = 'none';
  private entries = 0;
  private skipped = 0;
  private latestStep = 0;

  constructor(private readonly options: CheckerOptions) {
    this.stream = options.stream ?? new RequestStream();
    this.losses = new LossTally(options.source);
  }

  /** The number of the next entry. A caller that sorts entries takes it in file order, and passes it to `add`. */
  nextNumber(): number {
    return ++this.entries;
  }

  /** Counts an entry that is not checked, so that later numbers still match the file. */
  pass(readable: boolean, capture?: Capture): void {
    this.entries++;
    if (capture?.losses) this.losses.add(capture.losses, null, capture.line);
    else if (readable) this.skipped++;
  }

  /** Returns nothing for an entry that is not an LLM request. Throws a `JsonError` if the body is not JSON. */
  add(capture: Capture, number?: number): RequestContext | undefined {
    const { store, source } = this.options;
    const body = capture.pieces ?? readBody(capture.body, store);
    const endpoint = endpointOf(capture, body);
    const prompt = endpoint && FORMATS[endpoint.format].read(body, endpoint);
    const { step, time, restart, conversation, losses } = capture;
    const position = number ?? this.nextNumber();
    if (!prompt) this.skipped++;
    if (prompt && losses) this.losses.add(losses, position, capture.line);
    if (prompt && capture.foundAt) this.places.add(capture.foundAt);
    const context =
      prompt &&
      this.judge(
        {
          source,
          number: position,
          tick: this.stream.nextTick(),
          prompt,
          tools: prompt.tools,
          system: prompt.system,
          answer: readAnswer(capture, prompt),
          step,
          time,
          restart,
          conversation,
          losses,
          outcome: undefined,
        },
        capture,
      );
    store.advance(this.stream.linker.size);
    return context;
  }

  /** Adds a finding that the bytes alone cannot show. */
  report(rule: RuleId, draft: Draft): Finding {
    const { request = null } = draft;
    const row = request === null ? undefined : this.requests.findLast((it) => it.request === request);
    const step = draft.step ?? row?.step ?? undefined;
    const scenario = this.scenarioOf(row?.script);
    const { source } = this.options;
    const played = step === undefined ? undefined : scenario?.steps[step - 1];
    const inScenario = played && scenario?.source === source;
    const location =
      draft.location ??
      (inScenario ? scenario.locate(['steps', played.position - 1]) : { file: source, line: row?.line });
    const { cause, severity, against, count = 1, foldsFor, identity, escalates, needsWrites, ...rest } = draft;
    const finding = {
      rule,
      cause,
      severity,
      count,
      request,
      against,
      step,
      step_label: played?.label,
      ...rest,
      location,
    };
    this.findings.push(finding);
    return finding;
  }

  finish(): Run {
    return RunChecker.finishAll([this])[0] as Run;
  }

  /** Finishes the checkers of one stream, in the order of their first requests. What concerns them all goes to the first. */
  static finishAll(checkers: RunChecker[]): Run[] {
    const used = checkers.filter(({ requests }) => requests.length);
    used[0]?.judgeWhole(used);
    for (const checker of used)
      for (const draft of checker.losses.findings()) checker.report('partial-recording', draft);
    const stream = used.length > 1 ? used[0]?.options.source : undefined;
    return checkers.map((checker) => checker.toRun(stream));
  }

  private toRun(stream: string | undefined): Run {
    const { source, origin, target = null, scenario } = this.options;
    const { search, skipped, findings } = this;
    const requests = this.requests.sort((a, b) => a.request - b.request);
    const tools = toolRows(this.timeline.tools, scenario);
    const found_at = this.places.size ? [...this.places] : undefined;
    return {
      source,
      origin,
      stream,
      target,
      search,
      found_at,
      requests,
      skipped,
      tools,
      findings,
      ...this.totals.toFields(),
    };
  }

  private judgeWhole(checkers: RunChecker[]): void {
    const { scenario, target = null } = this.options;
    const { linker, forwards, backwards, ledgers } = this.stream;
    for (const [{ number: agent }, ledger] of ledgers) {
      if (!ledger.wastesWrites || !ledger.firstWrite) continue;
      const { source, number, prompt, price } = ledger.firstWrite;
      const owner = checkers.find(({ options }) => options.source === source) ?? this;
      const { written, read, surcharge, conversations } = ledger;
      const cost = costOf(surcharge, conversations, price);
      owner.report('cache-unused', {
        ...unreadWrites(prompt, written, read),
        request: number,
        agent,
        count: conversations,
        conversations,
        cost,
      });
      owner.totals.addAvoidable(agent, surcharge);
    }
    if (linker.missed) this.report('nothing-compared', tooFarApart(linker.missed));
    // One step back is a rewind. A log that mostly steps back is sorted newest first.
    if (backwards > forwards + 1) this.report('nothing-compared', outOfOrder(backwards, false));
    if (!scenario) return;
    const facts = {
      label: labelOf({ target, requests: this.requests }),
      search: checkers.find(({ search }) => search !== 'none')?.search ?? 'none',
      tools: joinTimelines(checkers.map(({ timeline }) => timeline)),
      requests: checkers.flatMap(({ requests }) => requests),
      loads: new Map(checkers.toReversed().flatMap(({ loads }) => [...loads])),
    };
    for (const draft of judgeExpectations(scenario, facts)) this.report('expectation-failed', draft);
  }

  private scenarioOf(script: string | undefined): Scenario | undefined {
    const { scenario } = this.options;
    return scenario && ensure(this.scriptScenarios, script, () => scenarioFor(scenario, script));
  }

  private judge(request: CheckedRequest, capture: Capture): RequestContext {
    const { exactBytes = false, live = false, source, origin, target = null } = this.options;
    const scenario = this.scenarioOf(capture.script);
    const [examined, placement] = this.stream.examine(request, scenario);
    const { charge } = examined;
    const row = requestRow(examined, placement.agent.number, capture);
    const price = priceFor(request.prompt, scenario?.prices);
    this.requests.push(row);
    this.totals.add(examined, placement, row, price && dollarsFor(charge, price));

    const steps: [number, number] = [this.latestStep, request.step ?? 0];
    this.latestStep = Math.max(...steps);
    const allowance = (rule: RuleId, cause: string | undefined): number =>
      scenario
        ? allowanceFor(scenario, { source, origin, target, requests: this.requests }, { rule, cause }, steps)
        : -1;
    const context: RequestContext = Object.assign(examined, {
      row,
      price,
      opensConversation: placement.opensConversation,
      scenario,
      exactBytes,
      live,
      headers: capture.headers,
      userAgent: capture.headers?.['user-agent'],
      isAllowed: (rule: RuleId, cause: string) => allowance(rule, cause) >= 0 || isHeldBack(rule, cause, examined),
      isNew: (identity: string) => (request.outcome as Outcome).faults.add(identity),
    });
    if (capture.script === undefined) this.followTools(context);
    for (const rule of RULE_IDS) {
      const drafts = RULES[rule].judge?.(context);
      if (!drafts?.length) continue;
      for (const draft of drafts) {
        if (isHeldBack(rule, draft.cause, context)) continue;
        const supported = asFarAsSupported(rule, excused(rule, draft, request), request.losses);
        this.record(rule, supported, { context, placement, allowance });
      }
    }
    this.stream.ledgerOf(placement.agent).add(request, placement.opensConversation, charge, price);
    return context;
  }

  private followTools({ request, pair, view, scenario }: RequestContext): void {
    const earlier = request.restart ? undefined : pair?.earlier.outcome?.view;
    this.timeline.record(request, view.access, earlier?.access);
    if (view.loaded !== earlier?.loaded)
      for (const id of view.loaded.keys()) if (!this.loads.has(id)) this.loads.set(id, request.number);
    if (this.search === 'none' && (request.tools !== pair?.earlier.tools || this.requests.length === 1))
      this.search = searchModeOf(request.tools, (scenario?.searchTool ?? DEFAULT_SEARCH_TOOL).name);
  }

  /** Makes a finding of a draft, or adds it to the like one that stands already. */
  private record(rule: RuleId, draft: Draft, { context, placement, allowance }: InHand): void {
    const { request, charge, row, price } = context;
    const { cause, subject, culprit, severity, escalates, foldsFor, needsWrites = false } = draft;
    const { faults } = request.outcome as Outcome;
    const ledger = this.stream.ledgerOf(placement.agent);
    const allowed = allowance(rule, cause);
    const kind = `${rule} ${cause} ${severity} ${allowed}`;
    const identity = foldsFor === 'agent' ? `${kind} ${escalates}` : `${kind} ${subject} ${culprit} ${draft.identity}`;
    let folded = foldsFor && (foldsFor === 'agent' ? ledger.findings : faults).get(identity);
    const isNew = !folded;
    if (!folded) {
      const { against = row.against ?? undefined, against_source = draft.against ? undefined : row.against_source } =
        draft;
      const agent = placement.agent.number;
      folded = new FoldedFinding(
        this.report(rule, { ...draft, request: request.number, against, against_source, agent }),
      );
      if (foldsFor === 'agent') ledger.findings.set(identity, folded);
      else if (foldsFor) faults.add(identity, folded);
    }
    // Every avoidable token belongs to one finding: the first that claims the request's.
    const lost = row.avoidable ? undefined : draft.lost;
    const mended = lost && readingMore(charge, lost.tokens, needsWrites);
    const saved = mended && price ? dollarsFor(charge, price) - dollarsFor(mended, price) : 0;
    const usd = Math.max(0, saved);
    folded.add({ ...draft, lost }, placement.branch, request.time, usd, price);
    if (lost) {
      row.avoidable = { tokens: lost.tokens, usd: price && roundedDollars(usd), rule, cause };
      if (saved >= 0) context.mended = mended;
      ledger.hasLosses = true;
      this.totals.addAvoidable(placement.agent.number, usd);
    }
    if (isNew && allowed < 0) this.options.onFinding?.(folded.finding);
  }
}
