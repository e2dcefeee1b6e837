// Which findings a change introduces and resolves. A fault is known by its rule, cause and subject, wherever it shows.
import type { Finding, Severity } from '../check/rules/finding';
import { namesIn } from '../check/rules/subject';
import type { RuleId } from '../scenario/rule-ids';
import { pairUp } from '../support/collections';
import type { DiffReport, RunFinding } from './report';
import type { Aligned, TracedRun } from './trace';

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
    ({ identity, finding }) => `${identity} ${finding.severity}`,
    ({ identity }) => identity,
  ]);
  // With a price, a finding that has no cost lost nothing.
  const wasPriced = typeof before.run.bill?.usd === 'number';
  const isWorse = (was: Finding, now: Finding): boolean =>
    (RANKS[now.severity] > RANKS[was.severity] && (judgedAlike || !was.allowed)) ||
    (wasPriced && costOf(now) > 2 * costOf(was));
  const worse = faults.pairs.filter(([was, now]) => isWorse(was.finding, now.finding)).map(([, now]) => now);
  const introduced = new Set([...faults.onlyAfter, ...worse].map(({ finding }) => finding));
  const remaining = new Set(faults.pairs.map(([was]) => was.finding));
  return { introduced: fresh.filter((it) => introduced.has(it)), resolved: old.filter((it) => !remaining.has(it)) };
}
