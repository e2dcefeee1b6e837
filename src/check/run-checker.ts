// Takes one source's requests in time order, as bytes, and judges each. `simulate`, `check` and `run` all come through here.

import { readAnswer } from '../formats/read-answer';
import { readBody } from '../formats/read-body';
import { readPrompt } from '../formats/read-prompt';
import { RULE_IDS, type RuleId } from '../scenario/rule-ids';
import { DEFAULT_SEARCH_TOOL, type Scenario, scenarioFor } from '../scenario/scenario';
import { ensure } from '../support/collections';
import type { Capture } from '../wire/capture';
import type { PieceStore } from '../wire/pieces';
import { type SearchMode, searchModeOf } from '../wire/search-mode';
import type { AgentLedger } from './agent-ledger';
import { allowanceFor } from './allow';
import { dollarsFor } from './cache/bill';
import { priceFor } from './prices';
import { labelOf, type RequestRow, type Run } from './report';
import type { CheckedRequest } from './request';
import { requestRow } from './request-row';
import type { Examined } from './request-stream';
import { RequestStream } from './request-stream';
import { RULES } from './rules';
import { judgeExpectations } from './rules/expectation-failed';
import type { Draft, Finding } from './rules/finding';
import { outOfOrder, tooFarApart } from './rules/nothing-compared';
import { isHeldBack, LossTally } from './rules/partial-recording';
import type { RequestContext } from './rules/rule';
import { unreadWrites } from './rules/unread-writes';
import { type Judgement, RunFindings } from './run-findings';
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

const REQUEST_RULES = RULE_IDS.flatMap((id) => {
  const { judge } = RULES[id];
  return judge ? { id, judge } : [];
});

/** A request that has been read, and waits to be judged. */
export interface ReadRequest {
  checker: RunChecker;
  request: CheckedRequest;
  capture: Capture;
}

export class RunChecker {
  readonly stream: RequestStream;
  private readonly requests: RequestRow[] = [];
  private readonly findings: RunFindings;
  private readonly totals: RunTotals;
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
    this.totals = new RunTotals(options.live ?? false);
    this.findings = new RunFindings(options.source, this.totals, options.onFinding);
    this.losses = new LossTally(options.source);
  }

  /** The number of the next entry. A caller that sorts entries takes it in file order, and passes it to `read`. */
  nextNumber(): number {
    return ++this.entries;
  }

  /** Counts an entry that is not checked, so that later numbers still match the file. */
  pass(readable: boolean, capture?: Capture): void {
    this.entries++;
    if (capture?.losses) this.losses.add(capture.losses, null, capture.line);
    else if (readable) this.skipped++;
  }

  /** Reads and judges one entry. Nothing if it is not an LLM request. Throws a `JsonError` if the body is not JSON. */
  add(capture: Capture): RequestContext | undefined {
    const read = this.read(capture);
    const [context] = read ? RunChecker.judgeAll([read]) : [];
    this.options.store.advance(this.stream.linker.size);
    return context;
  }

  /** The first half of `add`. */
  read(capture: Capture, number?: number): ReadRequest | undefined {
    const { store, source } = this.options;
    const body = capture.pieces ?? readBody(capture.body, store);
    const prompt = readPrompt(capture, body);
    const position = number ?? this.nextNumber();
    if (!prompt) {
      this.skipped++;
      return undefined;
    }
    const { step, time, restart, conversation, losses, foundAt } = capture;
    if (losses) this.losses.add(losses, position, capture.line);
    if (foundAt) this.places.add(foundAt);
    const request: CheckedRequest = {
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
    };
    return { checker: this, request, capture };
  }

  /**
   * Judges requests in the order given. Each stage takes the whole batch before the next begins, so that its code stays
   * in the processor's cache: on a long log that saves about a third of the time.
   */
  static judgeAll(batch: ReadRequest[]): RequestContext[] {
    const stage = <In, Out>(inputs: In[], work: (input: In, read: ReadRequest) => Out): Out[] =>
      inputs.map((input, index) => work(input, batch[index] as ReadRequest));
    const linked = batch.map(({ checker, request }) => checker.stream.link(request));
    const examined = stage(linked, (it, { checker, capture }) =>
      checker.stream.examine(it, checker.scenarioOf(capture.script)),
    );
    const judgements = stage(examined, (it, { checker, capture }) => checker.enter(it, capture));
    return stage(judgements, (it, { checker }) => checker.applyRules(it));
  }

  /** Adds a finding that the bytes alone cannot show. */
  report(rule: RuleId, draft: Draft): Finding {
    const row = draft.request == null ? undefined : this.requests.findLast((it) => it.request === draft.request);
    return this.findings.add(rule, draft, row, this.scenarioOf(row?.script));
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
    const { search, skipped } = this;
    const findings = this.findings.all;
    const requests = this.requests.sort((a, b) => a.request - b.request);
    const tools = toolRows(this.timeline.histories(scenario !== undefined), scenario);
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
    const { linker, direction, ledgers } = this.stream;
    const bySource = new Map(checkers.map((checker) => [checker.options.source, checker]));
    const ownerOf = ({ firstWrite }: AgentLedger): RunChecker => bySource.get(firstWrite?.source ?? '') ?? this;
    for (const { draft, wasters } of unreadWrites([...ledgers.values()])) {
      ownerOf(wasters[0]).report('cache-unused', draft);
      for (const waster of wasters) ownerOf(waster).totals.addAvoidable(waster.agent, waster.surcharge);
    }
    if (linker.missed) this.report('nothing-compared', tooFarApart(linker.missed));
    if (direction.isReversed) this.report('nothing-compared', outOfOrder(direction.backwards));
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

  /** Gives the request its row and its share of the bill, and gathers what the rules need. */
  private enter(examined: Examined, capture: Capture): Judgement {
    const { request, placement, pair, ledger, outcome, peer, tokens, repeated } = examined;
    const { use, charge, view } = outcome;
    const { exactBytes = false, live = false, source, origin, target = null } = this.options;
    const scenario = this.scenarioOf(capture.script);
    const row = requestRow(examined, capture);
    const price = priceFor(request.prompt, scenario?.prices);
    const usd = price && dollarsFor(charge, price);
    this.requests.push(row);
    this.totals.add(examined, row, usd);
    ledger.addCharge(request, charge, price);

    const steps: [number, number] = [this.latestStep, request.step ?? 0];
    this.latestStep = Math.max(this.latestStep, steps[1]);
    const allowance = (rule: RuleId, cause: string | undefined): number =>
      scenario
        ? allowanceFor(scenario, { source, origin, target, requests: this.requests }, { rule, cause }, steps)
        : -1;
    const earlier = request.restart ? undefined : pair?.earlier.outcome;
    const context: RequestContext = {
      request,
      pair,
      peer,
      isLabelledFork: peer !== undefined && peer === placement.parent,
      opensConversation: placement.opensConversation,
      tokens,
      use,
      charge,
      mended: undefined,
      price,
      row,
      view,
      repeated,
      firstNew: earlier && pair?.earlier.prompt.model === request.prompt.model ? pair.history.later : 0,
      offerChanged: view.access !== earlier?.view.access || view.loaded.size !== earlier.view.loaded.size,
      scenario,
      exactBytes,
      live,
      headers: capture.headers,
      userAgent: capture.headers?.['user-agent'],
      isAllowed: (rule, cause) => allowance(rule, cause) >= 0 || isHeldBack(rule, cause, context),
      isNew: (identity) => outcome.faults.add(identity),
    };
    if (capture.script === undefined) this.followTools(context);
    return { context, placement, ledger, allowance };
  }

  private applyRules(judgement: Judgement): RequestContext {
    const { context } = judgement;
    const { request, pair } = context;
    if (!request.restart) request.outcome?.faults.inherit(pair?.earlier.outcome?.faults);
    for (const { id, judge } of REQUEST_RULES) {
      const drafts = judge(context);
      if (drafts.length) for (const draft of drafts) this.findings.record(id, draft, judgement);
    }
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
}
