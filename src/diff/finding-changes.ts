// Which findings a change introduces and resolves. A fault is known by its rule, cause and subject, wherever it shows.
import type { Finding, Severity } from '../check/rules/finding';
import { namesIn } from '../check/rules/subject';
import type { RuleId } from '../scenario/rule-ids';
import { pairUp } from '../support/collections';
import type { DiffReport, RunFinding } from './report';
import { type Aligned, isSimulated, type TracedRun } from './trace';

export type FindingChanges = Pick<DiffReport, 'introduced' | 'resolved'>;

/** Only a side that has a scenario can have these. */
const NEEDS_SCENARIO = new Set<RuleId>([
  'gated-tool-exposed',
  'gated-tool-named',
  'gated-tool-missing',
  'expectation-failed',
  'stale-allow',
  'unmatched-name',
]);

/** A fault whose cost for each conversation grows more than this counts as new. */
const MOST_COST_GROWTH = 2;

const RANKS: Record<Severity, number> = { info: 0, warning: 1, error: 2 };

/** A finding about three tools is three faults, so that mending one of them introduces nothing. */
interface Fault {
  finding: RunFinding;
  identity: string;
}

export function notableFindings({ run: { source, target, findings } }: TracedRun): RunFinding[] {
  return findings
    .filter(({ severity, allowed }) => severity !== 'info' || allowed)
    .map((finding) => ({ ...finding, source, target }));
}

function faultsIn(finding: RunFinding): Fault[] {
  return namesIn(finding.subject).map((name) => ({ finding, identity: `${finding.rule} ${finding.cause} ${name}` }));
}

const withSeverity = ({ identity, finding }: Fault): string => `${identity} ${finding.severity}`;

const costOf = ({ cost }: Finding): number => cost?.usd_per_1000_conversations ?? 0;

export function compareFindings(before: TracedRun, after: TracedRun, pairs: Aligned[]): FindingChanges {
  const judgedAlike = !before.scenario === !after.scenario;
  const comparable = (side: TracedRun): RunFinding[] =>
    notableFindings(side).filter(({ rule }) => judgedAlike || !NEEDS_SCENARIO.has(rule));
  const [old, fresh] = [comparable(before), comparable(after)];
  const renumbered = new Map<number | null, number>(pairs.map(([a, b]) => [a.request.number, b.request.number]));
  const inPlace = ({ identity, finding: { request } }: Fault, isBefore: boolean): string =>
    `${identity} ${isBefore ? (renumbered.get(request) ?? null) : request}`;
  const faults = pairUp(old.flatMap(faultsIn), fresh.flatMap(faultsIn), [
    inPlace,
    // A fault that merely moved to another request is neither new nor gone. Nor is one that is now allowed.
    withSeverity,
    ({ identity }) => identity,
  ]);
  // With a price, a finding that has no cost lost nothing.
  const wasPriced = typeof before.run.bill?.usd === 'number';
  const isWorse = (was: Finding, now: Finding): boolean =>
    (RANKS[now.severity] > RANKS[was.severity] && (judgedAlike || !was.allowed)) ||
    (wasPriced && costOf(now) > MOST_COST_GROWTH * costOf(was));
  const worse = faults.pairs.filter(([was, now]) => isWorse(was.finding, now.finding)).map(([, now]) => now);
  // A longer log shows an old fault in more conversations, which is nothing new.
  const known = new Set(isSimulated(after) ? [] : old.flatMap(faultsIn).map(withSeverity));
  const paired = new Set<number | null>(renumbered.values());
  const added = faults.onlyAfter.filter(
    (fault) => paired.has(fault.finding.request) || !known.has(withSeverity(fault)),
  );
  const introduced = new Set([...added, ...worse].map(({ finding }) => finding));
  const remaining = new Set(faults.pairs.map(([was]) => was.finding));
  return { introduced: fresh.filter((it) => introduced.has(it)), resolved: old.filter((it) => !remaining.has(it)) };
}

/** Of joined files, the first to show a fault has its finding. These have only gone from one file to another. */
export function movedBetweenFiles(gone: RunFinding[], came: RunFinding[]): Set<RunFinding> {
  const keyOf = (finding: RunFinding): string => faultsIn(finding).map(withSeverity).join();
  const { pairs } = pairUp(gone, came, [keyOf]);
  return new Set(pairs.filter(([was, now]) => !was.cost || costOf(now) <= MOST_COST_GROWTH * costOf(was)).flat());
}
