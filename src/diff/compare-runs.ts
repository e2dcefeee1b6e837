// What differs between two runs. Each change is reported once, where it first shows.

import type { RuleId } from '../scenario/rule-ids';
import { DEFAULT_SEARCH_TOOL } from '../scenario/scenario';
import { addIfNew } from '../support/collections';
import { counted } from '../support/text';
import type { Block } from '../wire/block';
import type { Section } from '../wire/section';
import { alignRequests } from './align';
import { BlockTokens } from './block-token';
import { editedPlace } from './edited-place';
import { byteChange, EnvelopeComparer } from './envelope-changes';
import { compareFindings, type FindingChanges } from './finding-changes';
import { HistoryComparer, ignoredDifference } from './history-changes';
import type { Change, DiffReport, RunFinding } from './report';
import { systemChange } from './system-changes';
import { ToolComparer } from './tool-changes';
import { type Aligned, type Difference, isSimulated, type TracedRequest, type TracedRun } from './trace';

export type RunDifferences = Pick<DiffReport, 'changes' | 'introduced' | 'resolved'>;

/** The rules that ids, signatures and the grouping of messages can set off. */
const ABOUT_IDS = new Set<RuleId>(['prefix-break', 'invalid-request']);

const wholeList = (section: Section | undefined): string => section?.pointer(section.blocks.length) ?? '';

function wholeRunChanges(before: TracedRun, after: TracedRun): Change[] {
  const prompt = after.requests[0]?.request.prompt;
  const { source, target, search, requests } = after.run;
  const base = { source, target, request: null, location: { file: source } };
  const changes: Change[] = [];
  if (before.run.search !== search)
    changes.push({
      ...base,
      kind: 'search-mode',
      pointer: wholeList(prompt?.tools),
      message: `Search goes from ${before.run.search} to ${search}.`,
    });
  const saved = before.run.requests.length - requests.length;
  if (saved) {
    const trips = `${counted(Math.abs(saved), 'round trip')} ${saved > 0 ? 'saved' : 'more'}`;
    changes.push({
      ...base,
      kind: 'request-count',
      pointer: wholeList(prompt?.history),
      message: `${counted(requests.length, 'request')} instead of ${before.run.requests.length}: ${trips}.`,
    });
  }
  return changes;
}

/** A new search mode or format rewrites every search and reveal. The first appearances say what that amounts to. */
function searchMachinery(...sides: TracedRun[]): (block: Block) => boolean {
  const functions = sides.map(({ scenario }) => (scenario?.searchTool ?? DEFAULT_SEARCH_TOOL).name);
  return ({ kind, name = '', search, events }) =>
    Boolean(search) ||
    functions.includes(name) ||
    (kind === 'call' && name.startsWith('tool_search')) ||
    (kind !== 'tool' && events !== undefined);
}

/** A fault of a request that came or went, with no change up to that request to account for it. */
function firstUnexplained(
  { introduced, resolved }: FindingChanges,
  changes: Change[],
  pairs: Aligned[],
): { pair: Aligned; pointer: string } | undefined {
  const changed = new Set(changes.map(({ request }) => request));
  const pointersOf = (findings: RunFinding[]): Map<number | null, string> =>
    new Map(findings.filter(({ rule }) => ABOUT_IDS.has(rule)).map(({ request, pointer }) => [request, pointer]));
  const [came, went] = [pointersOf(introduced), pointersOf(resolved)];
  const paired = new Set(pairs.flat());
  const followsPaired = (traced: TracedRequest): boolean =>
    traced.extends !== undefined && paired.has(traced.extends.earlier);
  for (const pair of pairs) {
    if (changed.has(pair[1].request.number)) break;
    const pointer = came.get(pair[1].request.number) ?? went.get(pair[0].request.number);
    if (pointer !== undefined) return { pair, pointer };
    // Other ids can also cut a request off from the one before, and then no rule compares the two.
    if (followsPaired(pair[0]) !== followsPaired(pair[1]) && !(pair[0].extends && pair[1].extends))
      return { pair, pointer: '' };
  }
  return undefined;
}

export interface CompareOptions {
  /** Also report differences that the provider ignores. */
  bytes?: boolean;
  /** Text to pass over. */
  masks?: RegExp[];
}

export function compareRuns(
  before: TracedRun,
  after: TracedRun,
  { bytes, masks = [] }: CompareOptions,
): RunDifferences {
  const { source, target, requests: rows } = after.run;
  const formatOf = ({ requests }: TracedRun): string | undefined => requests[0]?.request.prompt.format;
  const sameFormat = formatOf(before) === formatOf(after);
  const tokens = new BlockTokens(sameFormat, masks);
  const isExplained =
    sameFormat && before.run.search === after.run.search ? () => false : searchMachinery(before, after);
  const pairs = alignRequests(before, after, tokens);
  const envelopes = new EnvelopeComparer(!isSimulated(before) || !isSimulated(after), masks);
  const tools = new ToolComparer([before.requests, after.requests], masks, isExplained);
  const histories = new HistoryComparer(tokens, isExplained);
  const lines = new Map(rows.map(({ request, line }) => [request, line]));
  const changes = wholeRunChanges(before, after);
  const reported = new Set<string>();

  function record({ request: { number: request, step } }: TracedRequest, differences: Difference[]): void {
    const scenario = isSimulated(after) ? after.scenario : undefined;
    for (const difference of differences) {
      const { identity, kind, tool, ...details } = difference;
      if (!addIfNew(reported, identity)) continue;
      const inScenario = step && scenario && editedPlace(difference, before.scenario ?? scenario, scenario, step);
      const location = inScenario || { file: source, line: lines.get(request) };
      changes.push({ kind, source, target, request, step, ...details, location });
    }
  }

  for (const pair of pairs) {
    record(pair[1], [
      ...envelopes.compare(pair),
      ...tools.compare(pair),
      ...systemChange(pair, tokens, (identity) => reported.has(identity)),
      ...histories.compare(pair),
      ...(bytes ? byteChange(pair) : []),
    ]);
  }

  const findings = compareFindings(before, after, pairs);
  const unexplained = firstUnexplained(findings, changes, pairs);
  if (unexplained) record(unexplained.pair[1], ignoredDifference(unexplained.pair, unexplained.pointer, tokens));
  return { changes, ...findings };
}
