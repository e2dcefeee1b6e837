// Takes one source's requests in order, as bytes, and judges each. `simulate`, `check` and `run` all come through here.

import { FORMATS } from '../formats';
import { endpointOf } from '../formats/endpoint';
import { readAnswer } from '../formats/read-answer';
import { readBody } from '../formats/read-body';
import { RULE_IDS, type RuleId } from '../scenario/rule-ids';
import { DEFAULT_SEARCH_TOOL, type Scenario } from '../scenario/scenario';
import { addIfNew } from '../support/collections';
import type { Capture } from '../wire/capture';
import type { PieceStore } from '../wire/pieces';
import { type SearchMode, searchModeOf } from '../wire/search-mode';
import { type Comparison, compare } from './compare/compare';
import { Linker } from './link/linker';
import type { Link } from './link/relation';
import { labelOf, type RequestRow, type Run } from './report';
import type { CheckedRequest } from './request';
import { requestRow } from './request-row';
import { RULES } from './rules';
import { judgeExpectations } from './rules/expectation-failed';
import type { Draft, Finding } from './rules/finding';
import { tooFarApartFinding } from './rules/nothing-compared';
import type { RequestContext } from './rules/rule';
import { Timeline } from './tools/timeline';
import { toolRows } from './tools/tool-rows';
import { ToolTracker, type ToolView } from './tools/tool-tracker';

export interface CheckerOptions {
  source: string;
  /** The scenario that a recording's entries say they came from. */
  origin?: string;
  target?: string;
  store: PieceStore;
  scenario?: Scenario;
  exactBytes?: boolean;
}

const RESTART_REASONS = {
  switch: 'A switch of model starts the cache afresh.',
  compact: 'Compaction replaces the history.',
  handoff: 'Another agent takes over, with its own tools and system text.',
};

function excuse(rule: RuleId, { restart }: CheckedRequest): Partial<Draft> {
  const expected = restart && (rule === 'prefix-break' || rule === 'deferred-tools-changed');
  return expected ? { severity: 'info', allowed: RESTART_REASONS[restart], fix: undefined } : {};
}

function repeatedBlocks({ earlier, relation, history, ignored }: Link & Comparison): number {
  const { length } = earlier.prompt.history.blocks;
  const isWhole = relation !== 'held' && !earlier.prompt.held && history.earlier === length && history.later === length;
  return isWhole && !ignored.includes('item-reference') && !ignored.includes('message-grouping') ? length : 0;
}

export class RunChecker {
  private readonly requests: RequestRow[] = [];
  private readonly findings: Finding[] = [];
  private readonly linker: Linker;
  private readonly tracker: ToolTracker;
  private readonly timeline = new Timeline();
  private readonly loads = new Map<string, number>();
  private readonly lineages = new WeakMap<CheckedRequest, { view: ToolView; reported: Set<string> }>();
  private search: SearchMode = 'none';
  private entries = 0;
  private skipped = 0;

  constructor(private readonly options: CheckerOptions) {
    const { store, scenario } = options;
    this.linker = new Linker(store);
    this.tracker = new ToolTracker(scenario?.capabilities.length ? scenario.loader : undefined);
  }

  /** Whether a request's predecessor had been dropped from memory. */
  get missedLinks(): boolean {
    return this.linker.missed > 0;
  }

  /** Counts an entry that is not checked, so that later numbers still match the file. */
  pass(readable: boolean): void {
    this.entries++;
    if (readable) this.skipped++;
  }

  /** Returns nothing for an entry that is not an LLM request. Throws a `JsonError` if the body is not JSON. */
  add(capture: Capture): RequestContext | undefined {
    const { store } = this.options;
    const body = capture.pieces ?? readBody(capture.body, store);
    const endpoint = endpointOf(capture, body);
    let context: RequestContext | undefined;
    if (endpoint) {
      const prompt = FORMATS[endpoint.format].read(body, endpoint);
      const { step, time, restart, conversation } = capture;
      const { tools, system } = prompt;
      const answer = readAnswer(capture, prompt);
      context = this.judge(
        { number: ++this.entries, tick: store.clock, prompt, tools, system, answer, step, time, restart, conversation },
        capture,
      );
    } else this.pass(true);
    store.advance();
    return context;
  }

  /** Adds a finding that the bytes alone cannot show. */
  report(rule: RuleId, draft: Draft): void {
    const { request = null } = draft;
    const row = request === null ? undefined : this.requests.findLast((it) => it.request === request);
    const step = draft.step ?? row?.step ?? undefined;
    const { scenario, source } = this.options;
    const played = step === undefined ? undefined : scenario?.steps[step - 1];
    const inScenario = played && scenario?.source === source;
    const location =
      draft.location ??
      (inScenario ? scenario.locate(['steps', played.position - 1]) : { file: source, line: row?.line });
    const { cause, severity, against, count = 1, ...rest } = draft;
    this.findings.push({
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
    });
  }

  finish(): Run {
    const { source, origin, target = null, scenario } = this.options;
    const { requests, search, timeline, loads, findings } = this;
    const facts = { label: labelOf({ target, requests }), search, tools: timeline.tools, requests, loads };
    for (const draft of scenario && requests.length ? judgeExpectations(scenario, facts) : [])
      this.report('expectation-failed', draft);
    if (this.missedLinks) findings.push(tooFarApartFinding(this.linker.missed));
    return {
      source,
      origin,
      target,
      search,
      requests,
      skipped: this.skipped,
      tools: toolRows(timeline.tools, scenario),
      findings,
    };
  }

  private judge(request: CheckedRequest, capture: Capture): RequestContext {
    const { scenario, exactBytes = false } = this.options;
    const link = this.linker.link(request);
    const pair = link && Object.assign(compare(link, request), link);
    const before = link && this.lineages.get(link.earlier);
    const earlier = request.restart ? undefined : before;
    const repeated = earlier && pair ? repeatedBlocks(pair) : 0;
    const view = this.tracker.track(request, link, request.restart === 'compact' ? undefined : before?.view, repeated);
    const reported = earlier?.reported ?? new Set<string>();
    this.lineages.set(request, { view, reported });
    this.timeline.record(request, view.access, earlier?.view.access);
    if (view.loaded !== earlier?.view.loaded)
      for (const id of view.loaded.keys()) if (!this.loads.has(id)) this.loads.set(id, request.number);
    if (this.search === 'none' && request.tools !== link?.earlier.tools) {
      this.search = searchModeOf(request.tools, (scenario?.searchTool ?? DEFAULT_SEARCH_TOOL).name);
    }
    this.requests.push(requestRow(request, pair, capture));

    const context: RequestContext = {
      request,
      pair,
      view,
      repeated,
      firstNew: earlier && pair?.earlier.prompt.model === request.prompt.model ? pair.history.later : 0,
      offerChanged: view.access !== earlier?.view.access || view.loaded.size !== earlier.view.loaded.size,
      scenario,
      exactBytes,
      userAgent: capture.headers?.['user-agent'],
      isNew: (identity) => addIfNew(reported, identity),
    };
    for (let i = 0; i < RULE_IDS.length; i++) {
      const rule = RULE_IDS[i] as RuleId;
      const drafts = RULES[rule].judge?.(context);
      if (drafts?.length)
        for (const draft of drafts)
          this.report(rule, {
            ...draft,
            ...excuse(rule, request),
            request: request.number,
            against: link?.earlier.number,
          });
    }
    return context;
  }
}
